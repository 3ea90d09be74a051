"""Table and plain-text output for shibboleths."""

from collections.abc import Mapping, Sequence
from typing import Any

from cldfdialect.analysis.correspondences.text import format_group_heading
from cldfdialect.analysis.distances.tables import format_distance_method
from cldfdialect.analysis.groups.significance import CHANCE, FEW_SITES, MINORITY, UNTESTED
from cldfdialect.analysis.shibboleths.model import GroupShibboleths, Shibboleths, Variant, Word
from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.text import format_table_lines, wrap_paragraph
from cldfdialect.model.table import Cell, Table

CAUTIONS = {
    CHANCE: "a random group of sites could score as high",
    UNTESTED: "it could not be tested",
    MINORITY: "half or more of these sites lack the form",
    FEW_SITES: "few sites have the word",
}

_LEADING_COLUMNS = {"Concept": "concept", "Name": "name", "Score": "score"}
_WORD_COLUMNS = {
    "Within": "within",
    "Between": "between",
    "Form": "form_inside",
    "FormOutside": "form_outside",
}
_VARIANT_COLUMNS = {
    "Form": "form",
    "Representativeness": "representativeness",
    "Distinctiveness": "distinctiveness",
    "UsersInside": "users_inside",
    "UsersOutside": "users_outside",
}
_COVERAGE_COLUMNS = {"SitesInside": "sites_inside", "SitesOutside": "sites_outside"}


def build_word_table(result: Shibboleths) -> Table:
    return _build_table(
        [(group.label, group.words, group.word_chance) for group in result.by_group], _WORD_COLUMNS
    )


def build_variant_table(result: Shibboleths) -> Table:
    return _build_table(
        [(group.label, group.variants, group.variant_chance) for group in result.by_group],
        _VARIANT_COLUMNS,
    )


def _build_table(
    groups: Sequence[tuple[str, Sequence[Word | Variant], float]],
    specific_columns: Mapping[str, str],
) -> Table:
    fields = {**_LEADING_COLUMNS, **specific_columns, **_COVERAGE_COLUMNS}
    rows = [
        [label, *(getattr(row, name) for name in fields.values()), chance, row.caution, row.p]
        for label, ranked, chance in groups
        for row in ranked
    ]
    return Table(["Group", *fields, "Chance", "Caution", "P"], rows)


def build_shibboleth_table(result: Shibboleths) -> Table:
    """Return one table with each group's findings and then its other rows; words come first."""
    kinds = {"word": build_word_table(result), "variant": build_variant_table(result)}
    records = [{"Kind": kind, **row} for kind, table in kinds.items() for row in table.to_records()]
    order = {group.label: index for index, group in enumerate(result.by_group)}
    records.sort(key=lambda record: (order[record["Group"]], record["Caution"] is not None))
    columns = [
        "Group",
        "Kind",
        *(_LEADING_COLUMNS | _WORD_COLUMNS | _VARIANT_COLUMNS | _COVERAGE_COLUMNS),
        "Chance",
        "Caution",
        "P",
    ]
    return Table(columns, [[record.get(name) for name in columns] for record in records])


def build_group_records(result: Shibboleths) -> list[dict[str, Any]]:
    return [
        {"label": group.label, "sites": group.sites, "against": group.against}
        for group in result.by_group
    ]


def format_shibboleths(result: Shibboleths) -> str:
    blocks = [f"{result.provenance.title}: {format_count(len(result.distances.sites), 'site')}"]
    for group, ranked in zip(result.groups.members, result.by_group, strict=True):
        blocks += [format_group_heading(result.groups, group), *_format_group(ranked)]
    return "\n\n".join(
        [*blocks, f"{_format_legend(result)}\n{format_distance_method(result.provenance)}".strip()]
    )


def _format_group(group: GroupShibboleths) -> list[str]:
    words: list[dict[str, Cell]] = [
        {
            "Word": word.name,
            "Score": word.score,
            "Within": word.within,
            "Between": word.between,
            "Usual form": word.form_inside,
            "Elsewhere": word.form_outside,
            "": word.caution,
        }
        for word in group.words
    ]
    variants: list[dict[str, Cell]] = [
        {
            "Variant": f"{variant.form} ‘{variant.name}’",
            "Score": variant.score,
            "Inside": f"{variant.users_inside} of {variant.sites_inside}",
            "Outside": f"{variant.users_outside} of {variant.sites_outside}",
            "": variant.caution,
        }
        for variant in group.variants
    ]
    blocks = [_format_ranking(rows) for rows in (words, variants) if rows]
    return blocks or ["  No word marks these sites."]


def _format_ranking(rows: list[dict[str, Cell]]) -> str:
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    table = Table(columns, [[row[name] for name in columns] for row in rows])
    lines = format_table_lines(table, right_aligned=("Inside", "Outside"))
    return "\n".join(f"  {line}" for line in lines)


def _format_legend(result: Shibboleths) -> str:
    sentences = [
        "A word scores by how much further its forms lie between the two sides than within the "
        "group, in standard deviations."
    ]
    if any(group.variants for group in result.by_group):
        sentences.append(
            "A variant scores up to 1, when all of the group and no other site use it. Inside and "
            "Outside count its sites, of those that have the word."
        )
    rows = [row for group in result.by_group for row in group.rows]
    if reasons := [
        f"{text} ({name})"
        for name, text in CAUTIONS.items()
        if any(r.caution == name for r in rows)
    ]:
        sentences.append(f"A row is no finding if {', or '.join(reasons)}.")
    if any(row.caution == UNTESTED and row.p is not None for row in rows):
        sentences.append("With so few sites, even a perfect split can be chance.")
    tests = [group.held_out for group in result.by_group if group.held_out]
    for error in dict.fromkeys(test.error for test in tests if test.error):
        sentences.append(f"The test on held-out words could not run. {error}")
    if any(not test.passed and not test.error for test in tests):
        sentences.append(
            "An area has no finding unless, found on half of the words, it is marked by the others."
        )
    return wrap_paragraph(" ".join(sentences))
