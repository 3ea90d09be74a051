"""Conventional column names, and lookup of the columns that options name."""

import re
from collections.abc import Iterable
from functools import cache

from cldfdialect.exceptions import DialectError, format_list, format_suggestion
from cldfdialect.io.readers.tables import TextTable, normalize_label
from cldfdialect.io.readers.tables.layout import (
    CONCEPT_COLUMNS,
    SITE_COLUMNS,
    normalize_column_name,
)

# These exclude names that are also plausible items, such as "village" and "word".
UNAMBIGUOUS_SITE_NAMES = ("site", "site_id", "doculect")
UNAMBIGUOUS_CONCEPT_NAMES = ("concept", "parameter_id", "concept_id", "item", "gloss", "parameter")

# The following lists are in order of priority.
SITE_NAMES = (
    *SITE_COLUMNS,
    *"site_name language_name village_name town city settlement lect".split(),
    *"ort plaats lieu localité localidad località 方言点 方言點 地点 地點".split(),
    *"dorf desa comunidad 调查点 調查點".split(),
)
CONCEPT_NAMES = (
    *CONCEPT_COLUMNS,
    *"english_gloss gloss_english gloss_en english eng concepts items glosses meanings".split(),
    *"concept_name concepticon_gloss lemma headword stimulus prompt translation".split(),
    *"bedeutung begriff betekenis glos glosa glose concepto significado".split(),
    *"词目 詞目 词条 詞條 字目 汉义 漢義".split(),
)
FORM_NAMES = (
    *"ipa transcription phonetic phonetics phonetic_form phonetic_transcription".split(),
    *"ipa_form ipa_transcription form phonemic pronunciation response variant answer".split(),
    *"transcripción transcrição trascrizione transkription transkripsi lautschrift".split(),
    *"音标 音標 国际音标 國際音標".split(),
    *"value counterpart word".split(),
)
SEGMENT_NAMES = ("tokens", "segments")
INDEX_NAMES = (
    *"id no nr num number index s/n sn s.no sl.no № n° item_no item_number item_id".split(),
    *"序号 序號 编号 編號".split(),
)
COMMENT_NAMES = (
    *"remarks remark comments comment notes notas observaciones comentarios observações".split(),
    *"bemerkung bemerkungen anmerkung anmerkungen kommentar notizen opmerkingen".split(),
    *"remarques commentaires keterangan catatan 备注 備註 备考 備考".split(),
)
CONCEPT_METADATA_NAMES = (
    *"pos part_of_speech word_class category class domain semantic_field semantic_domain".split(),
    *"field type note source page reference swadesh concepticon concepticon_id cogid".split(),
    *"definition description context orthography spelling 词性 詞性".split(),
)
# Metadata under these names never resembles the forms, so a column that does is a site.
CATEGORY_NAMES = ("pos", "category", "class", "domain", "field", "type", "page")
# A column with one of these names holds either glosses or the forms of a language.
LANGUAGE_NAMES = (
    *"english chinese mandarin french français spanish español portuguese português german".split(),
    *"deutsch dutch italian russian arabic persian turkish hindi urdu nepali bengali thai".split(),
    *"lao burmese khmer vietnamese indonesian malay tagalog japanese korean tibetan".split(),
    *"swahili hausa amharic tok_pisin bislama latin 中文 汉语 漢語 普通话 英文".split(),
    *"bahasa_indonesia indonesia bahasa_melayu castellano hochdeutsch standarddeutsch".split(),
    *"inglés englisch anglais inggris nederlands italiano".split(),
)

_ANNOTATION_SUFFIX = re.compile(
    r"[\W_]+(notes?|comments?|remarks?|sources?|pages?|set|cog\w*|orth\w*|spelling|loan)\W*$",
    re.IGNORECASE,
)


def has_name(table: TextTable, column: int, *name_lists: Iterable[str]) -> bool:
    """Return whether the header of `column` is in one of `name_lists`."""
    return is_name(table.header[column], *name_lists)


def is_name(text: str, *name_lists: Iterable[str]) -> bool:
    """Return whether `text` is in one of `name_lists`, ignoring case and punctuation."""
    key = normalize_column_name(text)
    return any(key in _get_keys(tuple(names)) for names in name_lists)


@cache
def _get_keys(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(normalize_column_name, names))


def has_gloss_name(table: TextTable, column: int) -> bool:
    """Return whether `column` has a name such as "Meaning" or "Chinese gloss"."""
    return has_name(table, column, CONCEPT_NAMES) or bool(
        re.search(r"(?<![a-z])(gloss|meaning|translation)(?![a-z])", table.header[column].lower())
    )


def has_comment_name(table: TextTable, column: int) -> bool:
    """Return whether `column` has a name such as "Remarks" or "Field notes"."""
    name = table.header[column].lower()
    return name in COMMENT_NAMES or bool(re.fullmatch(r"\w+[ _.-](notes|comments|remarks)", name))


def find_annotation_columns(table: TextTable) -> list[int]:
    """Return the columns that annotate another one, as "Arlo notes" does for "Arlo"."""
    matches = enumerate(map(_ANNOTATION_SUFFIX.search, table.header))
    return [
        column
        for column, match in matches
        if match and match.start() and match.string[: match.start()] in table.header
    ]


def resolve_columns(table: TextTable, reference: str, parameter: str) -> list[int]:
    """Return the columns with the name `reference`, or else the column with that number."""
    name = normalize_label(reference.strip())
    keys = list(map(normalize_column_name, table.header))
    numbers = list(map(str, table.column_numbers))
    for values, value in (
        (table.header, name),
        (keys, normalize_column_name(name)),
        (numbers, name),
    ):
        if columns := [column for column, other in enumerate(values) if other == value]:
            return columns
    raise DialectError(
        f'`{parameter}`: {table.path} has no column "{reference}".'
        f"{format_suggestion(name, table.header)} "
        f"The columns are: {format_list(list(filter(None, table.header)), 20)}."
    )
