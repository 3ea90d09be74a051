"""Tables and descriptions of installed plugins."""

import dataclasses
import textwrap
import typing
from collections.abc import Sequence
from typing import Any

from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.table import Table
from cldfdialect.registry.discovery import InstalledPlugin
from cldfdialect.registry.options import describe_type, format_value, get_option_fields
from cldfdialect.registry.resolve import wrap_plugin_errors


def build_plugin_table(plugins: Sequence[InstalledPlugin]) -> Table:
    rows = [(p.kind, p.name, p.package, p.help.partition("\n")[0]) for p in plugins]
    return Table(("Kind", "Name", "Package", "Summary"), rows)


def build_plugin_record(plugin: InstalledPlugin) -> dict[str, Any]:
    (record,) = build_plugin_table([plugin]).to_records()
    details = {"Help": plugin.help, "Options": _build_option_table(plugin).to_records()}
    return {**record, **details, "Citation": _get_citation(plugin)}


def format_plugin(plugin: InstalledPlugin) -> str:
    options, citation = _build_option_table(plugin), _get_citation(plugin)
    usage = f"--{plugin.kind} {plugin.name}{'[:key=value,...]' if options.rows else ''}"
    blocks = [
        f"{usage}   (package {plugin.package})",
        textwrap.indent(plugin.help, "  "),
        textwrap.indent(format_table(options) if options.rows else "It has no options.", "  "),
        wrap_paragraph(f"Cite: {citation}", "  ") if citation else "",
    ]
    return "\n\n".join(filter(None, blocks))


def _get_citation(plugin: InstalledPlugin) -> str | None:
    return getattr(plugin.plugin_class, "citation", None)


def _build_option_table(plugin: InstalledPlugin) -> Table:
    fields = get_option_fields(plugin.plugin_class)
    with wrap_plugin_errors(plugin.plugin_class):
        hints = typing.get_type_hints(plugin.plugin_class) if fields else {}
    rows = [
        (field.name, _format_default(field), describe_type(hints[field.name])) for field in fields
    ]
    return Table(("Option", "Default", "Takes"), rows)


def _format_default(field: dataclasses.Field[Any]) -> str:
    if field.default_factory is not dataclasses.MISSING:
        return format_value(field.default_factory())
    return "(required)" if field.default is dataclasses.MISSING else format_value(field.default)
