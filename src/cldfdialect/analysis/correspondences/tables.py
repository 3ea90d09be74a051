"""Output tables for correspondences and their evidence."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from cldfdialect.analysis.alignment.tables import format_word
from cldfdialect.analysis.correspondences.model import Correspondence, Correspondences, Evidence
from cldfdialect.model.groups import Groups
from cldfdialect.model.table import Cell, Table

_BASE_COLUMNS = {
    "Inside": "inside",
    "Outside": "outside",
    "Distinctiveness": "distinctiveness",
    "Representativeness": "representativeness",
    "Characteristicness": "characteristicness",
    "Concepts": "concepts",
    "RateInside": "rate_inside",
    "RateOutside": "rate_outside",
    "P": "p",
}
_RESAMPLING_COLUMNS = {"Low": "low", "High": "high"}
_EVIDENCE_COLUMNS = ("NPMI", "SiteShareInside", "SiteShareOutside", "PSites")
_CONTEXT_COLUMNS: dict[str, Callable[[Correspondence], Cell]] = {
    "Context": lambda pair: pair.context and pair.context.environment,
    "RateInContext": lambda pair: pair.context and pair.context.rate_within,
    "RateElsewhere": lambda pair: pair.context and pair.context.rate_elsewhere,
}


def build_correspondence_table(result: Correspondences, with_chance: bool = True) -> Table:
    """Return one row for each pair. The column `Chance` costs more than the search itself."""
    names = _BASE_COLUMNS | (_RESAMPLING_COLUMNS if result.resampled else {})
    fields: dict[str, Callable[[Correspondence], Cell]] = {
        **{column: attrgetter(name) for column, name in names.items()},
        **(_CONTEXT_COLUMNS if result.with_context else {}),
        "ExampleConcept": lambda pair: pair.example.concept,
        "ExampleInside": lambda pair: format_word(pair.example.inside),
        "ExampleOutside": lambda pair: format_word(pair.example.outside),
        "Caution": lambda pair: "; ".join(pair.cautions) or None,
    }
    rows = [
        [
            entry.group.label,
            *(field(pair) for field in fields.values()),
            *([entry.chance] if with_chance else []),
            *(pair.npmi, pair.sites_inside, pair.sites_outside, pair.p_sites),
        ]
        for entry in result.by_group
        for pair in entry.pairs
    ]
    return Table(["Group", *fields, *(["Chance"] if with_chance else []), *_EVIDENCE_COLUMNS], rows)


def build_group_records(result: Correspondences) -> list[dict[str, Any]]:
    sites = result.groups.sites
    return [
        {
            "label": entry.group.label,
            "sites": sites.get_ids(entry.group.inside),
            "against": sites.get_ids(entry.group.outside),
            "typical_sites": entry.group.typical_sites,
            "chance": entry.chance,
        }
        for entry in result.by_group
    ]


def build_membership_table(groups: Groups) -> Table:
    rows = [
        (site, group.label)
        for group in groups.members
        for site in groups.sites.get_ids(group.inside)
    ]
    return Table(("Site", "Group"), rows)


def build_word_table(evidence: Evidence) -> Table:
    columns = ("Group", "Concept", "Inside", "Outside", "Column", "RateInside", "RateOutside")
    rows = [
        (
            label,
            word.concept,
            " ".join(word.inside),
            " ".join(word.outside),
            word.position + 1,
            word.rate_inside,
            word.rate_outside,
        )
        for label, words in evidence.words.items()
        for word in words
    ]
    return Table(columns, rows)


def build_site_rate_table(evidence: Evidence) -> Table:
    sites = evidence.groups.sites
    site_groups = {row[0]: row[1] for row in build_membership_table(evidence.groups).rows}
    rates = zip(
        sites.get_ids(sites.counted), evidence.site_rates[sites.counted].tolist(), strict=True
    )
    return Table(
        ("Site", "Group", "Rate"), [(site, site_groups.get(site), rate) for site, rate in rates]
    )
