"""Table and text output of the alignments between two sites."""

from cldfdialect.analysis.distances.tables import format_distance_method
from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.text import format_table_lines
from cldfdialect.model.pair import FormPair, SitePair
from cldfdialect.model.table import Table

COLUMNS = ("Concept", "Weight", "ConceptDistance", "First", "Second", "Costs", "Distance")


def build_pair_table(pair: SitePair) -> Table:
    """Return a table with one row per form pair; segments and costs are space-separated."""
    rows = []
    for name, weight, distance, form_pairs in pair.concepts:
        for forms in form_pairs:
            first, second, costs = map(" ".join, _format_alignment_rows(forms, ".6g"))
            rows.append((name, weight, distance, first, second, costs, forms.distance))
    return Table(COLUMNS, rows)


def format_site_pair(pair: SitePair) -> str:
    """Format the alignments of the concepts in which the two sites differ."""
    differing = [concept for concept in pair.concepts if concept.distance > 0]
    blocks = [
        f"{pair.first} – {pair.second}: {pair.distance:.4f}, the mean over "
        f"{format_count(len(pair.concepts), 'concept')}\n{format_distance_method(pair.provenance)}"
    ]
    for concept in differing:
        weight = "" if concept.weight == 1 else f" (weight {concept.weight:g})"
        lines = [f"{concept.concept}: {concept.distance:.3f}{weight}"]
        for forms in concept.forms:
            first, second, costs = _format_alignment_rows(forms, ".2g")
            if forms.edits is None:
                first, second = [" ".join(first)], [" ".join(second)]
                costs = [""]
            cost_labels = ["" if cost == "0" else cost for cost in costs]
            rows = [[pair.second, *second, ""], ["", *cost_labels, f"→ {forms.distance:.3f}"]]
            lines += [
                f"  {line}" for line in format_table_lines(Table([pair.first, *first, ""], rows))
            ]
        blocks.append("\n".join(lines))
    if identical_count := len(pair.concepts) - len(differing):
        blocks.append(
            f"No difference in {format_count(identical_count, 'concept')}; "
            "--format tsv lists them too."
        )
    return "\n\n".join(blocks)


def _format_alignment_rows(
    forms: FormPair, format_spec: str
) -> tuple[list[str], list[str], list[str]]:
    """Return the two rows of the alignment, and its costs formatted with `format_spec`."""
    if forms.edits is None:
        return list(forms.first), list(forms.second), []
    return (
        [edit.first for edit in forms.edits],
        [edit.second for edit in forms.edits],
        [format(edit.cost, format_spec) for edit in forms.edits],
    )
