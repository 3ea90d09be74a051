"""Detection of tables with one form per row, and of the roles of their columns."""

from collections.abc import Iterable, Mapping
from itertools import combinations

import numpy as np

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.geography.site_table import LATITUDE_COLUMNS, LONGITUDE_COLUMNS
from cldfdialect.io.readers.layout.model import (
    AmbiguousLayoutError,
    ColumnRole,
    Reading,
    TableLayout,
)
from cldfdialect.io.readers.layout.names import (
    CONCEPT_NAMES,
    FORM_NAMES,
    SEGMENT_NAMES,
    SITE_NAMES,
    UNAMBIGUOUS_CONCEPT_NAMES,
    has_name,
)
from cldfdialect.io.readers.layout.sample import CellSample, has_ipa_symbol
from cldfdialect.io.readers.tables import TextTable
from cldfdialect.model.arrays import factorize_keys

NamedColumns = Mapping[ColumnRole, int]
"""The columns that the options `site_column`, `concept_column` and `form_column` name."""

_MAX_NARROW_WIDTH, _MAX_WIDTH = 12, 30


def detect_long_layout(
    table: TextTable, named: NamedColumns, sample: CellSample
) -> TableLayout | None:
    """Return the layout if `named` or the header and the cells show that `table` is long."""
    is_required = "form" in named or {"site", "concept"} <= named.keys()
    columns = dict(named)
    name_lists: dict[ColumnRole, Iterable[str]] = {
        "site": SITE_NAMES,
        "concept": CONCEPT_NAMES,
        "form": (*FORM_NAMES, *SEGMENT_NAMES),
    }
    if not is_required and not all(
        role in named or table.has_column(*names) for role, names in name_lists.items()
    ):
        return None
    for role, names in name_lists.items():
        column = named.get(role, _find_informative_column(table, names, columns.values(), role))
        if column is None and is_required:
            raise DialectError(
                f"{table.path}: cannot tell which column holds the {role}s. Set `{role}_column` "
                f"to one of: {format_list(list(filter(None, table.header)), 20)}."
            )
        if column is None:
            return None
        columns[role] = column
    if not (is_required or _has_long_shape(table, columns["site"], columns["concept"])):
        return None
    if not table.rows:
        raise DialectError(f"{table.path} has a header but no forms.")
    roles = _assign_roles(table, columns, uses_segments="form" not in named)
    layout = TableLayout(table, "long", roles)
    if "form" not in named and "segments" not in roles:
        _reject_competing_form_column(layout, sample)
    return layout


def _find_informative_column(
    table: TextTable, names: Iterable[str], used: Iterable[int], role: ColumnRole
) -> int | None:
    """Return the first unused column in `names` that varies (sites) or is filled, or else the
    first unused one.
    """
    first, used = None, set(used)
    for name in names:
        if (column := table.find_column(name)) is not None and column not in used:
            values = table.encode_column(column).values
            if len(values) > 1 if role == "site" else any(values):
                return column
            first = column if first is None else first
    return first


def _has_long_shape(table: TextTable, site: int, concept: int) -> bool:
    """Column names alone are not sufficient: the items of a wide table can have the same names."""
    if len(table.encode_column(site).values) < len(table.rows):
        return True
    return len(table.header) <= _MAX_NARROW_WIDTH and (
        table.has_column(*UNAMBIGUOUS_CONCEPT_NAMES) or len(table.encode_column(concept).values) < 2
    )


def _assign_roles(table: TextTable, columns: NamedColumns, uses_segments: bool) -> list[ColumnRole]:
    roles = {column: role for role, column in columns.items()}
    if has_name(table, columns["form"], SEGMENT_NAMES):
        roles[columns["form"]] = "segments"
    optional_names: dict[ColumnRole, Iterable[str]] = {
        "segments": SEGMENT_NAMES if uses_segments and "segments" not in roles.values() else (),
        "value": ["value"],
        "cognates": ("cogids", "cogid", "cognateset_id"),
    }
    for role, names in optional_names.items():
        column = _find_informative_column(table, names, roles, role)
        if column is not None and any(table.encode_column(column).values):
            roles[column] = role
    first_rows, site_indices = factorize_keys(table.get_labels(columns["site"], "site").codes)

    def classify_column(column: int) -> ColumnRole:
        cells = table.encode_column(column)
        if not (table.header[column] and any(cells.values)):
            return "ignored"
        if has_name(table, column, LATITUDE_COLUMNS, LONGITUDE_COLUMNS):
            return "site metadata"
        is_constant = (cells.codes == cells.codes[first_rows][site_indices]).all()
        is_standard = has_name(table, column, ("id", "alignment", "cogid"))
        return "site metadata" if is_constant and not is_standard else "form metadata"

    return [roles.get(column) or classify_column(column) for column in range(len(table.header))]


def _reject_competing_form_column(layout: TableLayout, sample: CellSample) -> None:
    """Raise an error if the form column has no IPA symbols, but an unused column does."""
    table, form = layout.table, layout.roles.index("form")
    if sample.get_share(has_ipa_symbol, form) > 0.05 or has_name(table, form, ["ipa"]):
        return
    for column in layout.get_columns("form metadata"):
        is_filled = 2 * sample.get_cells(column).count("") < len(sample.rows)
        if is_filled and sample.get_share(has_ipa_symbol, column) > 0.3:
            raise AmbiguousLayoutError(
                f"{table.path}: two columns could hold the forms.",
                [
                    Reading(
                        f'forms such as "{max(sample.get_cells(index))[:30]}"',
                        {"form_column": table.get_column_reference(index)},
                    )
                    for index in (column, form)
                ],
            )


def reject_unnamed_long_table(table: TextTable, sample: CellSample) -> None:
    """Raise an error with the column options if two columns cross like sites and concepts."""
    row_count, width = len(table.rows), len(table.header)
    if not 3 <= width <= _MAX_WIDTH or row_count < 4:
        return
    cells = [table.encode_column(column) for column in range(width)]
    has_index = len(cells[0].values) == row_count
    if has_index and (has_name(table, 0, SITE_NAMES, CONCEPT_NAMES) or not sample.is_numeric(0)):
        return
    keys = [
        column
        for column in range(width)
        if 1 < len(cells[column].values) <= 0.7 * row_count
        and "" not in cells[column].values
        and sample.get_share(has_ipa_symbol, column) < 0.3
    ]
    if int(has_index) not in keys:
        return

    def count_pairs(a: int, b: int) -> int:
        return len(np.unique(cells[a].codes.astype(np.int64) * row_count + cells[b].codes))

    def is_crossed(a: int, b: int) -> bool:
        sizes, pair_count = (len(cells[a].values), len(cells[b].values)), count_pairs(a, b)
        return pair_count >= max(
            (0.9 if has_index else 0.6) * row_count,
            (0.7 if has_index else 0.3) * sizes[0] * sizes[1],
            1.3 * max(sizes),
            6 if has_index else 4,
        )

    pair = next((pair for pair in combinations(keys, 2) if is_crossed(*pair)), None)
    others = [column for column in range(has_index, width) if column not in (pair or ())]
    if pair is None or not others:
        return
    form = max(
        others,
        key=lambda column: (
            has_name(table, column, FORM_NAMES, SEGMENT_NAMES),
            sample.get_share(has_ipa_symbol, column),
            not sample.is_numeric(column),
            len(cells[column].values),
        ),
    )
    # Forms recur within a concept, and not within a site.
    site, concept = sorted(
        pair,
        key=lambda column: (
            has_name(table, column, CONCEPT_NAMES) - has_name(table, column, SITE_NAMES),
            -round(sample.get_share(lambda cell: cell[0].isupper() and not cell.isupper(), column)),
            -count_pairs(column, form),
        ),
    )
    # If `site` names speakers, a column that groups them can name the sites.
    site_count = len(cells[site].values)
    groupings = [
        column
        for column in keys
        if column != form
        and 2 < len(cells[column].values) < site_count
        and count_pairs(site, column) == site_count
    ]
    readings = [
        Reading(
            f"one form a row, with the sites {format_list(cells[column].values, 3)} and the "
            f"concepts {format_list(cells[concept].values, 3)}",
            {
                "site_column": table.get_column_reference(column),
                "concept_column": table.get_column_reference(concept),
                "form_column": table.get_column_reference(form),
            },
        )
        for column in (site, *groupings[:2])
    ]
    if has_index:
        readings.append(Reading("one site a row", {"site_column": table.get_column_reference(0)}))
    raise AmbiguousLayoutError(
        f"{table.path} seems to have one form a row, but its column names are not known.", readings
    )
