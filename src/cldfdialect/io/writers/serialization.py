"""Serialization to TSV and JSON."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.model.provenance import FORMAT_VERSION, Provenance
from cldfdialect.model.table import Cell, Table

_SEPARATORS = re.compile(r"[\t\r\n]")


def iter_tsv_lines(table: Table) -> Iterator[str]:
    """Yield `table` as TSV: text unquoted, floats to 9 significant digits, missing values empty."""
    yield "\t".join(map(format_tsv_cell, table.columns)) + "\n"
    for row in table.rows:
        yield "\t".join(map(format_tsv_cell, row)) + "\n"


def format_tsv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        if _SEPARATORS.search(cell):
            raise DialectError(f"TSV cannot represent the tab or newline in {cell!r}. Use JSON.")
        # Readers remove enclosing quotes, so a cell that has them is quoted again.
        is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
        return '"' + cell.replace('"', '""') + '"' if is_quoted else cell
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.9g}"
    return "" if cell is None else str(cell).lower()


def iter_json_chunks(
    command: str, fields: Mapping[str, Any], provenance: Provenance
) -> Iterator[str]:
    """Yield a JSON document in chunks: format version, `command`, `fields`, and `provenance`."""
    document = {
        "format_version": FORMAT_VERSION,
        "result": command,
        **fields,
        "provenance": provenance.to_dict(),
    }
    for field_index, (key, value) in enumerate(document.items()):
        yield f"{',' if field_index else '{'}\n  {json.dumps(key)}: "
        if isinstance(value, np.ndarray) and value.ndim == 2 and len(value):
            # Stream by row: as Python floats and text, a matrix takes ten times its memory.
            for row_index, row in enumerate(value):
                yield (", " if row_index else "[") + _dump_json(row)
            yield "]"
        else:
            yield _dump_json(value)
    yield "\n}\n"


def _dump_json(value: Any) -> str:
    return json.dumps(to_json_value(value), ensure_ascii=False, allow_nan=False)


def to_json_value(value: Any) -> Any:
    """Convert `value` to JSON types: arrays become lists, and non-finite floats become None."""
    if isinstance(value, np.ndarray):
        is_finite = value.dtype.kind != "f" or np.isfinite(value).all()
        return (value if is_finite else np.where(np.isfinite(value), value, None)).tolist()  # type: ignore[call-overload]
    if isinstance(value, Mapping):
        return {key: to_json_value(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [to_json_value(member) for member in value]
    if isinstance(value, np.generic):
        return to_json_value(value.item())
    return None if isinstance(value, float) and not math.isfinite(value) else value
