"""Ranking and testing of the correspondences of several groups."""

from dataclasses import dataclass, replace
from functools import partial

from cldfdialect.analysis.correspondences.context import Environments
from cldfdialect.analysis.correspondences.cooccurrences import (
    CooccurrenceIndex,
    get_default_min_frequency,
)
from cldfdialect.analysis.correspondences.model import Correspondences, GroupCorrespondences
from cldfdialect.analysis.correspondences.prosody import get_source_alignments
from cldfdialect.analysis.correspondences.ranking import Ranking
from cldfdialect.analysis.correspondences.resampling import (
    compute_chance_level,
    compute_confidence_intervals,
    sample_groups,
)
from cldfdialect.analysis.correspondences.verdicts import TestDesign
from cldfdialect.analysis.groups.significance import count_distinct_comparisons
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.groups import Groups
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.metric import Metric
from cldfdialect.registry.resolve import format_plugin_spec

CHANCE_SAMPLE_COUNT = 20
"""The number of random groups behind the exported chance level."""
REGION_COUNT = 999
"""The minimum number of random regions of the spatial null."""


@dataclass
class SearchCache:
    """Intermediate results for calls of `find_correspondences` that differ only in `groups`."""

    index: CooccurrenceIndex | None = None
    environments: Environments | None = None


def find_correspondences(
    alignments: Alignments,
    groups: Groups,
    metric: Metric,
    run: ExecutionConfig,
    *,
    min_frequency: int | None,
    top: int,
    resamples: int | None,
    null: str,
    context: bool,
    cache: SearchCache | None = None,
) -> Correspondences:
    """Rank and test the correspondences of each of `groups`, within `groups.strata`."""
    if min_frequency is None:
        sites, responses = alignments.wordlist.sites, alignments.wordlist.responses
        min_frequency = get_default_min_frequency(int((~sites.excluded[responses.site]).sum()))
    cache = cache or SearchCache()
    index = cache.index = cache.index or CooccurrenceIndex(alignments, min_frequency)
    if context and not cache.environments:
        cache.environments = Environments(get_source_alignments(alignments))
    group_count = count_distinct_comparisons(groups.members)
    design = TestDesign(
        group_count, groups.is_clustered, group_count < len(groups.members), groups.strata
    )
    sample_count = resamples or CHANCE_SAMPLE_COUNT

    by_group = []
    for group in groups.members:
        if null == "spatial":
            region_count = max(sample_count, REGION_COUNT)
            regions = sample_groups(alignments.wordlist.sites, group, region_count, null, run)
            design = replace(design, regions=regions)
        ranking = Ranking(index, metric, group, top, design)
        rows = ranking.build_correspondences()
        if resamples and rows:
            bounds = compute_confidence_intervals(
                index, metric, group, ranking.top_pairs, resamples, run
            ).T.tolist()
            rows = [
                replace(row, low=low, high=high)
                for row, (low, high) in zip(rows, bounds, strict=True)
            ]
        if context and cache.environments:
            rows = cache.environments.add_contexts(rows, group)
        chance = partial(compute_chance_level, index, metric, group, sample_count, null, run)
        by_group.append(GroupCorrespondences(group, tuple(rows), chance))

    provenance = groups.provenance.merge(alignments.provenance).add_step(
        "correspondences",
        metric=format_plugin_spec(metric),
        min_frequency=min_frequency,
        top=top,
        resamples=resamples,
        null=null,
        context=context or None,
        seed=run.seed,
    )
    return Correspondences(
        alignments,
        groups,
        tuple(by_group),
        sample_count,
        null,
        groups.is_clustered,
        bool(resamples),
        context,
        provenance,
    )
