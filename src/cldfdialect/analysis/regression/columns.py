"""Columns of the site table as numeric or categorical variables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfdialect._utils.options import Selection
from cldfdialect.analysis.confounds.columns import MISSING_VALUES
from cldfdialect.analysis.regression.model import GEOGRAPHY
from cldfdialect.analysis.regression.options import PredictorOptions
from cldfdialect.exceptions import DialectError, format_list, format_suggestion
from cldfdialect.io.readers.selection import normalize_key
from cldfdialect.io.readers.tables import parse_number
from cldfdialect.model.arrays import Floats
from cldfdialect.model.sites import Sites

MAX_NUMERIC_LEVEL_COUNT = 5
"""A column with text and more distinct numbers than this is taken for a mistyped numeric one."""


class Column(NamedTuple):
    name: str
    values: Floats
    """The numbers, or indices into `levels`. NaN marks a missing value."""
    levels: tuple[str, ...] = ()
    """The sorted categories; empty for a numeric column."""


def find_column(sites: Sites, name: str) -> str | None:
    """Return the column called `name`, ignoring case unless it matches exactly."""
    matches = (column for column in sites.columns if normalize_key(column) == normalize_key(name))
    return name if name in sites.columns else next(matches, None)


def describe_columns(sites: Sites, name: str) -> str:
    """Return the advice for the unknown column `name`."""
    if not sites.columns:
        return "The sites have no further columns. Add a table of them with `sites`."
    names = list(sites.columns)
    return f"The columns are: {format_list(names, 20)}.{format_suggestion(name, names)}"


def read_numeric_column(sites: Sites, name: str, parameter: str) -> Column:
    """Read the column `name`, which the option `parameter` requires to be numeric."""
    name, cells = _get_cells(sites, name, parameter)
    return Column(name, _parse_numbers(sites, name, cells, parameter))


def read_predictors(sites: Sites, options: PredictorOptions) -> list[Column]:
    """Read the columns in `options.predictors`, other than geography."""
    names = _split_names(sites, options.predictors)
    if GEOGRAPHY in names and not sites.located.any():
        raise DialectError(f"The predictor {GEOGRAPHY} requires coordinates. Specify `sites`.")
    cells_by_name = dict(_get_cells(sites, n, "predictors") for n in names if n != GEOGRAPHY)
    categorical = _split_names(sites, options.categorical)
    if unused := [name for name in categorical if name not in cells_by_name]:
        raise DialectError(f"`categorical` names {format_list(unused)}, which `predictors` lacks.")
    return [
        _read_predictor(sites, n, cells, n in categorical) for n, cells in cells_by_name.items()
    ]


def _read_predictor(sites: Sites, name: str, cells: Sequence[str], is_categorical: bool) -> Column:
    levels = sorted(set(cells) - {""})
    number_count = sum(parse_number(level) is not None for level in levels)
    is_mostly_numeric = number_count > max(MAX_NUMERIC_LEVEL_COUNT, len(levels) / 2)
    if not is_categorical and (number_count == len(levels) or is_mostly_numeric):
        advice = " If its values are categories, add it to `categorical`."
        return Column(name, _parse_numbers(sites, name, cells, "predictors", advice))
    codes = {level: float(code) for code, level in enumerate(levels)}
    return Column(name, np.array([codes.get(cell, np.nan) for cell in cells]), tuple(levels))


def _split_names(sites: Sites, selection: Selection | None) -> list[str]:
    if isinstance(selection, str):
        selection = [selection] if selection in sites.columns else selection.split(",")
    if not isinstance(selection, Sequence | None):
        raise DialectError(f"Expected column names in a string or a list, not {selection!r}.")
    names = (str(name).strip() for name in selection or ())
    return [
        find_column(sites, name) or (GEOGRAPHY if name.lower() == GEOGRAPHY else name)
        for name in names
        if name
    ]


def _get_cells(sites: Sites, name: str, parameter: str) -> tuple[str, list[str]]:
    """Return the exact name of a column and its cells, which are empty where missing."""
    if (column := find_column(sites, name)) is None:
        raise DialectError(
            f'`{parameter}`: there is no column "{name}". {describe_columns(sites, name)}'
        )
    cells = (cell.strip() for cell in sites.columns[column])
    return column, ["" if normalize_key(cell) in MISSING_VALUES else cell for cell in cells]


def _parse_numbers(
    sites: Sites, name: str, cells: Sequence[str], parameter: str, advice: str = ""
) -> Floats:
    numbers = [parse_number(cell) for cell in cells]
    for site, cell, number in zip(sites.ids, cells, numbers, strict=True):
        if cell and number is None:
            raise DialectError(
                f'`{parameter}`: the column {name} has "{cell}" at {site}, which is not a number.'
                f"{advice}"
            )
    return np.array(numbers, float)
