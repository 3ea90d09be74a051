"""Reader for site tables: an ID, coordinates and optional additional columns."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.geography.records import (
    Position,
    SiteRecord,
    build_sites_from_records,
    validate_position,
)
from cldfdialect.io.readers.tables import (
    MISSING_NUMBER_MARKERS,
    TextTable,
    normalize_label,
    parse_number,
    read_table,
)
from cldfdialect.io.readers.tables.layout import SITE_COLUMNS
from cldfdialect.model.sites import Sites

LATITUDE_COLUMNS = (
    *"latitude lat latitud latitudine breitengrad breite lintang 纬度 緯度".split(),
)
LONGITUDE_COLUMNS = (
    *"longitude long lon lng longitud longitudine längengrad länge bujur 经度 經度".split(),
)

_DECIMAL = r"(\d+(?:[.,]\d+)?)"
_DEGREES = re.compile(
    rf"""([NSEW-]?) {_DECIMAL}
    (?: [°º] (?: {_DECIMAL} ['′’] (?: {_DECIMAL} (?:["″”]|'')? )? )? )?
    ([NSEW]?)""",
    re.VERBOSE,
)


def read_site_table(path: Path, encoding: str | None = None) -> Sites:
    table = read_table(path, encoding)
    if not table.rows:
        raise DialectError(f"{path} lists no sites.")
    site_column_index = find_site_id_column(table)
    return build_sites_from_rows(
        table, site_column_index, range(len(table.header)), range(len(table.rows))
    )


def find_site_id_column(table: TextTable) -> int:
    """Return the index of the site column: ID, else an unnamed first column, else a conventional
    name, else the first.
    """
    if table.has_column("id"):
        # CLDF restricts IDs, so an imported dataset stores the original ID in Label.
        return cast(int, table.find_column("label", "id"))
    all_columns = range(len(table.header))
    coordinates = _find_coordinate_columns(table, all_columns) or ()
    first = next((column for column in all_columns if column not in coordinates), None)
    if first is None:
        raise DialectError(f"{table.path} has no column that names the sites. Add one.")
    names = (table.find_column(name) for name in (*SITE_COLUMNS, "name", "label"))
    named_columns = [column for column in names if column is not None]
    if first in named_columns or not table.header[first]:
        return first
    # A column such as Dialect or Language can also group the sites.
    return next(
        (index for index in named_columns if len(set(table.get_cells(index))) == len(table.rows)),
        first,
    )


def build_sites_from_rows(
    table: TextTable, site_column_index: int, columns: Iterable[int], rows: Sequence[int]
) -> Sites:
    """Build the sites of `rows` from `columns`, with IDs from the column `site_column_index`."""
    data_columns = [column for column in columns if column != site_column_index]
    coordinates = _find_coordinate_columns(table, data_columns)
    name = table.find_column("name")
    name = name if name in data_columns else None
    extra_columns = {
        title: cast(int, table.find_column(title))  # raises for a duplicate name
        for column in data_columns
        if (title := table.header[column]) and column not in (name, *(coordinates or ()))
    }
    ids = table.get_labels(site_column_index, "site")
    return build_sites_from_records(
        SiteRecord(
            ids[row],
            table.format_location(row),
            "" if name is None else normalize_label(table.rows[row][name]),
            coordinates and _parse_position(table, row, *coordinates),
            {
                title: normalize_label(table.rows[row][column])
                for title, column in extra_columns.items()
            },
        )
        for row in rows
    )


def _find_coordinate_columns(table: TextTable, candidates: Iterable[int]) -> tuple[int, int] | None:
    for names in ((LONGITUDE_COLUMNS, LATITUDE_COLUMNS), (("x",), ("y",))):
        longitude, latitude = (table.find_column(*spellings) for spellings in names)
        if (
            longitude is not None
            and latitude is not None
            and {longitude, latitude} <= set(candidates)
        ):
            return longitude, latitude
    if {table.find_column(*LATITUDE_COLUMNS), table.find_column("longitude")} & set(candidates):
        raise DialectError(f"{table.path} has only one of the columns Latitude and Longitude.")
    return None


def _parse_position(table: TextTable, row: int, longitude: int, latitude: int) -> Position | None:
    east, north = (
        _parse_degrees(table, row, *axis) for axis in ((longitude, "EW"), (latitude, "NS"))
    )
    if east is None and north is None:
        return None
    if east is None or north is None:
        raise DialectError(
            f"{table.format_location(row)}: one coordinate is missing. Specify both or neither."
        )
    return validate_position(east, north, table.format_location(row))


def _parse_degrees(table: TextTable, row: int, column: int, hemispheres: str) -> float | None:
    """Parse a cell as decimal degrees, or as degrees, minutes and seconds such as 52°13′N."""
    cell = table.rows[row][column]
    if cell.lower() in MISSING_NUMBER_MARKERS:
        return None
    if (number := parse_number(cell)) is not None:
        return number
    if match := _DEGREES.fullmatch(re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", cell.upper())):
        prefix, *parts, suffix = match.groups()
        degrees, minutes, seconds = (parse_number(part or "0") or 0 for part in parts)
        if prefix + suffix in ("", "-", *hemispheres) and max(minutes, seconds) < 60:
            sign = -1 if prefix + suffix in ("-", hemispheres[1]) else 1
            return sign * (degrees + minutes / 60 + seconds / 3600)
    raise DialectError(
        f'{table.format_location(row)}: "{cell}" is not a valid {table.header[column]}. '
        f"Use degrees, as in 52.217 or 52°13′{hemispheres[0]}."
    )
