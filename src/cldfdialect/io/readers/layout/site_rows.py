"""The roles of the columns of a table with one site per row."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, takewhile

from cldfdialect.io.readers.geography.site_table import LATITUDE_COLUMNS, LONGITUDE_COLUMNS
from cldfdialect.io.readers.layout import names
from cldfdialect.io.readers.layout.model import ColumnRole, TableLayout
from cldfdialect.io.readers.layout.names import has_name
from cldfdialect.io.readers.layout.sample import (
    CellSample,
    compute_share,
    has_ipa_symbol,
    has_other_script,
    is_capitalized,
    is_code,
    is_non_ipa,
)
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.tables import TextTable, parse_number

_UNAMBIGUOUS_METADATA_NAMES = (
    *("region", "province", "glottocode", "fieldworker", "informant", "speaker"),
    *("provincia", "municipio", "landkreis", "provinsi", "kabupaten", "kecamatan"),
)
_SPEAKER_METADATA_NAMES = ("gender", "sex")  # In categorical data these can be features.
# Most of these are also plausible items.
SITE_METADATA_NAMES = (
    *_UNAMBIGUOUS_METADATA_NAMES,
    *_SPEAKER_METADATA_NAMES,
    *"group subgroup dialect_group area district county country state family branch".split(),
    *"age date year code abbreviation source transcriber".split(),
)


def build_site_row_layout(
    table: TextTable, site: int | None, options: ReadOptions, sample: CellSample
) -> TableLayout:
    """Return the layout of `table`. `site` is the column that the user named, if any."""
    if site is None:
        site = find_site_column(table, options.merge, sample)
    first_row = table.rows[0]
    if len(table.rows) > 1 and not first_row[site] and compute_share(is_non_ipa, first_row) > 0.8:
        numbers = (*table.header_row_numbers, table.row_numbers[0])
        note = f"{table.path.name}: row {numbers[-1]} is a second header, and is skipped."
        table = replace(table, header_row_numbers=numbers, notes=(*table.notes, note))
        table = table.take_rows(range(1, len(table.rows)))
        sample = CellSample(table)
    roles: list[ColumnRole] = ["form"] * len(table.header)
    for column in _find_site_metadata(table, site, options, sample):
        roles[column] = "site metadata"
    roles[site] = "site"
    items = [column for column, role in enumerate(roles) if role == "form"]
    if options.is_transcribed:
        # Numbers among transcriptions are cognate sets, tone classes or page numbers.
        numeric = list(filter(sample.is_numeric, items)) if not options.xsampa else []
        annotations = names.find_annotation_columns(table)
        for column in {*annotations, *(numeric if numeric != items else ())}.intersection(items):
            roles[column] = "ignored"
    return TableLayout(table, "sites in rows", roles)


def find_site_column(table: TextTable, merge: str | None, sample: CellSample) -> int:
    """Return the index of the site label column.

    It is 0, unless another column has a site column name, or the first only numbers or groups
    the rows and a column of distinct names follows.
    """
    first_cells = table.get_cells(0)
    is_numbered = all(map(str.isdigit, first_cells))
    is_repeated = len(set(first_cells)) < len(first_cells)
    if table.header[0]:
        is_label = has_name(table, 0, names.SITE_NAMES)
        is_counter = is_numbered and _is_index_column(table) and not has_name(table, 0, ["id"])
    else:
        is_label, is_counter = not (is_numbered or is_repeated), is_numbered
    merged = table.find_column(merge) if merge else None
    named = None if is_label else table.find_column(*names.UNAMBIGUOUS_SITE_NAMES)
    if named not in (None, merged):
        return named or 0
    if is_counter or (is_repeated and not has_name(table, 0, names.UNAMBIGUOUS_SITE_NAMES)):
        for column in range(1, min(4, len(table.header) - 1)):
            is_label = not table.header[column] or sample.get_share(is_non_ipa, column) > 0.9
            if not is_label and not (
                has_name(table, column, names.SITE_NAMES, ["name"])
                and sample.get_share(has_ipa_symbol, column) < 0.1
            ):
                break
            cells = table.get_cells(column)
            is_unique = len({*cells, ""}) > len(cells)
            if is_unique and column != merged and not sample.is_numeric(column):
                return column
    return 0


def _is_index_column(table: TextTable) -> bool:
    # R names the index column X when it reads its own output.
    return has_name(table, 0, names.INDEX_NAMES, ("", "x"))


def _find_site_metadata(
    table: TextTable, site: int, options: ReadOptions, sample: CellSample
) -> list[int]:
    columns = [*_find_coordinate_columns(table)]
    columns += [n for n in range(len(table.header)) if names.has_comment_name(table, n)]
    if options.merge and (merged := table.find_column(options.merge)) is not None:
        columns.append(merged)
    first_cells = sample.get_cells(0)
    if (_is_index_column(table) and (table.header[0] != "x" or all(map(is_code, first_cells)))) or (
        site == 1 and not has_name(table, 1, names.UNAMBIGUOUS_SITE_NAMES)
    ):
        columns.append(0)
    excluded = {site, *columns}
    remaining = [column for column in range(len(table.header)) if column not in excluded]
    if options.has_ipa and remaining and sample.has_remarks(remaining[-1], remaining[:-1]):
        columns.append(remaining.pop())
    return _exclude_label_column(
        [*columns, *_find_outer_metadata(table, remaining, options, sample)], site
    )


def _exclude_label_column(columns: Iterable[int | None], label: int) -> list[int]:
    """Return the distinct `columns` in order, without None and the `label` column."""
    return sorted({column for column in columns if column is not None and column != label})


def _find_coordinate_columns(table: TextTable) -> Iterable[int]:
    """Return the coordinate columns and, if they are in the first half, all preceding columns."""
    latitude, longitude = (
        table.find_column(*LATITUDE_COLUMNS),
        table.find_column(*LONGITUDE_COLUMNS),
    )
    if latitude is None or longitude is None:
        return ()
    cells = chain(table.get_cells(latitude), table.get_cells(longitude))
    if not any(parse_number(cell) is not None or "°" in cell for cell in cells):
        return ()  # Lat and long can also be items.
    last = max(latitude, longitude)
    return range(last + 1) if 2 * last < len(table.header) else (latitude, longitude)


def _find_outer_metadata(
    table: TextTable, columns: list[int], options: ReadOptions, sample: CellSample
) -> list[int]:
    """Return the leading and trailing `columns` whose names or cells identify them as metadata.

    IPA never starts with a capital or a digit, so a column of such cells is metadata (towns,
    ages) regardless of its name. This rule is skipped if at least 5% of the sampled forms also
    start that way.
    """
    known_names = (
        *_UNAMBIGUOUS_METADATA_NAMES,
        *(_SPEAKER_METADATA_NAMES if options.is_transcribed else ()),
    )

    def has_metadata_name(column: int) -> bool:
        name = table.header[column]
        if name.lower() in known_names:
            return True
        if not (
            options.is_transcribed
            and has_name(table, column, SITE_METADATA_NAMES, names.SITE_NAMES)
        ):
            return False
        # The header of an item would be in the same case as the others.
        return (
            name[0].isupper()
            and compute_share(is_capitalized, table.header[1:]) <= 0.5
            and not sample.get_share(has_ipa_symbol, column)
        )

    def is_name_or_number(cell: str) -> bool:
        return bool(is_capitalized(cell) or has_other_script(cell)) and cell != "NA"

    def is_filled(cell: str) -> bool:
        return cell not in ("", "NA")

    def has_no_ipa(column: int) -> bool:
        if has_metadata_name(column):
            return True
        if not all(map(is_name_or_number, filter(is_filled, sample.get_cells(column)))):
            return False
        cells = list(filter(is_filled, table.get_cells(column)))
        return bool(cells) and all(map(is_name_or_number, cells))

    def take_outer_columns(is_metadata: Callable[[int], bool]) -> list[int]:
        return [*takewhile(is_metadata, columns), *takewhile(is_metadata, reversed(columns))]

    if options.has_ipa and (metadata_columns := take_outer_columns(has_no_ipa)):
        items = set(columns).difference(metadata_columns)
        forms = [row[n] for row in sample.rows for n in items if row[n]]
        if 20 * sum(map(is_name_or_number, forms)) < len(forms):
            return metadata_columns
    return take_outer_columns(has_metadata_name)
