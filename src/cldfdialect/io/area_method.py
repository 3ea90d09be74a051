"""Serialization of an `AreaMethod`: as a JSON object, and as one cell of a table."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from cldfdialect.model.area_method import METHOD_FIELD, AreaMethod
from cldfdialect.registry.kinds import get_plugin_kinds
from cldfdialect.registry.resolve import format_plugin_spec

_CELL_PREFIX = "clusterer="


def serialize_method(method: AreaMethod) -> dict[str, Any]:
    """Return the record of `method`, with each plugin object replaced by its spec."""
    return {
        name: format_plugin_spec(value) if get_plugin_kinds(value) else value
        for name, value in method.to_record().items()
    }


def read_saved_method(document: Mapping[str, Any]) -> AreaMethod | None:
    """Return the method in a JSON result or CLDF generator record, or None for named groups.

    A result without `METHOD_FIELD` has the same options in its provenance steps.
    """
    if METHOD_FIELD in document:
        record = document[METHOD_FIELD]
        return None if record is None else AreaMethod.from_record(record)
    steps = document["provenance"]["steps"]
    if "cluster" not in steps:
        return None
    options = {name: steps["cluster"].get(name) for name in ("clusterer", "areas", "seed")}
    return AreaMethod.from_record({**steps.get("distances", {}), **options})


def format_method_cell(method: AreaMethod) -> str:
    """Return `method` as space-separated `name=text` and `name:=JSON` settings.

    Values are percent-encoded, so the cell has no quote, `#` or tab that a reader interprets.
    """
    settings = (
        (name, value) if isinstance(value, str) else (f"{name}:", json.dumps(value, default=int))
        for name, value in serialize_method(method).items()
    )
    return " ".join(f"{key}={quote(text, safe=':=,/[]{}')}" for key, text in settings)


def is_method_cell(cell: str) -> bool:
    """Return whether `cell` is output of `format_method_cell`, rather than a user's own text."""
    return cell.startswith(_CELL_PREFIX)


def parse_method_cell(cell: str) -> AreaMethod:
    """Return the inverse of `format_method_cell`. Raise ValueError if `cell` is malformed."""
    settings = (setting.split("=", 1) for setting in cell.split())
    return AreaMethod.from_record(
        {
            key.removesuffix(":"): json.loads(unquote(text)) if key.endswith(":") else unquote(text)
            for key, text in settings
        }
    )
