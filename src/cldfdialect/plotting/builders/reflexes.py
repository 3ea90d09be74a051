"""The builder of the reflex table's figure."""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from cldfdialect.analysis.rules.reflex_grid import ReflexGrid, build_reflex_grid
from cldfdialect.analysis.rules.reflexes import find_reflexes, get_reference_index
from cldfdialect.analysis.rules.tables import build_reflex_table
from cldfdialect.model.arrays import Column, Ints
from cldfdialect.plotting.builders.analyses import resolve_alignments
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.reflexes import draw_reflexes


def build_reflex_chart(request: FigureRequest) -> FigureContent:
    alignments = resolve_alignments(request)
    reflexes = find_reflexes(alignments, get_reference_index(alignments.wordlist.sites))
    grid = build_reflex_grid(reflexes)
    chart = Chart(
        f"The reflexes of {reflexes.reference}",
        "What each site has for each sound; - is no sound. A reflex in parentheses rests on one "
        "concept.",
        partial(build_reflex_table, reflexes),
        partial(draw_reflexes, grid, _order_sites(grid)),
    )
    return FigureContent(chart, request.merge_provenance(alignments))


def _order_sites(grid: ReflexGrid) -> Ints:
    """Return the leaf order of average linkage on the sites' most frequent reflexes."""
    if len(grid.sites) < 3:
        return np.arange(len(grid.sites))
    rows = [[cell[0].reflex if cell else "" for cell in row] for row in grid.cells]
    codes = np.column_stack([Column.from_rows(row).codes for row in rows])
    order: Ints = leaves_list(linkage(codes, "average", "hamming"))
    return order
