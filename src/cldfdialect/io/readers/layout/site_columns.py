"""The roles of the columns and rows of a table with one site per column."""

import re
from collections.abc import Sequence
from statistics import median

from cldfdialect.io.readers.geography.site_table import LATITUDE_COLUMNS, LONGITUDE_COLUMNS
from cldfdialect.io.readers.layout import names
from cldfdialect.io.readers.layout.model import (
    AmbiguousLayoutError,
    ColumnRole,
    Reading,
    TableLayout,
)
from cldfdialect.io.readers.layout.names import has_gloss_name, has_name
from cldfdialect.io.readers.layout.sample import (
    CellSample,
    compute_share,
    has_ipa_symbol,
    has_other_script,
    is_code,
    is_non_ipa,
    take_evenly,
)
from cldfdialect.io.readers.layout.site_rows import SITE_METADATA_NAMES
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.segmentation.notation import has_letter
from cldfdialect.io.readers.tables import TextTable, normalize_label

_MIN_RESEMBLANCE = 0.2
_MAX_LEADING_COLUMN_COUNT = 6
_MAX_METADATA_ROW_COUNT = 12


def build_site_column_layout(
    table: TextTable,
    concept: int | None,
    groups: Sequence[str] | None,
    options: ReadOptions,
    sample: CellSample,
) -> TableLayout:
    """Return the layout of `table`. `concept` is the column that the user named, if any."""
    metadata = _ColumnClassifier(table, concept, options, sample).find_metadata()
    if concept is None:
        concept = _choose_concept_column(table, metadata, sample)
    roles: list[ColumnRole] = ["form"] * len(table.header)
    for column in metadata:
        roles[column] = "concept metadata"
    roles[concept] = "concept"
    sites = [column for column, role in enumerate(roles) if role == "form"]
    labels = [concept, *(column for column in metadata if column < concept)]

    metadata_rows: dict[int, tuple[str, Sequence[str]]] = {}
    if groups:
        metadata_rows[table.header_row_numbers[0]] = "Group", groups
    data_rows: list[int] = []
    is_numbered = concept > 0 and sample.is_numeric(0)
    for index, row in enumerate(table.rows):
        label = next(filter(None, (row[column] for column in labels)), "")
        cells, number = [row[column] for column in sites], table.row_numbers[index]
        is_outer = min(index, len(table.rows) - 1 - index) < _MAX_METADATA_ROW_COUNT
        if not any(cells) and not (row[concept] and (row[0] or not is_numbered)):
            continue  # A section heading.
        if is_outer and _is_site_metadata_row(label, cells, not data_rows, options):
            metadata_rows[number] = normalize_label(label) or f"Row {number}", row
        else:
            data_rows.append(index)
    return TableLayout(table.take_rows(data_rows), "sites in columns", roles, metadata_rows)


def _has_non_orthographic_symbol(cell: str) -> bool:
    """Return whether `cell` has an IPA symbol that French or Danish glosses do not use."""
    return bool(has_ipa_symbol(re.sub("[æøœ]", "", cell)))


def _is_site_metadata_row(
    label: str, cells: Sequence[str], is_leading: bool, options: ReadOptions
) -> bool:
    if names.is_name(label, ("latitude", "longitude", "glottocode", "iso", "iso_code")):
        return True
    known_names = (LATITUDE_COLUMNS, LONGITUDE_COLUMNS, SITE_METADATA_NAMES, names.SITE_NAMES)
    if not (names.is_name(label, *known_names) if label else is_leading):
        return False
    return (options.has_ipa or not label) and compute_share(is_non_ipa, cells) > 0.8


def _choose_concept_column(table: TextTable, metadata: Sequence[int], sample: CellSample) -> int:
    """Return the column of `metadata` that best labels the rows: a gloss rather than a number."""

    def rank_column(column: int) -> tuple[bool, ...]:
        cells = sample.get_cells(column)
        is_complete = (
            3 * cells.count("") <= 2 * len(cells) and sample.get_distinct_share(column) > 0.6
        )
        is_note = has_name(table, column, names.COMMENT_NAMES, names.CONCEPT_METADATA_NAMES)
        if is_note or not is_complete:
            return (column == 0,)
        is_text = not (sample.is_numeric(column) or has_name(table, column, names.INDEX_NAMES))
        return (
            True,
            column == 0 and has_name(table, 0, names.UNAMBIGUOUS_CONCEPT_NAMES) and is_text,
            is_text,
            has_gloss_name(table, column),
        )

    return max(metadata, key=rank_column)


class _ColumnClassifier:
    """Separates the columns that describe the concepts from the columns of the sites."""

    def __init__(
        self, table: TextTable, concept: int | None, options: ReadOptions, sample: CellSample
    ) -> None:
        self._table, self._concept, self._options, self._sample = table, concept, options, sample
        self._annotations = names.find_annotation_columns(table)

    def find_metadata(self) -> list[int]:
        """Return the columns that are not sites, in order."""
        table, sample, concept = self._table, self._sample, self._concept
        columns = range(len(table.header))
        metadata = {0 if concept is None else concept, *self._annotations}
        metadata.update(filter(self._has_metadata_name, columns))
        if concept and (not table.header[0] or sample.is_numeric(0)):
            metadata.add(0)
        if self._options.is_transcribed:
            numeric = set(filter(sample.is_numeric, columns))
            if set(columns) - numeric - metadata:
                metadata |= numeric
        if concept is not None and self._options.ignore_columns:
            return sorted(metadata)
        remaining = [column for column in columns if column not in metadata]
        if sample.get_median_share(has_other_script, remaining[len(remaining) // 2 :]) < 0.2:
            metadata.update(n for n in remaining if sample.get_share(has_other_script, n) > 0.8)
            remaining = [column for column in remaining if column not in metadata]
        metadata.update(self._find_leading_descriptions(remaining))
        remaining = [column for column in remaining if column not in metadata]
        for end in (0, -1):
            while len(remaining) > 1 and self._is_outer_metadata(remaining, end, metadata):
                metadata.add(remaining.pop(end))
        return sorted(metadata)

    def _find_leading_descriptions(self, remaining: Sequence[int]) -> list[int]:
        """Return the columns up to a leading one with few values, such as parts of speech."""
        sample = self._sample
        if not self._options.is_transcribed:
            return []
        columns = []
        for column in range(min(_MAX_LEADING_COLUMN_COUNT, remaining[-1] if remaining else 0)):
            if sample.get_share(has_ipa_symbol, column) > 0.1:
                break
            others = take_evenly([other for other in remaining if other > column], 5)
            cell_count = len(list(filter(has_letter, sample.get_cells(column))))
            is_category = (
                self._table.header.count(self._table.header[column]) == 1
                and not sample.is_numeric(column)
                and cell_count >= max(8, 0.8 * len(sample.rows))
                and 2 * sample.get_distinct_share(column)
                <= median(map(sample.get_distinct_share, others))
            )
            if is_category and column not in self._annotations:
                columns = list(range(column + 1))
        return columns

    def _has_metadata_name(self, column: int) -> bool:
        table = self._table
        if has_name(table, column, names.LANGUAGE_NAMES):
            return False
        if has_name(table, column, names.UNAMBIGUOUS_CONCEPT_NAMES, names.COMMENT_NAMES, ["id"]):
            return True
        if names.has_comment_name(table, column):
            return True
        if has_name(table, column, names.CATEGORY_NAMES) and self._options.is_transcribed:
            columns = range(1, len(table.header))
            if self._sample.compute_resemblance(column, columns) >= 2 * _MIN_RESEMBLANCE:
                return False
        # Names such as "No" and "Eng" can also be abbreviations of sites.
        return (
            has_gloss_name(table, column)
            or has_name(table, column, names.INDEX_NAMES, names.CONCEPT_METADATA_NAMES)
        ) and self._sample.get_share(has_ipa_symbol, column) < 0.3

    def _is_outer_metadata(self, remaining: Sequence[int], end: int, metadata: set[int]) -> bool:
        """Return whether `remaining[end]` holds glosses or categories rather than forms."""
        table, sample, column = self._table, self._sample, remaining[end]
        others = [other for other in remaining if other != column]
        is_language = has_name(table, column, names.LANGUAGE_NAMES)
        lacks_label = (
            end == 0
            and self._concept is None
            and all(
                sample.is_numeric(n) or sample.get_distinct_share(n) < 0.5
                for n in metadata
                if n < column
            )
        )
        if not self._options.is_transcribed:
            is_text = self._options.data == "numbers" and sample.get_share(is_code, column) < 0.5
            return end == 0 and (is_text or (is_language and lacks_label))
        cell_count = len(list(filter(has_letter, sample.get_cells(column))))
        if not cell_count or sample.get_share(_has_non_orthographic_symbol, column) > 0.1:
            return False
        if is_language and lacks_label:
            return True
        if cell_count >= 8 and 2 * sample.get_distinct_share(column) <= min(
            map(sample.get_distinct_share, take_evenly(others, 5))
        ):
            return True
        is_spelled = sample.get_median_share(has_ipa_symbol, others) >= 0.4
        typical = median(sample.compute_resemblance(n, others) for n in take_evenly(others, 3))
        resemblance = sample.compute_resemblance(column, others)
        is_unrelated = typical >= _MIN_RESEMBLANCE and resemblance < 0.3 * typical
        if sample.has_remarks(column, others) and resemblance < _MIN_RESEMBLANCE:
            return True
        if is_language:
            language_share = compute_share(
                lambda name: names.is_name(name, names.LANGUAGE_NAMES),
                (table.header[other] for other in others),
            )
            is_unsupported = is_unrelated or typical < _MIN_RESEMBLANCE
            return is_spelled or (is_unsupported and language_share < 0.5)
        if (is_spelled and is_unrelated and cell_count >= 8) or (
            lacks_label and (is_spelled or is_unrelated)
        ):
            return True
        # Glosses in a related language resemble the forms, though less than other forms do.
        may_be_gloss = is_spelled or is_unrelated or (lacks_label and resemblance < 0.7 * typical)
        may_be_remark = is_unrelated and sample.is_sparse_text(column, others)
        is_doubtful = may_be_gloss and cell_count >= 8 if end == 0 else may_be_remark
        if is_doubtful and self._concept is None:
            concept = _choose_concept_column(table, sorted(metadata), sample)
            examples = ", ".join(list(filter(None, sample.get_cells(column)))[:3])
            reference = table.get_column_reference(column)
            ignored = ",".join([*self._options.ignore_columns, reference])
            raise AmbiguousLayoutError(
                f"{table.path}: {table.format_column_name(column)} ({examples[:60]}) differs from "
                "the other columns of forms.",
                [
                    Reading("the glosses", {"concept_column": reference})
                    if lacks_label
                    else Reading(
                        "glosses, spellings or notes, which are not analysed",
                        {"ignore_columns": ignored},
                    ),
                    Reading("a site", {"concept_column": table.get_column_reference(concept)}),
                ],
            )
        return False
