"""The distances that `evaluate` compares with those of the main measure."""

import os
from collections.abc import Mapping
from typing import Any

from cldfdialect.analysis.distances.api import compute_distances, load_for_distances
from cldfdialect.analysis.distances.options import (
    PRESET_OPTIONS,
    PRESETS,
    MeasureOptions,
    RegionOptions,
)
from cldfdialect.analysis.evaluation.options import Alternative, DistanceSource
from cldfdialect.exceptions import DialectError, format_suggestion
from cldfdialect.io.readers.load import Dataset
from cldfdialect.kernels.geodesy import compute_great_circle_distances
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.parallel.options import ExecutionOptions
from cldfdialect.registry.discovery import get_registry

_METHOD_OPTIONS = (*MeasureOptions.get_names(), "acoustic")


def compute_alternative_distances(
    alternative: Alternative, dataset: Dataset, options: RegionOptions
) -> tuple[str, Distances]:
    """Return a name for `alternative`, and its distances. Options that it omits are inherited."""
    if isinstance(alternative, Mapping):
        overrides = dict(alternative)
        name = " ".join(f"{option}={value}" for option, value in overrides.items())
    elif isinstance(alternative, str) and not os.path.isfile(alternative):  # noqa: PTH113
        name, overrides = alternative, _parse_overrides(alternative)
    else:
        other = _load_distances(alternative, options.get_explicit(ExecutionOptions))
        return get_measure_name(other), other
    conflicting: tuple[str, ...] = ()
    if "preset" in overrides:
        conflicting = PRESET_OPTIONS
    elif overrides.keys() & PRESET_OPTIONS:
        conflicting = ("preset", "segment_distance") if "measure" in overrides else ("preset",)
    inherited = options.reset_loading().get_explicit(RegionOptions)
    return name, _load_distances(dataset, inherited | dict.fromkeys(conflicting) | overrides)


def resolve_criterion(source: DistanceSource, main: Distances, options: RegionOptions) -> Distances:
    """Return the distances that the option `mantel` names: a matrix, or "geography"."""
    if not (isinstance(source, str) and source == "geography"):
        return _load_distances(source, options.get_explicit(ExecutionOptions))
    sites = main.sites.take(main.sites.located)
    if not len(sites):
        raise DialectError("`mantel='geography'` needs coordinates. Pass them with `sites`.")
    return Distances(
        sites,
        compute_great_circle_distances(sites.latitude, sites.longitude),
        Provenance("geography"),
    )


def get_measure_name(distances: Distances) -> str:
    """Return the preset or the plugins that computed `distances`, or else the dataset's name."""
    step = distances.provenance.steps.get("distances", {})
    plugins = (step.get(kind) for kind in ("acoustic", "measure", "segment_distance"))
    names = " ".join(str(plugin).partition(":")[0] for plugin in plugins if plugin)
    return step.get("preset") or names or distances.provenance.dataset


def _load_distances(dataset: Dataset, arguments: Mapping[str, Any]) -> Distances:
    options = RegionOptions.from_mapping(arguments)
    return compute_distances(load_for_distances(dataset, options), options, options.groups)


def _parse_overrides(text: str) -> dict[str, Any]:
    """Parse space-separated plugin names, presets and `option=value` pairs into options."""
    plugins = {
        plugin.name: plugin.kind.replace("-", "_")
        for plugin in get_registry().plugins
        if plugin.kind.replace("-", "_") in _METHOD_OPTIONS
    }
    option_by_name = plugins | dict.fromkeys(PRESETS, "preset")
    overrides = {}
    for token in text.split() or [""]:
        option, separator, value = token.partition("=")
        option, name = option.removeprefix("--").replace("-", "_"), token.partition(":")[0]
        if separator and option in _METHOD_OPTIONS:
            overrides[option] = value
        elif name in option_by_name:
            overrides[option_by_name[name]] = token
        else:
            raise DialectError(
                f'`compare`: "{token}" is not a file, an option=value of dialect.distances, or one '
                f"of {', '.join(sorted(option_by_name))}.{format_suggestion(name, option_by_name)}"
            )
    return overrides
