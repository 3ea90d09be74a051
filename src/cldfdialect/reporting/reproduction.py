"""The command line that reproduces a report, and the citations of its plugins."""

import os
import shlex
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from cldfdialect.analysis.distances.costs import resolve_segment_distance
from cldfdialect.analysis.distances.saved import get_recorded_options
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.tables.dataframe import DATAFRAME_NAME
from cldfdialect.io.writers.redaction import PathRedactor
from cldfdialect.model.provenance import Provenance
from cldfdialect.registry.discovery import get_registry
from cldfdialect.registry.kinds import get_plugin_kinds
from cldfdialect.registry.resolve import format_plugin_spec
from cldfdialect.reporting.model import ReproductionCommand
from cldfdialect.reporting.options import ReportOptions

PLUGIN_OPTIONS = ("measure", "segment_distance", "acoustic", "clusterer", "aligner", "metric")
_IGNORED_OPTIONS = ("jobs", "scheduler", "device", "output")
"""The options that do not affect the contents of a report."""
_SHARED_OPTIONS = ("seed", "prosody", "cognates")


def get_input_options(provenance: Provenance) -> dict[str, Any]:
    """Return the options of the report that produce an input result with `provenance`."""
    options = get_recorded_options(provenance, ReportOptions.get_names())
    # Unlike the default, an explicit segment distance also applies to the alignments.
    if options.get("segment_distance") == format_plugin_spec(resolve_segment_distance(None)):
        del options["segment_distance"]
    return options


def get_shared_options(input_options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `input_options` that the command would also apply to the report's own steps."""
    shared = {name: input_options[name] for name in _SHARED_OPTIONS if name in input_options}
    if spec := input_options.get("segment_distance"):
        with suppress(DialectError):  # A plugin that was defined in Python has no command line.
            resolve_segment_distance(spec)
            shared["segment_distance"] = spec
    return shared


def build_reproduction_command(
    provenance: Provenance, options: Mapping[str, Any], redactor: PathRedactor
) -> ReproductionCommand:
    """Build the shell command for `options`, with paths redacted by `redactor`."""
    dataset = provenance.dataset
    arguments = [
        "cldfbench",
        "dialect.report",
        f"./{dataset}" if dataset.startswith("-") else dataset,
    ]
    remarks = []
    if excluded_count := count_excluded_sites(provenance.redact()):
        if "exclude" in options:
            remarks.append(
                f"Add --exclude with the {format_count(excluded_count, 'site')} that this report "
                "leaves out and does not name."
            )
        options = _remove_excluded_sites(options, provenance)
    if not dataset or dataset == DATAFRAME_NAME:
        arguments[-1] = "DATASET"
        remarks.append("The data were given in Python: save them, and put their path for DATASET.")
    for name, value in options.items():
        if value is False or name in _IGNORED_OPTIONS:
            continue
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            arguments.append(flag)
        elif (text := _format_argument(value)) is None:
            remarks.append(f"It lacks {flag}, which was given in Python.")
        else:
            arguments += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    redacted = list(map(redactor.redact_text, arguments))
    if redacted != arguments:
        remarks.append("Files are named without their folders.")
    command = shlex.join([*redacted, "--output", "report.html"])
    recorded = {name: value for step in provenance.steps.values() for name, value in step.items()}
    return ReproductionCommand(command, tuple(remarks), _collect_citations({**recorded, **options}))


def count_excluded_sites(redacted: Provenance) -> int:
    """Return the number of excluded sites that the provenance `redacted` records."""
    return int(redacted.steps.get("load", {}).get("excluded_count", 0))


def _remove_excluded_sites(options: Mapping[str, Any], provenance: Provenance) -> dict[str, Any]:
    """Return `options` without `exclude`, and without excluded sites in `reference`."""
    recorded = provenance.steps["load"].get("reference", ())
    remaining = provenance.redact().steps["load"].get("reference", ())
    if len(remaining) < len(recorded):
        options = {**options, "reference": remaining or False}
    return {name: value for name, value in options.items() if name != "exclude"}


def _format_argument(value: object) -> str | None:
    """Format `value` as a command-line argument, or return None if it has no such form."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, list | tuple | set):
        names = sorted(map(str, value))
        return None if any("," in name for name in names) else ",".join(names)
    return format_plugin_spec(value) if get_plugin_kinds(value) else None


def _collect_citations(options: Mapping[str, Any]) -> dict[str, str]:
    citations = {}
    for name in PLUGIN_OPTIONS:
        plugin = options.get(name)
        if isinstance(plugin, str):
            with suppress(DialectError):  # Saved distances may name an uninstalled plugin.
                installed = get_registry().get_plugin(
                    name.replace("_", "-"), plugin.partition(":")[0]
                )
                plugin = installed.plugin_class
        if citation := getattr(plugin, "citation", None):
            citations[name] = citation
    return citations
