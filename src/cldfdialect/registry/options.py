"""Parsing and formatting of plugin options, which are the plugin's dataclass fields."""

import dataclasses
import math
import re
import types
import typing
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, Union

from cldfdialect.exceptions import DialectError, format_suggestion

_BOOLEAN_LITERALS = {"true": True, "yes": True, "false": False, "no": False}
_TYPE_DESCRIPTIONS = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    Path: "a path",
}


def get_option_fields(plugin: Any) -> list[dataclasses.Field[Any]]:
    fields = dataclasses.fields(plugin) if dataclasses.is_dataclass(plugin) else ()
    return [field for field in fields if field.init and field.name != "name"]


def parse_options(plugin_class: type, text: str, plugin_title: str) -> dict[str, Any]:
    """Parse `key=value,key=value` into keyword arguments. Error messages start with
    `plugin_title`.

    A comma that is not followed by `key=` is part of the value.
    """
    fields = {field.name: field for field in get_option_fields(plugin_class)}
    hints = typing.get_type_hints(plugin_class) if text else {}
    options: dict[str, Any] = {}
    for setting in re.split(r",(?=\s*[\w-]+\s*=)", text) if text else ():
        raw_key, equals, value = (part.strip() for part in setting.partition("="))
        key = raw_key.replace("-", "_")
        if not equals:
            raise DialectError(
                f'{plugin_title}: options must have the form key=value, not "{setting}".'
            )
        if key not in fields:
            known = f"Known: {', '.join(fields)}." if fields else "It has no options."
            raise DialectError(
                f'{plugin_title} has no option "{raw_key}".{format_suggestion(key, fields)} {known}'
            )
        if key in options:
            raise DialectError(f'{plugin_title}: the option "{raw_key}" is specified twice.')
        try:
            options[key] = _parse_value(value, hints[key])
        except ValueError:
            raise DialectError(
                f'{plugin_title}: {raw_key} must be {describe_type(hints[key])}, not "{value}".'
            ) from None
    for key, field in fields.items():
        required = field.default is field.default_factory is dataclasses.MISSING
        if required and key not in options:
            raise DialectError(f'{plugin_title} requires the option "{key}". Append ":{key}=...".')
    return options


def format_options(plugin: Any, unused: Collection[str] = ()) -> str:
    """Format the options of `plugin` for `parse_options`, omitting unset and `unused` ones."""
    values = [(field, getattr(plugin, field.name)) for field in get_option_fields(plugin)]
    return ",".join(
        f"{field.name}={format_value(value)}"
        for field, value in values
        if (value is not None or field.default is not None) and field.name not in unused
    )


def format_value(value: object) -> str:
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def describe_type(hint: Any) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Literal:
        return " or ".join(map(format_value, arguments))
    if origin in (Union, types.UnionType):
        return " or ".join(map(describe_type, arguments))
    return "none" if hint is type(None) else _TYPE_DESCRIPTIONS.get(hint, "text")


def _parse_value(text: str, hint: Any) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (Union, types.UnionType):
        # str and Path accept any text, so they are tried last.
        for member in sorted(arguments, key=lambda member: member in (str, Path)):
            try:
                return _parse_value(text, member)
            except ValueError:
                continue
        raise ValueError(text)
    if hint in (int, float, Path):
        if hint is float and math.isnan(float(text)):
            raise ValueError(text)
        return hint(text)
    if origin is Literal:
        choices = {format_value(choice).lower(): choice for choice in arguments}
    elif hint is bool:
        choices = dict(_BOOLEAN_LITERALS)
    elif hint is type(None):
        choices = {"none": None}
    else:
        return text
    if text.lower() not in choices:
        raise ValueError(text)
    return choices[text.lower()]
