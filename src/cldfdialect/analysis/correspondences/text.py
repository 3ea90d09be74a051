"""Plain-text output for correspondences and their evidence."""

import math

from cldfdialect.analysis.alignment.tables import (
    format_aligned_rows,
    format_alignment_method,
    format_word,
)
from cldfdialect.analysis.correspondences.coverage import count_shared_concepts
from cldfdialect.analysis.correspondences.model import (
    COMMON_OUTSIDE,
    CONFOUNDED,
    FEW_CONCEPTS,
    MIN_CONCEPT_COUNT,
    MIXED_OUTSIDE,
    WEAK_SPLIT,
    Correspondence,
    Correspondences,
    Evidence,
    GroupCorrespondences,
    Word,
)
from cldfdialect.analysis.correspondences.prosody import describe_prosody
from cldfdialect.analysis.correspondences.tables import build_site_rate_table
from cldfdialect.analysis.groups.control import describe_group_artefacts
from cldfdialect.analysis.groups.significance import (
    CHANCE,
    MIN_TESTED_SITE_COUNT,
    MINORITY,
    UNTESTED,
    has_testable_size,
)
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.writers.text import format_table_lines, wrap_paragraph
from cldfdialect.model.groups import Group, Groups
from cldfdialect.model.table import Cell, Table

CAUTIONS = {
    CHANCE: "it could recur in these words by chance",
    UNTESTED: "there are too few words and sites to test it",
    CONFOUNDED: "it varies too little among sites that agree in the controlled column",
    MINORITY: "most of these sites do not agree on the first sound",
    MIXED_OUTSIDE: "most of the other sites do not agree on the second sound",
    COMMON_OUTSIDE: "in no word does the first sound prevail here and the second elsewhere",
    WEAK_SPLIT: "a random group of sites could differ as much",
    FEW_CONCEPTS: f"it rests on fewer than {MIN_CONCEPT_COUNT} concepts",
}


def format_correspondences(result: Correspondences) -> str:
    wordlist = result.alignments.wordlist
    title = (
        f"{result.provenance.title}: {format_count(int(wordlist.sites.counted.sum()), 'site')}, "
        f"{format_count(len(wordlist.concepts), 'concept')}"
    )
    if result.groups.is_clustered:
        title += f", {format_count(len(result.by_group), 'area')}"
    if artefacts := describe_group_artefacts(result.groups):
        title += f"\n{wrap_paragraph(artefacts)}"
    groups = (_format_group(result, entry) for entry in result.distinct_groups)
    return "\n\n".join([title, *groups, _format_legend(result)])


def format_group_heading(groups: Groups, group: Group) -> str:
    heading = (
        f"{_format_group_name(groups, group)}: "
        f"{format_count(int(group.inside.sum()), 'site')} against {int(group.outside.sum()):,}."
    )
    if group.typical_sites:
        heading += f" Most typical: {', '.join(group.typical_sites)}."
    return wrap_paragraph(heading)


def _format_group_name(groups: Groups, group: Group) -> str:
    return f"{'Area' if groups.is_clustered else 'Group'} {group.label}"


def _format_group(result: Correspondences, entry: GroupCorrespondences) -> str:
    heading = format_group_heading(result.groups, entry.group)
    if len(result.distinct_groups) < len(result.by_group):
        other = next(group for group in result.groups.members if group is not entry.group)
        first, second = (_format_group_name(result.groups, g) for g in (entry.group, other))
        heading += (
            f"\n{format_group_heading(result.groups, other)}\n"
            f"In each pair, the first sound is that of {first} and the second that of {second}."
        )
    if not entry.pairs:
        return f"{heading}\n{wrap_paragraph(_explain_empty_table(result, entry.group))}"
    unflagged = [pair for pair in entry.pairs if not pair.cautions]
    flagged = [pair for pair in entry.pairs if pair.cautions]
    rows = [_format_row(result, pair) for pair in unflagged + flagged]
    table = Table(list(rows[0]), [list(row.values()) for row in rows])
    header, *lines = format_table_lines(
        table, right_aligned=("Inside", "Outside", "Sites", "p", "95% interval")
    )
    body = [header, *lines[: len(unflagged)]]
    if flagged:
        body += [
            "Set apart:" if unflagged else "None is a clear finding:",
            *lines[len(unflagged) :],
        ]
    return "\n".join([heading, "", *(f"  {line}" for line in body)])


def _explain_empty_table(result: Correspondences, group: Group) -> str:
    text = "No correspondence marks these sites."
    shared_count = count_shared_concepts(result.alignments, group)
    concept_count = len(result.alignments.wordlist.concepts)
    if shared_count >= concept_count / 2:
        return text
    return (
        f"{text} The two sides share a common cognate set in {shared_count:,} of "
        f"{format_count(concept_count, 'concept')}. Shibboleths compare whole words instead."
    )


def _format_row(result: Correspondences, pair: Correspondence) -> dict[str, Cell]:
    row: dict[str, Cell] = {
        "Pair": pair.pair + (f" / {pair.context.environment}" if pair.context else ""),
        "Score": pair.characteristicness,
    }
    if result.resampled:
        row["95% interval"] = f"{pair.low:.2f}–{pair.high:.2f}"
        row["p"] = f"{pair.p:.3f}" if pair.p >= 0.001 else "<0.001"
    word = pair.example
    return row | {
        "Inside": f"{pair.rate_inside:.0%}",
        "Outside": f"{pair.rate_outside:.0%}",
        "Sites": f"{pair.sites_inside:.0%}",
        "Concepts": pair.concepts,
        "Example": f"{format_word(word.inside)} : {format_word(word.outside)} ‘{word.concept}’",
        "": ", ".join(pair.cautions) or _format_outside_share(pair),
    }


def _format_outside_share(pair: Correspondence) -> str:
    """Return a remark if the finding `pair` holds against only a part of the other sites."""
    if pair.sites_outside > 0.5:
        return ""
    return f"({pair.outside} at {pair.sites_outside:.0%} of the others)"


def _format_legend(result: Correspondences) -> str:
    sentences = [
        "A pair x : y means that these sites say x where the others say y; - is no sound. Inside "
        "and Outside are the share of x, here and elsewhere, in the words that show the pair. "
        "Sites is the share of these sites that have x there."
    ]
    if result.with_context:
        sentences.append("After / comes its environment: V vowel, C consonant, # word edge.")
    cautions = {
        caution
        for entry in result.distinct_groups
        for pair in entry.pairs
        for caution in pair.cautions
    }
    if cautions:
        reasons = (
            f"{text} ({caution})" for caution, text in CAUTIONS.items() if caution in cautions
        )
        sentences.append(f"A pair is set apart if {', or '.join(reasons)}.")
    metric = result.provenance.steps["correspondences"]["metric"]
    method = f"Metric {metric}; {format_alignment_method(result.alignments)}."
    if control := result.groups.provenance.steps.get("groups", {}).get("control"):
        method += f" Tests compare only sites that agree in {control}."
    if restriction := describe_prosody(result.alignments):
        method += f" {restriction}"
    tests = _format_tests(result)
    return f"{wrap_paragraph(' '.join(sentences))}\n{wrap_paragraph(f'{method} {tests}')}"


def _format_tests(result: Correspondences) -> str:
    text = "Pairs are tested for regularity across words"
    if result.held_out:
        text += ", allowing for the areas having been found in the same words"
    if result.null == "spatial":
        return f"{text}, and against random regions."
    small_groups = [
        entry.group for entry in result.distinct_groups if not has_testable_size(entry.group)
    ]
    if not small_groups:
        return f"{text}, and against random groups of sites."
    labels = format_list([_format_group_name(result.groups, group) for group in small_groups])
    return (
        f"{text}. The test against random groups of sites needs {MIN_TESTED_SITE_COUNT} sites on "
        f"each side, and was not run for {labels}."
    )


def format_evidence(evidence: Evidence) -> str:
    first, groups = evidence.inside, evidence.groups
    blocks = [f"Evidence for {evidence.pattern_text} in {evidence.provenance.title}"]
    for group in groups.members:
        words = evidence.words[group.label]
        concepts = format_count(len({word.concept for word in words}), "concept")
        blocks.append(f"{format_group_heading(groups, group)}\nThe pair occurs in {concepts}.")
        if words and (p_value := evidence.site_p_values.get(group.label)) is not None:
            p_text = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
            blocks[-1] += f" Against random groups of sites, {p_text}."
        blocks.extend(_format_word(word, first) for word in words)
    rate_rows = [
        row for row in build_site_rate_table(evidence).rows if not math.isnan(float(row[2] or 0))
    ]
    rate_rows.sort(key=lambda row: -float(row[2] or 0))
    table = Table(("Site", "Group", f"Rate of {first}"), rate_rows)
    return "\n\n".join([*blocks, "\n".join(format_table_lines(table, digits=2))])


def _format_word(word: Word, first: str) -> str:
    def build_row(cells: tuple[str, ...], side: str, rate: float) -> list[str]:
        highlighted = list(cells)
        highlighted[word.position] = f"[{highlighted[word.position]}"
        highlighted[word.position + word.width - 1] += "]"
        return [side, *highlighted, f" {rate:.0%} have {first}"]

    rows = [
        build_row(word.inside, "inside", word.rate_inside),
        build_row(word.outside, "outside", word.rate_outside),
    ]
    return "\n    ".join([f"  {word.concept}", *format_aligned_rows(rows)])
