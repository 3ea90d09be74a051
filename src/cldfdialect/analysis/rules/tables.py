"""Output tables for rules and reflexes."""

from collections.abc import Iterator

from cldfdialect.analysis.alignment.tables import format_word
from cldfdialect.analysis.correspondences.tables import build_membership_table
from cldfdialect.analysis.rules.model import Reflexes, Rule, Rules
from cldfdialect.model.pattern import Environment, format_side
from cldfdialect.model.table import Table

_RULE_COLUMNS = (
    *("Group", "Inside", "Outside", "Context", "Concepts", "Exceptions", "Regularity", "Caution"),
    *("P", "RateInside", "RateOutside", "Basis", "Classes", "Rule"),
    *("ExampleConcept", "ExampleInside", "ExampleOutside"),
)


def build_rule_table(result: Rules) -> Table:
    rows = [
        (
            label,
            format_side(rule.pattern.inside),
            format_side(rule.pattern.outside),
            _format_context(rule.pattern.environment),
            len(rule.words),
            len(rule.exceptions),
            rule.regularity,
            "; ".join(rule.cautions) or None,
            rule.p,
            rule.rate_inside,
            rule.rate_outside,
            "inside" if rule.is_reverse else "outside",
            "; ".join(rule.classes) or None,
            text,
            rule.words[0].concept,
            format_word(rule.words[0].inside),
            format_word(rule.words[0].outside),
        )
        for label, text, rule in iter_labelled_rules(result)
    ]
    return Table(_RULE_COLUMNS, rows)


def build_word_table(result: Rules) -> Table:
    rows = [
        (label, text, word.concept, " ".join(word.inside), " ".join(word.outside), is_exception)
        for label, text, rule in iter_labelled_rules(result)
        for is_exception, words in ((False, rule.words), (True, rule.exceptions))
        for word in words
    ]
    return Table(("Group", "Rule", "Concept", "Inside", "Outside", "Exception"), rows)


def build_site_table(result: Rules) -> Table:
    sites = result.groups.sites
    site_groups = {row[0]: row[1] for row in build_membership_table(result.groups).rows}
    ids = sites.get_ids(sites.counted)
    rows = [
        (label, text, site, site_groups.get(site) == label, rate)
        for label, text, rule in iter_labelled_rules(result)
        for site, rate in zip(ids, rule.site_rates[sites.counted].tolist(), strict=True)
    ]
    return Table(("Group", "Rule", "Site", "InGroup", "Rate"), rows)


def build_reflex_table(result: Reflexes) -> Table:
    rows = [
        (
            entry.sound,
            context,
            reflex.site,
            reflex.reflex,
            reflex.concept_count,
            reflex.share,
            "; ".join(reflex.changes) or None,
        )
        for entry in result.sounds
        for context in [_format_context(entry.environment)]
        for reflex in entry.reflexes
    ]
    return Table(("Sound", "Context", "Site", "Reflex", "Concepts", "Share", "Change"), rows)


def iter_labelled_rules(result: Rules) -> Iterator[tuple[str, str, Rule]]:
    """Yield the group label, the text and the object of each rule."""
    for group, rules in result.by_group:
        for rule in rules:
            yield group.label, rule.pattern.to_text(arrow=bool(result.reference)), rule


def _format_context(environment: Environment) -> str | None:
    return str(environment) if environment else None
