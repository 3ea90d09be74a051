"""Output of alignments as a LingPy table and as text."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.text import format_table_lines, wrap_paragraph
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.table import Table
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, GAP_SYMBOL

COGNATE_MODES = {
    "dataset": "the dataset's cognate sets",
    "concept": "all forms of a concept as one set",
    "auto": "cognate sets estimated from similar and regularly corresponding sounds",
}


def format_alignment_method(alignments: Alignments) -> str:
    """Format the aligner name and the cognate mode as a phrase."""
    aligner = alignments.provenance.steps["align"]["aligner"].partition(":")[0]
    return f"aligner {aligner}, on {COGNATE_MODES[alignments.cognates.mode]}"


def format_word(cells: Sequence[str]) -> str:
    """Join aligned `cells` into a word, dropping gaps and turning boundaries into spaces."""
    return "".join(" " if cell == BOUNDARY_SYMBOL else cell for cell in cells if cell != GAP_SYMBOL)


def build_alignment_table(alignments: Alignments) -> Table:
    """Return a table with one row per form or, with partial cognates, per part of a form.

    The IPA column is required by LingPy's `Alignments`.
    """
    wordlist, cognates = alignments.wordlist, alignments.cognates
    row_fields = []
    for row, cognate_set in enumerate(cognates.row_set.tolist()):
        cells = alignments.get_row(row)
        concept = wordlist.concepts.ids[cognates.set_concept[cognate_set]]
        tokens = " ".join(cell for cell in cells if cell != GAP_SYMBOL)
        row_fields.append((concept, tokens, cognate_set + 1, " ".join(cells), format_word(cells)))
    rows = [(n, site, *row_fields[row]) for n, (site, row) in enumerate(_list_uses(alignments), 1)]
    return Table(("ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID", "ALIGNMENT", "IPA"), rows)


def format_alignments(alignments: Alignments) -> str:
    """Format each set's distinct forms, most frequent first, with the sites that use them."""
    wordlist, cognates = alignments.wordlist, alignments.cognates
    rows = [alignments.get_row(row) for row in range(len(cognates.row_set))]
    row_set = cognates.row_set.tolist()
    sites_by_set: dict[int, dict[tuple[str, ...], dict[str, None]]] = defaultdict(dict)
    for site, row in _list_uses(alignments):
        sites_by_set[row_set[row]].setdefault(rows[row], {})[site] = None

    blocks = [
        wrap_paragraph(
            f"Alignments of {alignments.provenance.title}: {format_alignment_method(alignments)}."
        )
    ]
    for cognate_set, sites_by_form in sorted(sites_by_set.items()):
        ranked = sorted(sites_by_form.items(), key=lambda entry: -len(entry[1]))
        lines = format_aligned_rows(
            [(*cells, _format_sites(list(sites))) for cells, sites in ranked]
        )
        name = wordlist.concepts.names[cognates.set_concept[cognate_set]]
        blocks.append("\n  ".join([f"{name} (set {cognate_set + 1})", *lines]))
    return "\n\n".join(blocks)


def format_aligned_rows(rows: Sequence[Sequence[str]]) -> list[str]:
    """Format `rows` as lines with padded columns and no header."""
    return format_table_lines(Table([""] * len(rows[0]), rows))[1:]


def _list_uses(alignments: Alignments) -> list[tuple[str, int]]:
    """Return the site ID and the alignment row of each use, omitting excluded sites."""
    sites = alignments.wordlist.sites
    included = np.flatnonzero(~sites.excluded[alignments.use_site])
    uses = zip(
        alignments.use_site[included].tolist(),
        alignments.cognates.use_row[included].tolist(),
        strict=True,
    )
    return [(sites.ids[site], row) for site, row in uses]


def _format_sites(sites: list[str]) -> str:
    if len(sites) < 3:
        return f" {', '.join(sites)}"
    return f" {sites[0]} and {format_count(len(sites) - 1, 'more site')}"
