"""The step that decides the layout of an atlas table."""

from collections.abc import Sequence
from typing import Literal

from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.layout import names
from cldfdialect.io.readers.layout.header import merge_header_rows
from cldfdialect.io.readers.layout.long import detect_long_layout, reject_unnamed_long_table
from cldfdialect.io.readers.layout.model import (
    AmbiguousLayoutError,
    ColumnRole,
    Reading,
    TableLayout,
)
from cldfdialect.io.readers.layout.names import has_name
from cldfdialect.io.readers.layout.sample import CellSample, compute_share
from cldfdialect.io.readers.layout.site_columns import build_site_column_layout
from cldfdialect.io.readers.layout.site_rows import build_site_row_layout, find_site_column
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.tables import TextTable

SiteAxis = Literal["rows", "columns"]

# With fewer rows, similarities are too noisy to contradict the header.
_MIN_RELIABLE_ROW_COUNT = 6
_MIN_SIMILARITY_MARGIN = 0.12


def drop_ignored_columns(table: TextTable, options: ReadOptions) -> TextTable:
    """Return `table` without the columns in `options.ignore_columns`."""
    references = options.ignore_columns
    if len(references) > 1 and table.has_column(",".join(references)):  # A name with commas.
        references = (",".join(references),)
    ignored = {
        column
        for reference in references
        for column in names.resolve_columns(table, reference, "ignore_columns")
    }
    if len(ignored) == len(table.header):
        raise DialectError(f"`ignore_columns` names every column of {table.path}.")
    return table.take_columns([n for n in range(len(table.header)) if n not in ignored])


def resolve_named_columns(table: TextTable, options: ReadOptions) -> dict[ColumnRole, int]:
    """Return the column for each of the options `site_column`, `concept_column`, `form_column`."""
    references: dict[ColumnRole, str | None] = {
        "site": options.site_column,
        "concept": options.concept_column,
        "form": options.form_column,
    }
    named = {
        role: names.resolve_columns(table, reference, f"{role}_column")[0]
        for role, reference in references.items()
        if reference is not None
    }
    if len(set(named.values())) < len(named):
        raise DialectError(
            "`site_column`, `concept_column` and `form_column` must name different columns."
        )
    return named


def detect_atlas_layout(table: TextTable, options: ReadOptions) -> TableLayout:
    """Return the layout of a table of forms, from `options`, its header and its cells.

    Raise `AmbiguousLayoutError` if two readings are plausible.
    """
    table, groups = merge_header_rows(table)
    group_by_number = dict(zip(table.column_numbers, groups or (), strict=False))
    table = drop_ignored_columns(table, options)
    groups = groups and [group_by_number[number] for number in table.column_numbers]
    named, sample = resolve_named_columns(table, options), CellSample(table)
    if not options.transpose and (layout := detect_long_layout(table, named, sample)):
        return layout
    if len(table.header) < 2 or not table.rows:
        row_kind, column_kind = ("item", "site") if options.transpose else ("site", "item")
        raise DialectError(
            f"{table.path} is not a readable table: it needs a header that names the "
            f"{column_kind}s, then a row for each {row_kind}, with tabs, commas or semicolons "
            "between the cells."
        )
    if options.transpose or named:
        axis = "rows" if "site" in named else "columns"
    else:
        reject_unnamed_long_table(table, sample)
        axis = _detect_site_axis(table, options, sample)
    if axis == "rows":
        return build_site_row_layout(table, named.get("site"), options, sample)
    return build_site_column_layout(table, named.get("concept"), groups, options, sample)


def _detect_site_axis(table: TextTable, options: ReadOptions, sample: CellSample) -> SiteAxis:
    label = next((n for n in range(len(table.header) - 1) if not sample.is_numeric(n)), 0)
    by_name = _infer_axis_from_names(table, label)
    if not options.is_transcribed:
        return by_name or "rows"
    by_cells = _infer_axis_from_forms(table, label, sample)
    by_case = _infer_axis_from_case(table.header[label + 1 :], sample.get_cells(label))
    is_reliable = len(table.rows) >= _MIN_RELIABLE_ROW_COUNT
    # Items are often numbered as w1, w2, ..., so such a header outweighs similarities.
    if compute_share(lambda cell: cell[-1].isdigit(), table.header[label + 1 :]) > 0.9 and (
        compute_share(lambda cell: cell[-1].isdigit() or len(cell) < 3, sample.get_cells(label))
        > 0.9
    ):
        return by_name or "rows"
    if by_name:
        if by_cells in (None, by_name) or by_case != by_cells or not is_reliable:
            return by_name
    elif by_cells == "columns":
        if by_case == "columns" or (is_reliable and by_case is None):
            return "columns"
        if not is_reliable:
            return "rows"
    elif "rows" in (by_cells, by_case) or min(len(table.rows), len(table.header) - label) < 3:
        return "rows"
    site = label if by_name == "columns" else find_site_column(table, options.merge, sample)
    # Without any evidence the rows are sites, unless they would be mere row numbers.
    is_numbered = site < label and is_reliable and sample.get_distinct_share(label) > 0.9
    if not (by_name or by_cells or by_case or is_numbered):
        return "rows"
    raise AmbiguousLayoutError(
        f"{table.path}: the sites could be its rows or its columns.",
        [
            Reading(
                f"sites in columns ({format_list(table.header[label + 1 :], 3)}) and "
                f"{format_count(len(table.rows), 'concept')}",
                {"concept_column": table.get_column_reference(label)},
            ),
            Reading(
                f"sites in rows ({format_list(table.get_cells(site), 3)})",
                {"site_column": table.get_column_reference(site)},
            ),
        ],
    )


def _infer_axis_from_names(table: TextTable, label: int) -> SiteAxis | None:
    """Return the axis that the names of the label columns indicate, if any."""
    if table.has_column(*names.UNAMBIGUOUS_SITE_NAMES) or has_name(table, 0, names.SITE_NAMES):
        return "rows"
    leading_names = (names.INDEX_NAMES, names.CONCEPT_METADATA_NAMES)
    for column in range(min(len(table.header), label + 4)):
        if names.has_gloss_name(table, column) or has_name(table, column, names.LANGUAGE_NAMES):
            is_item = column and has_name(table, column, ("word", "question", "feature"))
            return None if is_item and table.header[column].islower() else "columns"
        if not (column < label or has_name(table, column, *leading_names)):
            break
    return "rows" if has_name(table, label, names.SITE_NAMES) else None


def _infer_axis_from_case(header: Sequence[str], labels: Sequence[str]) -> SiteAxis | None:
    """Return the axis with capitalised names if the other has lower-case glosses."""

    def is_site_name(cell: str) -> bool:
        return cell[0].isupper() and not cell.isupper()

    def is_gloss(cell: str) -> bool:
        return cell[0].islower() and not cell[-1].isdigit()

    if min(compute_share(is_site_name, header), compute_share(is_gloss, labels)) > 0.7:
        return "columns"
    if min(compute_share(is_site_name, labels), compute_share(is_gloss, header)) > 0.7:
        return "rows"
    return None


def _infer_axis_from_forms(table: TextTable, label: int, sample: CellSample) -> SiteAxis | None:
    """Return the axis along which the forms resemble each other, if there is one."""
    annotations = names.find_annotation_columns(table)
    columns = [
        column
        for column in range(label + 1, len(table.header))[:60]
        if not (
            column in annotations
            or sample.is_numeric(column)
            or has_name(table, column, names.COMMENT_NAMES, names.CONCEPT_METADATA_NAMES)
        )
    ]
    if len(columns) < 2 or len(table.rows) < 2:
        return None
    in_row, in_column = sample.compute_axis_similarities(columns)
    if abs(in_row - in_column) < max(_MIN_SIMILARITY_MARGIN, min(in_row, in_column)):
        return None
    return "columns" if in_row > in_column else "rows"
