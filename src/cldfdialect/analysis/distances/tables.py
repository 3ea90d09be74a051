"""Text output of distances, and tables of the distances per item."""

from collections.abc import Iterator

import numpy as np

from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.matrices import build_square_table
from cldfdialect.io.writers.serialization import iter_tsv_lines
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.distances import Distances, Items
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table

ITEM_COLUMNS = ("Concept", "First", "Second", "Distance")
MAX_SITES_IN_PRINTED_MATRIX = 10
MAX_SUMMARY_ROWS = 10


def format_distance_method(provenance: Provenance) -> str:
    """Format the options of the `distances` step of `provenance` as a paragraph."""
    options = provenance.steps.get("distances", {})
    parts = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in options.items()
        if isinstance(value, str) and name not in ("cognates", "compared")
    ]
    sentences = [f"Method: {'; '.join(parts)}."] if parts else []
    if "compared" in options:
        sentences.append(f"Compared: {options['compared']}.")
    return wrap_paragraph(" ".join(sentences))


def format_distances(distances: Distances) -> str:
    """Format the matrix, or a summary if it is large, followed by the additional tables."""
    sites, items = distances.sites, distances.items
    size = format_count(len(sites), "site") + (
        f", {format_count(len(items.names), 'item')}" if items else ""
    )
    method = format_distance_method(distances.provenance)
    blocks = [f"{distances.provenance.title}: {size}\n{method}".strip()]
    if len(sites) <= MAX_SITES_IN_PRINTED_MATRIX:
        blocks.append(format_table(build_square_table(sites.ids, distances.matrix)))
    else:
        blocks += _format_summary(distances)
        blocks.append("For the whole matrix: --format tsv, or --output FILE.")
    for name, table in distances.tables.items():
        blocks.append(f"{name.capitalize()} (--table {name})\n{format_table(table)}")
    return "\n\n".join(blocks)


def _format_summary(distances: Distances) -> list[str]:
    """Format the range of the distances, and the sites with the lowest and highest mean
    distance.
    """
    ids, off_diagonal = distances.sites.ids, distances.matrix.copy()
    np.fill_diagonal(off_diagonal, np.nan)
    distance_counts = np.count_nonzero(~np.isnan(off_diagonal), axis=1)
    if not distance_counts.any():
        return []
    means = np.nansum(off_diagonal, axis=1) / np.maximum(distance_counts, 1)

    def format_pair(position: np.intp) -> str:
        a, b = divmod(int(position), len(ids))
        return f"{off_diagonal[a, b]:.3f} ({ids[a]} – {ids[b]})"

    def format_sites(title: str, site_indices: list[int]) -> str:
        rows = [
            (ids[site], float(means[site]), ids[nearest], float(off_diagonal[site, nearest]))
            for site, nearest in zip(
                site_indices, np.nanargmin(off_diagonal[site_indices], axis=1), strict=True
            )
        ]
        return format_table(Table([title, "Mean distance", "Nearest site", "Distance"], rows))

    ranked = [site for site in np.argsort(means, kind="stable").tolist() if distance_counts[site]]
    row_count = min(MAX_SUMMARY_ROWS, len(ranked) // 2)
    return [
        wrap_paragraph(
            f"The mean distance is {np.average(means, weights=distance_counts):.3f}, the least "
            f"{format_pair(np.nanargmin(off_diagonal))} and the greatest "
            f"{format_pair(np.nanargmax(off_diagonal))}."
        ),
        format_sites("Most central", ranked[:row_count]),
        format_sites("Most remote", ranked[::-1][:row_count]),
    ]


def iter_item_tables(sites: Sites, items: Items) -> Iterator[Table]:
    """Yield the distances per item and site pair in chunks, omitting missing distances."""
    for item in items:
        name, present = items.names[item.item], np.flatnonzero(item.cell >= 0)
        ids, cells = sites.get_ids(present), item.cell[present]
        for position, first in enumerate(ids[:-1]):
            values = item.matrix[cells[position], cells[position + 1 :]].tolist()
            pairs = zip(ids[position + 1 :], values, strict=True)
            yield Table(ITEM_COLUMNS, [(name, first, b, d) for b, d in pairs if d == d])


def iter_item_tsv(sites: Sites, items: Items) -> Iterator[str]:
    """Yield the rows of `iter_item_tables` as chunks of TSV."""
    yield from iter_tsv_lines(Table(ITEM_COLUMNS, []))
    # Validate the labels up front: this raises for one that TSV cannot represent.
    "".join(iter_tsv_lines(Table([*sites.ids, *items.names], [])))
    for table in iter_item_tables(sites, items):
        yield "".join([f"{item}\t{a}\t{b}\t{d:.7g}\n" for item, a, b, d in table.rows])
