"""Resolve the group options to groups of sites: named ones, or the areas in the data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from cldfdialect._utils.options import Selection
from cldfdialect.analysis.clustering.api import cluster
from cldfdialect.analysis.clustering.options import AreaOptions
from cldfdialect.analysis.clustering.reuse import get_applicable_saved_results
from cldfdialect.analysis.groups.control import add_strata, check_strata, describe_group_artefacts
from cldfdialect.analysis.groups.options import GroupOptions, NamedGroupOptions
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.options import PartitionSpec
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.io.readers.selection import get_selection_path, select_sites
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.arrays import Mask
from cldfdialect.model.groups import Group, Groups
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.sites import Sites


def resolve_groups(loaded: Any, options: GroupOptions) -> Groups:
    """Return the groups that `options` name, or else the saved groups or areas of `loaded`."""
    if not options.get_explicit(NamedGroupOptions):
        options = replace(options, **_get_saved_group_options(loaded, options))
    groups = check_strata(add_strata(_build_groups(loaded, options), options.control))
    # `cluster` has already warned about its own areas.
    if not isinstance(groups.areas, Clustering) and (note := describe_group_artefacts(groups)):
        return replace(groups, provenance=emit_warnings(groups.provenance, note))
    return groups


def _build_groups(loaded: Any, options: GroupOptions) -> Groups:
    names = [name for name in ("group", "groups", "areas") if getattr(options, name) is not None]
    if len(names) > 1:
        raise DialectError(
            f"{' and '.join(f'`{name}`' for name in names)} each define the groups. "
            "Pass only one of them."
        )
    if options.group is not None:
        return _build_single_group(loaded.sites, options.group, options.against, loaded.provenance)
    if options.against is not None:
        raise DialectError("`against` names what `group` is compared with. Pass `group` too.")
    spec = options.groups
    if spec is None:
        spec = cluster(loaded, **options.reset_loading().get_explicit(AreaOptions))
    return build_partition_groups(loaded.sites, spec, loaded.provenance)


def _get_saved_group_options(loaded: Any, options: GroupOptions) -> dict[str, Any]:
    saved = get_applicable_saved_results(loaded, options)
    if not (saved and saved.areas):
        return {}
    step = saved.steps.get("groups", {})
    single_group = {name: step[name] for name in ("group", "against") if name in step}
    return (single_group or {"groups": saved.areas}) | {"control": step.get("control")}


def _build_single_group(
    sites: Sites, group: Selection, against: Selection | None, provenance: Provenance
) -> Groups:
    inside, provenance = _select_counted_sites(sites, group, "group", provenance)
    outside = sites.counted & ~inside
    if against is not None:
        outside, provenance = _select_counted_sites(sites, against, "against", provenance)
    if overlap := sites.get_ids(inside & outside):
        raise DialectError(
            f"`group` and `against` overlap in {format_list(overlap)}. Name each site once."
        )
    if not outside.any():
        raise DialectError("`group` contains all the sites, which leaves none to compare it with.")
    provenance = provenance.add_step(
        "groups",
        group=sites.get_ids(inside),
        against=None if against is None else sites.get_ids(outside),
    )
    return Groups(sites, (Group(_make_label(sites, group, inside), inside, outside),), provenance)


def _select_counted_sites(
    sites: Sites, selection: Selection, parameter: str, provenance: Provenance
) -> tuple[Mask, Provenance]:
    mask = select_sites(sites, selection, parameter)
    if not (mask & sites.counted).any():
        cause = "all its sites are excluded" if mask.any() else "it names no site"
        raise DialectError(f"`{parameter}` is empty: {cause}.")
    if excluded_ids := sites.get_ids(mask & ~sites.counted):
        provenance = emit_warnings(
            provenance, f"--{parameter} names sites that are left out: {format_list(excluded_ids)}."
        )
    path = get_selection_path(selection)
    return mask & sites.counted, provenance.add_files(path) if path else provenance


def _make_label(sites: Sites, selection: Selection, inside: Mask) -> str:
    if path := get_selection_path(selection):
        return Path(path).stem
    if isinstance(selection, str) and "=" in selection:
        return selection.partition("=")[2].strip()
    first, *others = sites.get_ids(inside)
    return f"{first}+{len(others)}" if others else first


def build_partition_groups(sites: Sites, spec: PartitionSpec, provenance: Provenance) -> Groups:
    """Return each group of the partition `spec`, compared with all other counted sites."""
    areas = resolve_partition(sites, spec, "groups")
    masks = {
        label: sites.counted & (areas.assignment == index)
        for index, label in enumerate(areas.labels)
    }
    if isinstance(spec, Areas):
        areas = spec
    elif isinstance(spec, str | Path):
        provenance = provenance.add_step("groups", groups=str(spec))
    members = tuple(
        Group(
            label,
            mask,
            sites.counted & ~mask,
            tuple(areas.find_typical_sites(areas.labels.index(label))),
        )
        for label, mask in masks.items()
        if mask.any()
    )
    if not members or not members[0].outside.any():
        cause = (
            "One group holds all the sites" if members else "All sites of the groups are excluded"
        )
        raise DialectError(f"{cause}, which leaves nothing to compare. Pass two groups or more.")
    return Groups(sites, members, provenance.merge(areas.provenance), areas)
