"""Table and plain-text output for distance decompositions."""

from collections.abc import Iterator

from cldfdialect.analysis.distances.decomposition_model import Decomposition, GroupDecomposition
from cldfdialect.analysis.distances.tables import format_distance_method
from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.text import format_table_lines
from cldfdialect.model.table import Cell, Table

COLUMNS = ("Group", "Kind", "Inside", "Outside", "Concept", "Concepts", "Distance", "Share")


def build_decomposition_table(decomposition: Decomposition) -> Table:
    """Return the top terms, plus one remainder row so that each kind sums to the distance."""
    groups, top = decomposition.groups, decomposition.top
    return Table(COLUMNS, [row for group in groups for row in _iter_rows(group, top)])


def _iter_rows(group: GroupDecomposition, top: int) -> Iterator[tuple[Cell, ...]]:
    def make_row(kind: str, distance: float, *cells: Cell) -> tuple[Cell, ...]:
        return (group.label, kind, *cells, distance, distance / group.distance)

    for inside, outside, distance, concept_count, main_concept in group.correspondences[
        : top or None
    ]:
        yield make_row("correspondence", distance, inside, outside, main_concept, concept_count)
    if top and (pairs := group.correspondences[top:]):
        yield make_row(
            "correspondence", sum(pair.distance for pair in pairs), None, None, None, None
        )
    for concept, distance in group.concepts[: top or None]:
        yield make_row("concept", distance, None, None, concept, 1)
    if top and (remainder := group.concepts[top:]):
        yield make_row(
            "concept", sum(other.distance for other in remainder), None, None, None, len(remainder)
        )


def format_decomposition(decomposition: Decomposition) -> str:
    provenance = decomposition.provenance
    blocks = [
        f"{provenance.title}: what the distances are made of\n{format_distance_method(provenance)}"
    ]
    for group in decomposition.groups:
        blocks.append(
            f"{group.label} ({format_count(group.sites_inside, 'site')}) against "
            f"{format_count(group.sites_outside, 'other site')}: mean distance {group.distance:.4f}"
        )
        pair_rows: list[list[Cell]] = []
        concept_rows: list[list[Cell]] = []
        for _, kind, inside, outside, concept, count, distance, share in _iter_rows(
            group, decomposition.top
        ):
            amounts = [distance, f"{share:.1%}"]
            if kind == "concept":
                concept_rows.append([concept or "all others", *amounts])
            else:
                pair_rows.append(
                    [f"{inside} : {outside}" if inside else "all others", *amounts, count, concept]
                )
        for columns, rows in (
            (["Inside : outside", "Distance", "Share", "Concepts", "Most in"], pair_rows),
            (["Concept", "Distance", "Share"], concept_rows),
        ):
            if rows:
                blocks.append(
                    "\n".join(format_table_lines(Table(columns, rows), 4, right_aligned=["Share"]))
                )
    return "\n\n".join(blocks)
