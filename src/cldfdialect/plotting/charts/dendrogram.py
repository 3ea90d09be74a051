"""The dendrogram of the sites, with area colours and cluster support."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.tree import Tree
from cldfdialect.plotting.annotation import LabelPlacer
from cldfdialect.plotting.geometry.palette import FOREGROUND
from cldfdialect.plotting.legends import (
    compute_area_ticks,
    draw_bands,
    draw_strip,
    make_area_entries,
)
from cldfdialect.plotting.panel import TARGET_PANEL
from cldfdialect.plotting.style import (
    MUTED_COLOUR,
    SMALL_FONT_SIZE,
    StyledFigure,
    add_axes,
    add_footnote,
    add_heading,
    add_legend,
    create_figure,
    get_size_inches,
    truncate_label,
    use_style,
)

WIDTH, PAGE_HEIGHT, ROW_HEIGHT = 3.9, 7.5, 0.105
MAX_LABEL_COUNT = 1000
MIN_SUPPORT, MAX_SUPPORT_LABEL_COUNT = 0.5, 40


def get_leaf_order(tree: Tree, areas: Areas) -> Ints:
    """Return the indices into `areas.sites` of the leaves of `tree`, from top to bottom."""
    return np.array([areas.sites.index[tree.leaves[leaf]] for leaf in tree.order])


@use_style()
def draw_dendrogram(
    tree: Tree, areas: Areas, labelled_sites: Ints | None, title: str, subtitle: str
) -> StyledFigure:
    """Draw `tree`, by default labelling all sites if they fit a page.

    If `labelled_sites` contains all sites, the figure height grows to fit them.
    """
    order = get_leaf_order(tree, areas)
    site_count = len(order)
    panel = TARGET_PANEL.get()
    max_height = PAGE_HEIGHT if panel is None else get_size_inches(panel.axes)[1]
    if labelled_sites is None:
        labelled_sites = order if site_count * ROW_HEIGHT <= max_height else order[:0]
    rows: Ints = np.flatnonzero(np.isin(order, labelled_sites))
    labels_all_sites = len(rows) == site_count <= MAX_LABEL_COUNT
    height = (
        max(site_count * ROW_HEIGHT, min(0.25 * site_count, 3), 1)
        if labels_all_sites
        else min(5.5, site_count / 4)
    )
    figure, axes = create_figure(WIDTH, height)
    width, height = get_size_inches(axes)
    axes.set(xlim=(1.06 * tree.heights.max() or 1, 0), ylim=(site_count - 0.5, -0.5), yticks=[])
    axes.set_xlabel("Distance at which clusters merge")
    axes.spines["left"].set_visible(False)
    axes.spines["bottom"].set_position(("outward", 4))

    nodes = _compute_node_positions(tree)
    merge_nodes, children = nodes[site_count:], tree.children.ravel()
    child_nodes, parent_nodes = nodes[children], np.repeat(merge_nodes, 2, axis=0)
    branches = np.stack(
        [child_nodes, np.column_stack([parent_nodes[:, 0], child_nodes[:, 1]]), parent_nodes],
        axis=1,
    )
    # Scale line widths by cluster size, so that the branches near the leaves do not overlap.
    leaf_counts = np.append(np.ones(site_count), tree.merges[:, 3])[children]
    widths = np.clip(72 * height / site_count / 5 * np.sqrt(leaf_counts), 0.1, 0.8)
    axes.add_collection(
        LineCollection(list(branches), color=FOREGROUND, linewidth=widths, zorder=2)
    )
    draw_bands(axes, areas, order, vertical=True, alpha=0.2)

    strip = add_axes(axes, (1, 0, 0.11 / width, 1))
    draw_strip(strip, areas, order, vertical=True)
    if panel is not None or not labels_all_sites:
        rows = _thin_rows(rows, ROW_HEIGHT * site_count / height)
    names = [truncate_label(areas.sites.names[site]) for site in order[rows]]
    strip.set_yticks(rows, names, size=SMALL_FONT_SIZE)
    strip.tick_params(
        left=False, labelleft=False, labelright=True, right=0 < len(rows) < site_count, pad=2
    )
    if not len(rows):
        strip.set_yticks(*compute_area_ticks(areas, order), weight="bold")
        axes.set_ylabel(f"{site_count:,} sites", color=MUTED_COLOUR)
    right = axes.transAxes.inverted().transform(strip.get_tightbbox().max)[0]  # type: ignore[union-attr]
    add_legend(axes, "Area", make_area_entries(areas), (right + 0.15 / width, 1))

    if tree.support is not None:
        _add_support(axes, tree, tree.support, merge_nodes, 72 * height / site_count)
        note = "Numbers: the percentage of runs that find the cluster, if at least 50."
        add_footnote(axes, [note], offset=34)
    add_heading(axes, title, subtitle)
    return figure


def _compute_node_positions(tree: Tree) -> Floats:
    """Return the (height, row) of each leaf, followed by those of each merge."""
    leaf_count = len(tree.leaves)
    rows = np.argsort(tree.order).astype(float).tolist()
    for first, second in tree.children.tolist():
        rows.append((rows[first] + rows[second]) / 2)
    return np.column_stack([np.append(np.zeros(leaf_count), tree.heights), rows])


def _thin_rows(rows: Ints, min_gap: float) -> Ints:
    """Return a greedy subset of the sorted `rows` whose gaps are at least `min_gap`."""
    selected: list[int] = []
    for row in rows.tolist():
        if not selected or row - selected[-1] >= min_gap:
            selected.append(row)
    return np.array(selected, int)


def _add_support(axes: Axes, tree: Tree, support: Floats, nodes: Floats, row_points: float) -> None:
    """Label clusters with their `support`, largest first, if they are tall enough for a label."""
    label_placer, sizes = LabelPlacer(axes), tree.merges[:, 3]
    is_eligible = (support >= MIN_SUPPORT) & (sizes * row_points >= 12) & (sizes < len(tree.leaves))
    largest_first = np.argsort(-sizes, kind="stable")
    box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": MUTED_COLOUR, "lw": 0.3}
    for merge in largest_first[is_eligible[largest_first]][:MAX_SUPPORT_LABEL_COUNT]:
        x, y = nodes[merge]
        text = f"{100 * support[merge]:.0f}"
        label = axes.text(x, y, text, size=6, ha="center", va="center_baseline", bbox=box)
        label_placer.reserve_or_remove(label, margin=1)
