"""The strata within which groups are compared, and warnings about confounded groups."""

from dataclasses import replace

import numpy as np

from cldfdialect.analysis.confounds.control import build_control, get_recorded_control
from cldfdialect.analysis.confounds.detection import find_column_confounds
from cldfdialect.analysis.confounds.text import (
    describe_artefacts,
    describe_confound,
    describe_remedy,
)
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.model.areas import Clustering
from cldfdialect.model.groups import Groups
from cldfdialect.model.provenance import emit_warnings


def add_strata(groups: Groups, spec: str | None) -> Groups:
    """Return `groups` with the strata of the columns `spec`.

    If `spec` is None, it is the `control` with which the areas or distances were computed.
    """
    method = groups.areas.area_method if groups.areas else None
    spec = (
        spec
        or (method.distance_options.get("control") if method else None)
        or get_recorded_control(groups.provenance)
    )
    if spec is None:
        return groups
    counted = groups.sites.counted
    control, notes = build_control(groups.sites.take(counted), spec)
    strata = np.full(len(counted), -1)
    strata[counted] = control.strata
    provenance = emit_warnings(groups.provenance, *notes).add_step("groups", control=control.name)
    return replace(groups, strata=strata, provenance=provenance)


def check_strata(groups: Groups) -> Groups:
    """Warn of each group that shares no stratum with its outside sites; raise if all do."""
    if (strata := groups.strata) is None:
        return groups
    labels = [
        group.label
        for group in groups.members
        if not np.isin(strata[group.inside], strata[group.outside]).any()
    ]
    if not labels:
        return groups
    name = groups.provenance.steps["groups"]["control"]
    if len(labels) == len(groups.members):
        raise DialectError(
            f"`control={name!r}` is collinear with the groups: no value occurs both inside and "
            "outside a group, so the two cannot be told apart. Omit `control`, or use other groups."
        )
    note = (
        f"These groups cannot be told apart from {name}, since they share no value with the other "
        f"sites, and so cannot be tested: {format_list(labels)}."
    )
    return replace(groups, provenance=emit_warnings(groups.provenance, note))


def describe_group_artefacts(groups: Groups) -> str:
    """Return the sentences that say how `groups` may reflect the survey, or ""."""
    if isinstance(groups.areas, Clustering):
        confounds, text = [*groups.areas.confounds], describe_artefacts(groups.areas)
    elif groups.strata is None:
        labels = [group.label for group in groups.members]
        assignment = np.where(groups.members[0].outside, len(labels), -1)
        for index, group in enumerate(groups.members):
            assignment[group.inside] = index
        grouping_column = groups.provenance.steps.get("groups", {}).get("groups", "")
        confounds = [
            replace(confound, areas=areas)
            for confound in find_column_confounds(groups.sites, assignment)
            if confound.name.casefold() != grouping_column.casefold()
            and (areas := tuple(area for area in confound.areas if area < len(labels)))
        ]
        noun = "area" if groups.is_clustered else "group"
        text = " ".join(describe_confound(confound, labels, noun) for confound in confounds)
    else:
        return ""
    return (
        f"{text} {describe_remedy(confounds[0])}" if confounds and groups.strata is None else text
    )
