"""The selectable partitions, and the correspondences and shibboleths of their areas."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cldfdialect.analysis.clustering.quality import compute_border_sharpness
from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.analysis.correspondences.model import Correspondences
from cldfdialect.analysis.correspondences.prosody import apply_prosody, get_source_alignments
from cldfdialect.analysis.correspondences.rates import PairColumns
from cldfdialect.analysis.correspondences.search import SearchCache, find_correspondences
from cldfdialect.analysis.groups.control import add_strata
from cldfdialect.analysis.groups.cross_validation import FoldAssignments, make_reclusterer
from cldfdialect.analysis.groups.folds import Reclusterer, get_item_ids
from cldfdialect.analysis.groups.resolution import build_partition_groups
from cldfdialect.analysis.rules.search import RuleFinder
from cldfdialect.analysis.shibboleths.held_out import cross_validate_areas
from cldfdialect.analysis.shibboleths.model import Shibboleths
from cldfdialect.analysis.shibboleths.ranking import rank_shibboleths
from cldfdialect.analysis.shibboleths.verdicts import assess_shibboleths
from cldfdialect.exceptions import DialectError
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.distances import Distances, Items
from cldfdialect.model.groups import Groups
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import track_progress
from cldfdialect.registry.resolve import resolve_plugin
from cldfdialect.reporting.model import Evidence, Partition
from cldfdialect.reporting.options import ReportOptions

type Reclusterers = Mapping[Partition, Reclusterer | None]

MAX_EXAMPLES_PER_PAIR = 20


def iter_cluster_partitions(clustering: Clustering) -> Iterator[Partition]:
    """Yield a partition for each number of areas in `clustering`."""
    clustered_matrix = clustering.distances.take_sites(~clustering.thin).matrix
    for area_count, assignment in clustering.partitions.items():
        if area_count > 1 or len(clustering.labels) == 1:
            labels = tuple(str(area + 1) for area in range(area_count))
            areas = Areas(
                clustering.sites,
                labels,
                assignment,
                clustering.provenance,
                clustering.distances,
                area_method=clustering.area_method,
            )
            yield Partition(
                areas,
                area_count,
                compute_border_sharpness(clustered_matrix, assignment[~clustering.thin])[1],
            )


def build_group_partition(groups: Areas, clustering: Clustering) -> Partition:
    """Return the partition into user-defined `groups`, restricted to the clustered sites."""
    assignment = groups.assignment[[groups.sites.index[site] for site in clustering.sites.ids]]
    if (assignment == assignment[0]).all():
        raise DialectError(
            "`groups` does not divide the sites that are analysed: it needs at least two groups."
        )
    distances = clustering.distances
    if groups.area_method:  # Without items, the test restores the distances that found the areas.
        distances = replace(distances, items=None)
    areas = Areas(
        clustering.sites,
        groups.labels,
        assignment,
        groups.provenance,
        distances,
        area_method=groups.area_method,
    )
    return Partition(areas, None)


def make_reclusterers(
    partitions: Sequence[Partition], data: Wordlist | Distances, options: ReportOptions
) -> Reclusterers:
    """Return the reclusterer of each partition that has more than one area.

    They share a cache, so each fold of the concepts is clustered once for all numbers of areas.
    """
    cache: FoldAssignments = {}
    return {
        partition: make_reclusterer(
            _build_groups(partition, data),
            data,
            options.clusterer,
            options.execution,
            cache if partition.area_count else None,
        )
        for partition in partitions
        if partition.area_count != 1
    }


def compute_correspondences(
    partitions: Sequence[Partition], alignments: Alignments, options: ReportOptions
) -> dict[Partition, Correspondences]:
    """Return what `correspondences` returns for each partition, with a shared cache."""
    metric, cache = resolve_plugin("metric", options.get_value("metric")), SearchCache()
    alignments = apply_prosody(alignments, options.prosody)
    divided = [partition for partition in partitions if partition.area_count != 1]
    return {
        partition: find_correspondences(
            alignments,
            _build_groups(partition, alignments.wordlist),
            metric,
            options.execution,
            min_frequency=options.min_frequency,
            top=options.get_value("top"),
            resamples=options.resamples,
            null=options.get_value("null"),
            context=True,
            cache=cache,
        )
        for partition in track_progress(divided, len(divided), "Explaining areas")
    }


def add_rules(partition: Partition, options: ReportOptions) -> Partition:
    """Return `partition` with the sound rules of its areas, if it has correspondences."""
    if (result := partition.correspondences) is None:
        return partition
    finder = RuleFinder(get_source_alignments(result.alignments), options.execution)
    return replace(partition, rules=finder.find_rules(result.groups, options.get_value("top")))


def compute_shibboleths(
    partitions: Sequence[Partition],
    reclusterers: Reclusterers,
    distances: Distances,
    options: ReportOptions,
) -> dict[Partition, Shibboleths]:
    """Return the shibboleths of each partition. An area that occurs in several is ranked once."""
    groupings = {p: _build_groups(p, distances) for p in partitions if p.area_count != 1}
    areas = [(p, group) for p, grouping in groupings.items() for group in grouping.members]
    masks_by_key = {group.inside.tobytes(): ("", group.inside, group.outside) for _, group in areas}
    strata = distances.control.strata if distances.control else None
    rankings = rank_shibboleths(
        distances, [*masks_by_key.values()], options.execution, options.get_value("top"), strata
    )
    ranking_by_key = dict(zip(masks_by_key, rankings, strict=True))
    results = {
        (partition, group): replace(ranking_by_key[group.inside.tobytes()], label=group.label)
        for partition, group in areas
    }
    test_inputs = {
        (partition, group): (result, reclusterer)
        for (partition, group), result in results.items()
        if (reclusterer := reclusterers.get(partition))
    }
    tests = cross_validate_areas([*test_inputs.values()], distances, options.execution, strata)
    held_out = dict(zip(test_inputs, tests, strict=True))
    concept_count = len(get_item_ids(distances.wordlist or distances))
    results = {
        key: assess_shibboleths(
            result, len(groupings[key[0]].members), concept_count, held_out.get(key)
        )
        for key, result in results.items()
    }
    return {
        partition: Shibboleths(
            tuple(results[partition, group] for group in grouping.members),
            grouping,
            distances,
            grouping.provenance,
        )
        for partition, grouping in groupings.items()
    }


def _build_groups(partition: Partition, data: Wordlist | Distances) -> Groups:
    groups = build_partition_groups(data.sites, partition.areas, data.provenance)
    distances = partition.areas.distances
    return add_strata(groups, distances.control.name if distances and distances.control else None)


def collect_evidence(partitions: Sequence[Partition], distances: Distances) -> Evidence:
    """Collect the site rates, aligned examples and word distances that the page displays."""
    evidence, index = Evidence(), None
    for partition in partitions:
        if result := partition.correspondences:
            min_frequency = result.provenance.steps["correspondences"]["min_frequency"]
            index = index or CooccurrenceIndex(result.alignments, min_frequency)
            _add_correspondences(evidence, partition, distances, index)
    if distances.wordlist is None and distances.items is not None:
        _add_word_distances(evidence, partitions, distances.items)
    return evidence


def _add_correspondences(
    evidence: Evidence, partition: Partition, distances: Distances, index: CooccurrenceIndex
) -> None:
    if (correspondences := partition.correspondences) is None:
        return
    site_indices = [
        correspondences.alignments.wordlist.sites.index[site] for site in distances.sites.ids
    ]
    for entry in correspondences.by_group:
        area_key = partition.get_area_key(partition.areas.labels.index(entry.group.label))
        for segments in ((pair.inside, pair.outside) for pair in entry.pairs):
            if (key := (area_key, segments)) not in evidence.site_rates:
                columns = PairColumns(index, *segments)
                selected = columns.select_columns([entry.group])
                evidence.site_rates[key] = columns.compute_site_rates(selected)[site_indices]
                evidence.aligned_words[key] = columns.find_examples(
                    entry.group, MAX_EXAMPLES_PER_PAIR
                )


def _add_word_distances(evidence: Evidence, partitions: Sequence[Partition], items: Items) -> None:
    area_keys_by_concept: dict[str, set[bytes]] = {name: set() for name in items.names}
    for partition in partitions:
        for group in partition.shibboleths.by_group if partition.shibboleths else ():
            for word in group.words:
                area_keys_by_concept[word.concept].add(
                    partition.get_area_key(partition.areas.labels.index(group.label))
                )
    for item in items:
        name, site_indices = items.names[item.item], np.arange(len(item.cell))
        matrix = item.between(site_indices[:, None], site_indices)
        np.fill_diagonal(matrix, np.nan)
        for area_key in area_keys_by_concept[name]:
            to_members = np.ma.masked_invalid(matrix[:, np.frombuffer(area_key, bool)])
            evidence.word_distances[area_key, name] = to_members.mean(axis=1).filled(np.nan)
