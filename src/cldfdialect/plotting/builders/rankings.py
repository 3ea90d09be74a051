"""Builders of the ranking charts: correspondences, shibboleths and distance components."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from cldfdialect.analysis.correspondences.api import correspondences as find_correspondences
from cldfdialect.analysis.correspondences.model import Correspondence, Correspondences
from cldfdialect.analysis.groups.options import GroupOptions
from cldfdialect.analysis.shibboleths.api import shibboleths as find_shibboleths
from cldfdialect.analysis.shibboleths.model import Shibboleths, Word
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.model.distances import Distances
from cldfdialect.model.groups import Groups
from cldfdialect.model.pair import ConceptPair
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.table import Table
from cldfdialect.plotting.builders.analyses import cluster_sites, resolve_distances
from cldfdialect.plotting.builders.captions import format_segment
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.charts.ranking import Captions, Entry, Panel, draw_ranking
from cldfdialect.plotting.geometry.palette import get_category_colours
from cldfdialect.registry.discovery import BUILTIN_PACKAGE, get_registry
from cldfdialect.registry.resolve import resolve_plugin

MAX_SINGLE_PANEL_ROW_COUNT = 30
NO_INTERVAL_WARNING = (
    "The figure has no intervals, which would run this metric hundreds of times for each group. "
    "Add them with --resamples 200."
)


def build_correspondence_chart(request: FigureRequest) -> FigureContent:
    result, options = request.source, request.options
    if isinstance(result, Correspondences) and request.can_reuse_source:
        provenance = result.provenance
    else:
        has_intervals = options.resamples is not None or _is_builtin_metric(
            options.get_value("metric")
        )
        analyse = partial(
            find_correspondences,
            aligner=options.aligner,
            metric=options.metric,
            resamples=options.get_value("resamples") if has_intervals else None,
        )
        result, provenance = _analyse_groups(request, analyse)
        if not has_intervals:
            provenance = emit_warnings(provenance, NO_INTERVAL_WARNING)
    entries = {
        entry.group.label: [_make_pair_entry(pair) for pair in entry.pairs]
        for entry in result.distinct_groups
    }
    panels = _make_panels(result.groups, entries)
    captions = Captions(
        "Characteristicness",
        ("Inside", "Outside", "Concepts"),
        "95% interval over resampled concepts",
        "no finding: the table gives the reason",
    )
    subtitle = "The sound inside : the sound outside. Percentages are the first sound's rates."
    draw = partial(draw_ranking, panels, captions)
    chart = Chart("Characteristic correspondences", subtitle, result.to_table, draw)
    return FigureContent(chart, provenance)


def build_shibboleth_chart(request: FigureRequest) -> FigureContent:
    result = request.source
    if isinstance(result, Shibboleths) and request.can_reuse_source:
        provenance = result.provenance
    else:
        result, provenance = _analyse_groups(request, find_shibboleths)
    entries = {group.label: [*map(_make_word_entry, group.words)] for group in result.by_group}
    panels = _make_panels(result.groups, entries)
    has_forms = any(word.form_inside for group in result.by_group for word in group.words)
    captions = Captions(
        "Distance to others less distance within (standard deviations)",
        ("Inside", "Outside") if has_forms else ("", ""),
        unreliable="no finding: the table gives the reason",
    )
    subtitle = "Words that are alike within a group, and different outside it."
    draw = partial(draw_ranking, panels, captions)
    return FigureContent(Chart("Shibboleths", subtitle, result.to_table, draw), provenance)


def build_decomposition_chart(request: FigureRequest) -> FigureContent:
    result = request.source
    panels = []
    for group, colour in zip(result.groups, get_category_colours(len(result.groups)), strict=True):
        shares = [(_format_pair(s.inside, s.outside), s.distance) for s in group.correspondences]
        entries = [Entry(*share) for share in (shares or group.concepts)[: result.top or None]]
        panels.append(Panel(f"{group.label}: {group.distance:.3g} in all", colour, entries))
    draw = partial(draw_ranking, panels, Captions("Part of the mean distance to the other sites"))
    chart = Chart("What the distances are made of", "", result.to_table, draw)
    return FigureContent(chart, result.provenance)


def build_site_pair_chart(request: FigureRequest) -> FigureContent:
    result = request.source
    entries = list(map(_make_concept_entry, result.concepts[:MAX_SINGLE_PANEL_ROW_COUNT]))
    captions = Captions("Distance", (result.first, result.second))
    subtitle = f"The concepts that differ most. The mean of all is {result.distance:.3g}."
    draw = partial(draw_ranking, [Panel("", get_category_colours(1)[0], entries)], captions)
    chart = Chart(f"{result.first} and {result.second}", subtitle, result.to_table, draw)
    return FigureContent(chart, result.provenance)


def build_inventory_chart(request: FigureRequest) -> FigureContent:
    result = request.source
    counts = list(result.inventory.items())
    if not counts:
        raise DialectError("Cannot plot the segment inventory: the dataset has no segments.")
    entries = [Entry(segment, count) for segment, count in counts[:MAX_SINGLE_PANEL_ROW_COUNT]]
    subtitle = f"The {len(entries)} most frequent of {format_count(len(counts), 'segment')}."
    draw = partial(
        draw_ranking, [Panel("", get_category_colours(1)[0], entries)], Captions("Occurrences")
    )
    chart = Chart("Inventory", subtitle, partial(Table, ["Segment", "Count"], counts), draw)
    return FigureContent(chart, result.provenance)


def _is_builtin_metric(spec: object) -> bool:
    metric_class = type(resolve_plugin("metric", spec))
    return any(
        plugin.plugin_class is metric_class and plugin.package == BUILTIN_PACKAGE
        for plugin in get_registry().filter_plugins("metric", None)
    )


def _analyse_groups(request: FigureRequest, analyse: Callable[..., Any]) -> tuple[Any, Provenance]:
    """Return the result of `analyse` for the request's groups, and the merged provenance."""
    arguments = request.group_options.reset_loading().get_explicit(GroupOptions)
    distances = clustering = None
    if not request.has_named_groups and isinstance(request.dataset, Distances):
        # Cluster the existing distances, which `analyse` would compute again.
        distances = resolve_distances(request)
        clustering = cluster_sites(request, distances)
        arguments |= {"areas": None, "groups": clustering}
    result = analyse(request.dataset, top=request.options.get_value("top"), **arguments)
    return result, request.merge_provenance(distances, clustering, result)


def _make_panels(groups: Groups, entries: Mapping[str, list[Entry]]) -> list[Panel]:
    """Return a panel for each label of `entries`, which may omit one of two mirrored groups."""
    labels = groups.areas.labels if groups.areas else [group.label for group in groups.members]
    colours = dict(zip(labels, get_category_colours(len(labels)), strict=True))
    prefix = "Area " if groups.is_clustered else ""
    omitted = [group.label for group in groups.members if group.label not in entries]
    suffix = f" against {prefix}{omitted[0]}" if omitted else ""
    return [
        Panel(
            f"{prefix}{group.label} ({format_count(int(group.inside.sum()), 'site')}){suffix}",
            colours[group.label],
            entries[group.label],
        )
        for group in groups.members
        if group.label in entries
    ]


def _format_pair(inside: str, outside: str) -> str:
    return f"{format_segment(inside)} : {format_segment(outside)}"


def _make_pair_entry(pair: Correspondence) -> Entry:
    environment = f" / {pair.context.environment}" if pair.context else ""
    return Entry(
        _format_pair(pair.inside, pair.outside) + environment,
        pair.characteristicness,
        (f"{pair.rate_inside:.0%}", f"{pair.rate_outside:.0%}", str(pair.concepts)),
        np.nan if pair.low is None else pair.low,
        np.nan if pair.high is None else pair.high,
        bool(pair.cautions),
    )


def _make_word_entry(word: Word) -> Entry:
    forms = word.form_inside or "", word.form_outside or ""
    return Entry(word.name, word.score, forms, unreliable=word.caution is not None)


def _make_concept_entry(concept: ConceptPair) -> Entry:
    sides = zip(*((forms.first, forms.second) for forms in concept.forms), strict=True)
    remarks = [" / ".join(dict.fromkeys(map("".join, side))) for side in sides]
    return Entry(concept.concept, concept.distance, remarks)
