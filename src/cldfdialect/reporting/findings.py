"""The sentences that summarize the results of a report."""

import math
from collections.abc import Iterator

import numpy as np

from cldfdialect.analysis.alignment.tables import format_word
from cldfdialect.analysis.clustering.verdict import (
    describe_finer_partition,
    describe_structure,
    has_variation,
)
from cldfdialect.analysis.confounds.text import summarize_artefacts
from cldfdialect.analysis.correspondences.model import Correspondence
from cldfdialect.analysis.distances.missing import find_low_coverage_sites
from cldfdialect.analysis.evaluation.tables import SUFFICIENT_ALPHA
from cldfdialect.exceptions import format_count
from cldfdialect.model.distances import compute_mean_distances
from cldfdialect.model.transcription import GAP_SYMBOL
from cldfdialect.plotting.geometry.layout import has_geography
from cldfdialect.reporting.model import Partition, Report

MIN_SITE_COUNT_FOR_EXTREMES = 5


def format_subtitle(report: Report) -> str:
    """Return the subtitle: the numbers of sites, concepts and forms."""
    distances = report.distances
    parts = [format_count(len(distances.sites), "site")]
    if distances.items is not None:
        parts.append(format_count(len(distances.items.names), get_item_noun(report)))
    if (wordlist := distances.wordlist) is not None:
        form_count = np.isin(wordlist.sites.ids, distances.sites.ids)[wordlist.responses.site].sum()
        parts.append(
            format_count(int(form_count), "value" if wordlist.kind == "numbers" else "form")
        )
    return " · ".join(parts)


def list_findings(report: Report, with_areas: bool = True) -> list[str]:
    """Return the findings, main one first. `with_areas` adds those of the initial partition."""
    if not has_variation(report.clustering):
        return [_format_main_finding(report)]
    partition_findings = (
        iter_partition_findings(report, report.initial_partition) if with_areas else ()
    )
    return [_format_main_finding(report), *partition_findings, *_iter_general_findings(report)]


def format_area_name(partition: Partition, label: str) -> str:
    if partition.area_count is None and not label.isdecimal():
        return label
    return f"{'Area' if partition.area_count else 'Group'} {label}"


def format_partition_title(partition: Partition) -> str:
    if partition.area_count:
        return format_count(partition.area_count, "area")
    return f"The {format_count(int(np.count_nonzero(partition.areas.sizes)), 'given group')}"


def iter_partition_findings(report: Report, partition: Partition) -> Iterator[str]:
    if ungrouped_count := int((partition.areas.assignment < 0).sum()):
        yield f"The groups leave out {format_count(ungrouped_count, 'site')}."
    if (correspondences := partition.correspondences) is None:
        return
    reliable_pairs = [
        (result.group.label, pair)
        for result in correspondences.by_group
        for pair in result.pairs
        if not pair.cautions
    ]
    if not reliable_pairs:
        yield "No sound correspondence clearly marks any of them."
        return
    label, pair = max(
        reliable_pairs, key=lambda entry: entry[1].rate_inside - entry[1].rate_outside
    )
    area_name = format_area_name(partition, label)
    yield f"The clearest difference in sound: {area_name} {_describe_correspondence(pair)}."


def _describe_correspondence(pair: Correspondence) -> str:
    inside, outside = (
        "nothing" if sound == GAP_SYMBOL else sound for sound in (pair.inside, pair.outside)
    )
    word = pair.example
    return (
        f"has {inside} where other sites have {outside}, as in {format_word(word.inside)} against "
        f"{format_word(word.outside)} ‘{word.concept}’"
    )


def get_alpha(report: Report) -> float | None:
    """Return Cronbach's alpha, or None if it is undefined."""
    reliability = report.quality.reliability if report.quality else None
    return reliability.alpha if reliability and math.isfinite(reliability.alpha) else None


def get_item_noun(report: Report) -> str:
    if (wordlist := report.distances.wordlist) is None:
        return "recorded word"
    return "item" if wordlist.kind == "numbers" else "word"


def _format_main_finding(report: Report) -> str:
    clustering = report.clustering
    sites = format_count(len(clustering.sites), "site")
    areas = format_count(len(clustering.labels), "area")
    verb_phrase = (
        "divide best into" if clustering.area_count_is_automatic else "were divided, as asked, into"
    )
    if not has_variation(clustering):
        return describe_structure(clustering)
    is_doubtful = clustering.structure == "none" or clustering.is_confounded
    if is_doubtful and clustering.area_count_is_automatic:
        verb_phrase = "were divided into"
    verdict = f"{describe_structure(clustering)} {describe_finer_partition(clustering)}".rstrip()
    if artefacts := summarize_artefacts(clustering):
        areas += f", but {artefacts}"
    return f"The {sites} {verb_phrase} {areas}. {verdict}"


def _iter_general_findings(report: Report) -> Iterator[str]:
    sites, quality = report.distances.sites, report.quality
    # Duplicated sites inflate alpha, so it would contradict the verdict that the areas are noise.
    if (alpha := get_alpha(report)) is not None and report.clustering.structure != "none":
        assessment = (
            "agree well enough to trust the distances"
            if alpha >= SUFFICIENT_ALPHA
            else "agree too little for reliable distances"
        )
        if alpha >= SUFFICIENT_ALPHA and report.clustering.has_artefacts:
            assessment = "agree well, but a survey artefact also makes them agree"
        noun = get_item_noun(report)
        yield f"The {noun}s {assessment} (Cronbach’s α is {alpha:.2f})."
    if accuracies := report.distances.tables.get("accuracies"):
        significant_count = sum(1 for pair in accuracies.to_records() if (pair["Low"] or 0) > 0.5)
        yield (
            "A distance is how often a classifier tells the speakers of two regions apart. It "
            f"clearly beats chance in {significant_count:,} of "
            f"{format_count(len(accuracies.rows), 'pair')}."
        )
    if quality and (fits := quality.geography) and math.isfinite(fits.logarithmic.r2):
        explained_variance = max(fits.linear.r2, fits.logarithmic.r2)
        yield f"Geographic distance explains {explained_variance:.0%} of how much two sites differ."
    # The mean distance of a site with few concepts is too noisy to rank.
    has_coverage = ~find_low_coverage_sites(report.distances)
    if np.count_nonzero(has_coverage) >= MIN_SITE_COUNT_FOR_EXTREMES:
        ranked = report.clustering.distances.take_sites(has_coverage)
        means, names = compute_mean_distances(ranked), ranked.sites.names
        if np.count_nonzero(means == means.max()) == 1 == np.count_nonzero(means == means.min()):
            scope = "" if has_coverage.all() else "Of the sites with enough data, "
            central, remote = names[means.argmin()], names[means.argmax()]
            yield f"{scope}{central} is most like the other sites, and {remote} least."
    if not has_geography(sites):
        yield "The sites have no coordinates, so they are placed by their similarity."
