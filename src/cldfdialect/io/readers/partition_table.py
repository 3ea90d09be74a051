"""Identification of the site and group columns in a table of groups."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.area_method import is_method_cell, parse_method_cell
from cldfdialect.io.readers.geography.site_table import LATITUDE_COLUMNS, LONGITUDE_COLUMNS
from cldfdialect.io.readers.selection import SiteMatcher, normalize_key
from cldfdialect.model.area_method import METHOD_COLUMN, AreaMethod
from cldfdialect.model.sites import Sites

_SITE_COLUMNS, _GROUP_COLUMNS = ("site", "id"), ("area", "group")
_CLUSTER_COLUMNS = {"site", "area", "outlier"}


class PartitionTable(NamedTuple):
    memberships: list[tuple[str, str]]
    """The site name and the group label in each row."""
    area_method: AreaMethod | None
    """The method, if the table is the output of `cluster`."""


def parse_partition_table(
    sites: Sites, rows: list[list[str]], location: str, parameter: str
) -> PartitionTable:
    """Return the groups in `rows`, whose header is optional. Errors start with `location`."""
    if not rows or len(rows[0]) < 2:
        raise DialectError(f"{location} must have two columns: site and group.")
    matcher, header = SiteMatcher(sites), list(map(normalize_key, rows[0]))
    site_column, group_column = (
        next((header.index(name) for name in names if name in header), None)
        for names in (_SITE_COLUMNS, _GROUP_COLUMNS)
    )
    if site_column is not None and not matcher.find_candidates(rows[0][site_column]):
        has_header = True
    elif group_column == 0 and not matcher.find_candidates(rows[0][0]):
        site_column, has_header = 1, True
    else:
        site_column = 0
        is_label = any(row[1] == rows[0][1] for row in rows[1:])
        has_header = not (matcher.find_candidates(rows[0][0]) or is_label)
    body = rows[int(has_header) :]
    if group_column is None or not has_header:
        titles = rows[0] if has_header else [f"column {n + 1}" for n in range(len(header))]
        group_column = _find_group_column(titles, body, site_column, location, parameter)
        _check_labels_are_not_sites(matcher, body, site_column, group_column, location)
    return PartitionTable(
        [(row[site_column], row[group_column]) for row in body],
        _read_method(header, body, location) if has_header else None,
    )


def _find_group_column(
    titles: Sequence[str], body: list[list[str]], site_column: int, location: str, parameter: str
) -> int:
    """Return the only column that can hold groups: not coordinates, not one value for each site."""
    values = {
        column: [row[column] for row in body if row[column]]
        for column, title in enumerate(titles)
        if column != site_column
        and normalize_key(title) not in (*LATITUDE_COLUMNS, *LONGITUDE_COLUMNS)
    }
    if not values:
        raise DialectError(f"{location} has coordinates but no groups. Add a column Group.")
    candidates = list(values)
    if len(candidates) > 1:
        candidates = [
            column
            for column, cells in values.items()
            if 1 < len(set(cells)) < len(body) and not all(map(_is_decimal_fraction, cells))
        ] or candidates
    if len(candidates) > 1:
        names = [titles[column] for column in candidates]
        raise DialectError(
            f"{location} has several columns that could be the groups: {format_list(names)}. "
            f"Name one of them Group, or pass the table as `sites` with `{parameter}={names[0]!r}`."
        )
    return candidates[0]


def _is_decimal_fraction(cell: str) -> bool:
    whole, _, fraction = cell.removeprefix("-").replace(",", ".").partition(".")
    return whole.isdecimal() and fraction.isdecimal()


def _check_labels_are_not_sites(
    matcher: SiteMatcher, body: list[list[str]], site_column: int, group_column: int, location: str
) -> None:
    labels = [row[group_column] for row in body if row[group_column]]
    are_sites = all(map(matcher.find_candidates, labels)) and len(set(labels)) == len(labels) > 1
    if are_sites and set(labels).isdisjoint(row[site_column] for row in body):
        raise DialectError(
            f"{location} has sites in both columns. Expected one row per site: site, group."
        )


def _read_method(header: list[str], body: list[list[str]], location: str) -> AreaMethod | None:
    if (title := normalize_key(METHOD_COLUMN)) in header:
        cells = set(filter(is_method_cell, (row[header.index(title)] for row in body)))
        if len(cells) > 1:
            raise DialectError(f"{location} mixes several results in the column {METHOD_COLUMN}.")
        try:
            if cells:
                return parse_method_cell(cells.pop())
        except ValueError as error:
            raise DialectError(
                f"{location} has a damaged column {METHOD_COLUMN} ({error}). Write it again."
            ) from error
    return AreaMethod() if _CLUSTER_COLUMNS.issubset(header) else None


def is_pandas_object(value: object) -> bool:
    """Return whether `value` is a DataFrame or a Series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def convert_pandas_to_rows(table: Any, parameter: str) -> list[list[str]]:
    """Return the header and the rows of a DataFrame or Series. The index may hold the sites."""
    import pandas

    if isinstance(table, pandas.Series):
        if isinstance(table.index, pandas.RangeIndex) and table.index.start == 0:
            raise DialectError(
                f"`{parameter}` is a Series without sites. Index it by site, or pass the DataFrame."
            )
        table = table.to_frame("Group").rename_axis("Site")
    has_site_column = any(normalize_key(str(title)) in _SITE_COLUMNS for title in table.columns)
    is_row_number = table.index.name is None and table.index.dtype.kind == "i"
    if not has_site_column and (not is_row_number or table.shape[1] == 1):
        table = table.rename_axis("Site").reset_index()
    # `convert_dtypes` restores the integers that a missing value has turned into floats.
    cells = table.convert_dtypes().astype("string").fillna("")
    return [list(map(str, table.columns)), *cells.to_numpy().tolist()]
