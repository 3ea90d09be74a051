"""Form descriptions, derived from the options dataclasses and the installed plugins."""

import dataclasses
import inspect
import re
import types
import typing
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypedDict

import cldfdialect
from cldfdialect._utils.options import Options, get_spec, is_integer_option
from cldfdialect.io.readers.options import SiteOptions, TableOptions, TranscriptionOptions
from cldfdialect.io.result import Result
from cldfdialect.plotting.builders.kinds import DATASET_KINDS
from cldfdialect.registry.discovery import InstalledPlugin, get_registry
from cldfdialect.registry.kinds import METHOD_BY_KIND
from cldfdialect.registry.options import format_value, get_option_fields

DATASET_OPTION_CLASSES = (SiteOptions, TranscriptionOptions, TableOptions)
"""The options that a project stores, and passes to every analysis."""
CODE_EXECUTION_OPTIONS = ("trust", "speechbrain")
"""The plugin options that let a model's files run code."""
_EXCLUDED_METAVARS = ("ADDRESS", "DIR", "PATH", "URL")
"""Options with these metavars name an output location or another host."""
_CONTROL_BY_METAVAR = {"FILE": "file", "SITES": "sites", "COLUMN|FILE": "partition"}


class FormField(TypedDict):
    name: str
    section: str
    help: str
    control: str
    """flag, boolean, integer, number, choice, text, lines, pair, file, sites, partition, plugin."""
    choices: list[str]
    default: object
    metavar: str


@cache
def describe_commands() -> dict[str, dict[str, Any]]:
    """Return the summary and fields of each public function that analyses a dataset."""
    commands: dict[str, dict[str, Any]] = {}
    for name in vars(cldfdialect)["__all__"]:
        function = getattr(cldfdialect, name) if name.islower() else None
        if function is None or not hasattr(function, "options_class") or name == "load":
            continue
        signature = inspect.signature(function)
        if "dataset" in signature.parameters and _is_result_type(signature.return_annotation):
            commands[name] = {
                "summary": (function.__doc__ or "").partition("\n")[0],
                "fields": _describe_fields(function.options_class),
            }
    for field in commands["map"]["fields"]:
        if field["name"] == "kind":
            field.update(control="choice", choices=DATASET_KINDS)
    return commands


def _is_result_type(hint: Any) -> bool:
    hint = getattr(hint, "__value__", hint)
    classes = typing.get_args(hint) or [hint]
    return any(isinstance(cls, type) and issubclass(cls, Result) for cls in classes)


def describe_dataset_fields() -> list[FormField]:
    return [field for cls in DATASET_OPTION_CLASSES for field in _describe_fields(cls)]


def describe_plugins() -> dict[str, list[dict[str, Any]]]:
    """Return the installed plugins by the name of the option that selects them."""
    return {
        kind.replace("-", "_"): list(
            map(_describe_plugin, get_registry().filter_plugins(kind, None))
        )
        for kind in METHOD_BY_KIND
    }


def _describe_fields(options_class: type[Options]) -> list[FormField]:
    fields = []
    for section, field in options_class.iter_sections():
        spec = get_spec(field)
        metavar = str(spec.argument_settings.get("metavar", ""))
        if metavar not in _EXCLUDED_METAVARS:
            fields.append(
                FormField(
                    name=field.name,
                    section=section,
                    help=spec.description,
                    control=_choose_control(field, metavar),
                    choices=list(spec.choices or ()),
                    default=(spec.fallback if field.default is None else field.default) or None,
                    metavar=metavar,
                )
            )
    return fields


def _choose_control(field: dataclasses.Field[Any], metavar: str) -> str:
    settings = get_spec(field).argument_settings
    conditions = {
        "flag": field.type is bool,
        "boolean": field.type == bool | None,
        "integer": is_integer_option(field),
        "number": settings.get("type") is float,
        "choice": bool(get_spec(field).choices),
        "plugin": field.name.replace("_", "-") in METHOD_BY_KIND,
        "lines": settings.get("action") == "append",
        "pair": settings.get("nargs") == 2,
    }
    default_control = _CONTROL_BY_METAVAR.get(metavar, "text")
    return next((control for control, holds in conditions.items() if holds), default_control)


def _describe_plugin(plugin: InstalledPlugin) -> dict[str, Any]:
    fields, hints = [], typing.get_type_hints(plugin.plugin_class)
    for field in get_option_fields(plugin.plugin_class):
        if field.name in CODE_EXECUTION_OPTIONS:
            continue
        control, choices = _choose_plugin_control(hints[field.name])
        help_match = re.search(rf"^{field.name}: (.*(\n  .*)*)", plugin.help, re.MULTILINE)
        has_default = field.default not in (None, dataclasses.MISSING)
        fields.append(
            FormField(
                name=field.name,
                section=plugin.name,
                help=" ".join(help_match[1].split()) if help_match else "",
                control=control,
                choices=choices,
                default=format_value(field.default) if has_default else None,
                metavar="",
            )
        )
    is_unique = len(get_registry().filter_plugins(plugin.kind, plugin.name)) == 1
    return {
        "name": plugin.name if is_unique else plugin.full_name,
        "summary": " ".join(plugin.help.partition("\n\n")[0].split()),
        "fields": fields,
    }


def _choose_plugin_control(hint: Any) -> tuple[str, list[str]]:
    """Return the control and the choices for a plugin option of type `hint`."""
    members = typing.get_args(hint) if isinstance(hint, types.UnionType) else [hint]
    first, *others = [member for member in members if member is not types.NoneType]
    if others:
        return "text", []
    if typing.get_origin(first) is Literal:
        return "choice", list(map(format_value, typing.get_args(first)))
    return {bool: "boolean", int: "integer", float: "number", Path: "file"}.get(first, "text"), []
