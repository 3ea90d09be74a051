"""Plain-text output for rules."""

from cldfdialect.analysis.alignment.tables import format_alignment_method, format_word
from cldfdialect.analysis.correspondences.model import COMMON_OUTSIDE
from cldfdialect.analysis.correspondences.text import CAUTIONS, format_group_heading
from cldfdialect.analysis.rules.model import IRREGULAR, MIN_REGULARITY, GroupRules, Rule, Rules
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.writers.text import format_table_lines, measure_width, wrap_paragraph
from cldfdialect.model.table import Cell, Table

MAX_RULE_WIDTH = 36
"""A wider rule gets a line of its own."""

RULE_CAUTIONS = CAUTIONS | {
    COMMON_OUTSIDE: "in too few words does the first sound prevail here and the second elsewhere",
    IRREGULAR: f"it holds in under {MIN_REGULARITY:.0%} of its cases",
}


def format_rules(result: Rules) -> str:
    wordlist = result.alignments.wordlist
    title = (
        f"{result.provenance.title}: {format_count(int(wordlist.sites.counted.sum()), 'site')}, "
        f"{format_count(len(wordlist.concepts), 'concept')}"
    )
    if result.reference:
        title += f", against {format_list(result.reference)}"
    groups = (_format_group(result, entry) for entry in result.by_group)
    return "\n\n".join([title, *groups, _format_legend(result)])


def format_example(rule: Rule, arrow: bool) -> str:
    """Return the first word of `rule`, with its forms in the order of the rule's sides."""
    word = rule.words[0]
    inside, outside = format_word(word.inside), format_word(word.outside)
    return f"{f'{outside} > {inside}' if arrow else f'{inside} : {outside}'} ‘{word.concept}’"


def _format_group(result: Rules, entry: GroupRules) -> str:
    heading = format_group_heading(result.groups, entry.group)
    if not entry.rules:
        return f"{heading}\nNo rule separates these sites."
    arrow = bool(result.reference)
    texts = [rule.pattern.to_text(arrow) for rule in entry.rules]
    rows = [_format_row(rule, text, arrow) for rule, text in zip(entry.rules, texts, strict=True)]
    table = Table(list(rows[0]), [list(row.values()) for row in rows])
    header, *lines = format_table_lines(table, right_aligned=("Regularity", "Inside", "Outside"))
    finding_count = sum(not rule.cautions for rule in entry.rules)
    body = [header]
    for index, (rule, text, line) in enumerate(zip(entry.rules, texts, lines, strict=True)):
        if index == finding_count:
            body.append("Set apart:" if finding_count else "None is a clear finding:")
        body += [text, line] if measure_width(text) > MAX_RULE_WIDTH else [line]
        if rule.classes:
            body.append(f"  ({', '.join(rule.classes)})")
    return "\n".join([heading, "", *(f"  {line}" for line in body)])


def _format_row(rule: Rule, text: str, arrow: bool) -> dict[str, Cell]:
    row: dict[str, Cell] = {
        "Rule": text if measure_width(text) <= MAX_RULE_WIDTH else "",
        "Concepts": len(rule.words),
        "Exceptions": len(rule.exceptions),
        "Regularity": f"{rule.regularity:.0%}{'*' if rule.is_reverse else ' '}",
        "Inside": f"{rule.rate_inside:.0%}",
    }
    if not arrow:
        row["Outside"] = f"{rule.rate_outside:.0%}"
    return row | {"Example": format_example(rule, arrow), "": ", ".join(rule.cautions)}


def _format_legend(result: Rules) -> str:
    rules = [rule for entry in result.by_group for rule in entry.rules]
    method = wrap_paragraph(f"Found with the {format_alignment_method(result.alignments)}.")
    if not rules:
        return method
    sentences = [
        "A rule y > x means that these sites have x for the reference's y."
        if result.reference
        else "A rule x : y means that these sites say x where the others say y.",
        "- is no sound, and the members of two sets correspond in order. After / comes the "
        "context: V vowel, C consonant, # word edge. Regularity is how often y predicts x in "
        "concepts that were held out.",
    ]
    if any(rule.is_reverse for rule in rules):
        sentences.append("With *, x predicts y, and the context is that of x.")
    sentences.append(
        "Inside is the share of x at these sites, in the rule's words."
        if result.reference
        else "Inside and Outside are the share of x, here and elsewhere, in the rule's words."
    )
    if cautions := {caution for rule in rules for caution in rule.cautions}:
        reasons = (f"{text} ({name})" for name, text in RULE_CAUTIONS.items() if name in cautions)
        sentences.append(f"A rule is set apart if {', or '.join(reasons)}.")
    return f"{wrap_paragraph(' '.join(sentences))}\n{method}"
