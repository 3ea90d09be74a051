"""Builders of the figures that are based on alignments."""

from collections import defaultdict
from functools import partial

import numpy as np

from cldfdialect.analysis.alignment.tables import format_alignment_method
from cldfdialect.analysis.correspondences.pattern_rates import resolve_alternation
from cldfdialect.analysis.correspondences.prosody import (
    RecodedAlignments,
    apply_prosody,
    describe_prosody,
)
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.sound_pattern import has_arrow
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.pattern import Side, format_side
from cldfdialect.model.table import Table
from cldfdialect.plotting.builders.analyses import resolve_alignments
from cldfdialect.plotting.builders.captions import format_concept, format_segment
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.alignment import AlignedForm, draw_alignment
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.maps.values import ValueTheme


def build_rate_map(
    request: FigureRequest, isogloss_threshold: float | None = None
) -> FigureContent:
    alignments, correspondence = resolve_alignments(request), request.options.correspondence
    if not isinstance(alignments, RecodedAlignments):
        alignments = apply_prosody(alignments, request.options.prosody)
    sites, groups = alignments.wordlist.sites, request.inputs.groups
    pattern, columns = resolve_alternation(alignments, correspondence or "")
    selected = columns.select_columns(groups.members if groups and request.can_reuse_source else ())
    rates = columns.compute_site_rates(selected)[sites.counted]
    first, second = (_format_side(side) for side in (pattern.inside, pattern.outside))
    change = f"{second} > {first}" if has_arrow(correspondence or "") else f"{first} : {second}"
    context = f" / {pattern.environment}" if pattern.environment else ""
    if np.isnan(rates).all():
        raise DialectError(
            f"`correspondence={correspondence!r}` has no rates: {first} and {second} are never "
            f"aligned{' in that context' if context else ''}."
        )
    theme = ValueTheme(
        sites.take(sites.counted),
        f"The correspondence {change}{context}",
        f"How often a site has {first} in the words in which {first} and {second} alternate: "
        f"{columns.count_concepts(selected):,} of "
        f"{format_count(len(alignments.wordlist.concepts), 'concept')}. "
        f"{describe_prosody(alignments)}".strip(),
        "Rate",
        f"Rate of {first}",
        rates,
        is_rate=True,
        isogloss_threshold=isogloss_threshold,
    )
    return FigureContent(theme, request.merge_provenance(alignments), ("align",))


def _format_side(side: Side) -> str:
    text = format_side(side)
    return text if any(len(position) > 1 for position in side) else format_segment(text)


def build_alignment_chart(request: FigureRequest) -> FigureContent:
    alignments, concept = resolve_alignments(request), format_concept(request)
    forms = _collect_aligned_forms(alignments, request.concept_index)
    if not forms:
        raise DialectError(f"No site has a form for the concept {concept}.")
    rows = [(form.cognate_set + 1, " ".join(form.cells), len(form.sites)) for form in forms]
    chart = Chart(
        f"The forms of {concept}",
        f"By the {format_alignment_method(alignments)}.",
        partial(Table, ["CognateSet", "Alignment", "Sites"], rows),
        partial(draw_alignment, forms),
    )
    return FigureContent(chart, request.merge_provenance(alignments))


def _collect_aligned_forms(alignments: Alignments, concept_index: int) -> list[AlignedForm]:
    """Return the distinct aligned forms of a concept, by cognate set and then by frequency.

    Cognate sets are sorted by their mean offset within the word, and then by decreasing size.
    """
    cognates, wordlist = alignments.cognates, alignments.wordlist
    in_concept = cognates.set_concept[cognates.row_set[cognates.use_row]] == concept_index
    uses = np.flatnonzero(in_concept & ~wordlist.sites.excluded[alignments.use_site])
    if not len(uses):
        return []
    rows = cognates.use_row[uses]
    sites_by_form: dict[tuple[int, tuple[str, ...]], set[int]] = defaultdict(set)
    for row, site in zip(rows, alignments.use_site[uses], strict=True):
        sites_by_form[int(cognates.row_set[row]), alignments.get_row(row)].add(int(site))

    form_starts = wordlist.form_starts[wordlist.responses.form[cognates.use_response[uses]]]
    offsets = cognates.positions[cognates.row_starts[rows]] - form_starts
    set_sizes = np.bincount(cognates.row_set[rows])
    mean_offsets = (np.bincount(cognates.row_set[rows], offsets) / np.maximum(set_sizes, 1)).round()
    forms = [
        AlignedForm(*key, tuple(wordlist.sites.names[site] for site in sorted(sites)))
        for key, sites in sites_by_form.items()
    ]
    return sorted(
        forms,
        key=lambda form: (
            mean_offsets[form.cognate_set],
            -set_sizes[form.cognate_set],
            form.cognate_set,
            -len(form.sites),
            form.cells,
        ),
    )
