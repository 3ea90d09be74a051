"""Tables that are not CLDF components, with datatypes, descriptions and foreign keys."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pycldf

from cldfdialect.io.writers.cldf.descriptions import describe_column, describe_table
from cldfdialect.io.writers.cldf.tables import (
    ID_COLUMN,
    make_cldf_ids,
    make_column_spec,
    write_rows,
)
from cldfdialect.model.saved import DISTANCE_TABLE
from cldfdialect.model.table import Cell, Table


class ForeignKey(NamedTuple):
    """The target table of a foreign key, and the ID in that table for each label."""

    table: str
    ids: Mapping[str, str]


def write_custom_table(
    dataset: pycldf.Dataset, name: str, content: Table, links: Mapping[str, ForeignKey]
) -> None:
    """Add `content` to `dataset` as the custom table `name`.

    `links` maps column titles to foreign keys. A column with such a title but with unknown
    labels, as a plugin may produce, is written as plain text.
    """
    specs: dict[str, Any] = {"ID": ID_COLUMN}
    columns: list[Iterable[Any]] = [range(1, len(content.rows) + 1)]
    foreign_keys = {}
    for column_index, heading in enumerate(content.columns):
        cells = [row[column_index] for row in content.rows]
        texts, datatype = list(map(format_cell, cells)), infer_datatype(cells)
        title, spec = make_column_spec(heading or "Row", specs)
        if (link := links.get(heading)) and link.ids.keys() >= set(texts) - {""}:
            texts, datatype = [link.ids.get(text, "") for text in texts], "string"
            foreign_keys[spec["name"]] = link.table
        description = describe_column(name, heading)
        specs[title] = {**spec, "datatype": datatype, "dc:description": description}
        columns.append(texts)

    stem = make_cldf_ids([name], "table")[0].lower()
    while (dataset.directory / f"{stem}.csv").exists() or f"{stem}.csv" == DISTANCE_TABLE:
        stem += "_"
    table = dataset.add_table(f"{stem}.csv", *specs.values(), description=describe_table(name))
    for column, target in foreign_keys.items():
        dataset.add_foreign_key(table, column, target, "ID")
    write_rows(table, zip(*columns, strict=True))


def format_cell(cell: Cell) -> str:
    """Return the XML Schema lexical form of `cell`."""
    if isinstance(cell, bool | np.bool_):
        return str(cell).lower()
    if isinstance(cell, float) and not math.isfinite(cell):
        return {math.inf: "INF", -math.inf: "-INF"}.get(cell, "")
    return "" if cell is None else str(cell)


def infer_datatype(cells: Iterable[Cell]) -> str:
    """Return the narrowest CSVW datatype of the `cells` that are not None."""
    values = [cell for cell in cells if cell is not None]
    types: dict[str, Any] = {"boolean": bool | np.bool_, "integer": Integral, "double": Real}
    matching_types = (
        name for name, kind in types.items() if all(isinstance(c, kind) for c in values)
    )
    return next(matching_types, "string") if values else "string"
