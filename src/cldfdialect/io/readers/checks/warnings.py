"""Warnings about the probable data errors that change the result of an analysis."""

from collections.abc import Iterable, Iterator

from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.readers.checks.coordinates import check_coordinates, find_likely_references
from cldfdialect.io.readers.checks.coverage import check_coverage, find_similar_label_pairs
from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.io.readers.checks.symbols import (
    check_tie_bars,
    find_confusable_characters,
    find_unknown_segments,
)
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist

_TEMPLATE_BY_KIND = {
    "identical site": "These sites have exactly the forms of another site: {}.",
    "thin site": "These sites have under half of the usual number of concepts: {}.",
    "far from the rest": "These sites lie far from all others: {}. Check their coordinates.",
    "likely reference": (
        "By its name, this may be a standard or a proto-language: {}. It counts as a site unless "
        "`reference` names it."
    ),
}


def iter_site_warnings(sites: Sites) -> Iterator[str]:
    """Yield warnings about the names and coordinates of the counted `sites`."""
    return _summarize_findings(
        [*find_likely_references(sites), *check_coordinates(sites, ())], sites
    )


def iter_wordlist_warnings(wordlist: Wordlist) -> Iterator[str]:
    """Yield warnings about the labels, symbols and coverage of `wordlist`."""
    for noun, labels in (("site", wordlist.sites.ids), ("concept", wordlist.concepts.ids)):
        if similar := [other for _, other in find_similar_label_pairs(labels)]:
            yield (
                f"These {noun}s differ from another only in capitals or spaces: "
                f"{format_list(similar)}."
            )
    if wordlist.kind == "transcriptions":
        yield from _iter_symbol_warnings(wordlist)
    yield from _summarize_findings(check_coverage(wordlist), wordlist.sites)


def _iter_symbol_warnings(wordlist: Wordlist) -> Iterator[str]:
    if codes := find_unknown_segments(wordlist):
        symbols = [
            f"{wordlist.inventory[code][:20]} ({wordlist.frequencies[code]:,})" for code in codes
        ]
        yield (
            f"Kept {format_count(len(codes), 'unknown symbol')} as segments: "
            f"{format_list(symbols)}. dialect.check shows where."
        )
    if confusables := find_confusable_characters(wordlist):
        pairs = [f"{other} (U+{ord(other):04X}) and {ipa}" for other, ipa in confusables.items()]
        yield (
            f"These look alike, but count as different sounds: {format_list(pairs)}. "
            "dialect.check shows where."
        )
    for finding in check_tie_bars(wordlist):
        yield (
            f"Ignored a tie bar that joins no two letters in "
            f"{format_count(finding.occurrences, 'form')}, first at {finding.place}."
        )


def _summarize_findings(findings: Iterable[Finding], sites: Sites) -> Iterator[str]:
    counted = set(sites.get_ids(sites.counted))
    relevant = [finding for finding in findings if finding.subject in counted]
    for kind, template in _TEMPLATE_BY_KIND.items():
        if subjects := [finding.subject for finding in relevant if finding.kind == kind]:
            yield template.format(format_list(subjects))
