"""Run each kind of plugin on a sample, in the same way as the commands.

An outcome is keyed by the sample's site and concept indices, so it does not depend on sort
order.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cldfdialect.analysis.alignment.api import align, align_wordlist
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.clustering.api import cluster
from cldfdialect.analysis.correspondences.api import compute_correspondences
from cldfdialect.analysis.correspondences.options import CorrespondenceTableOptions
from cldfdialect.analysis.distances.api import compute_distances
from cldfdialect.analysis.distances.options import DistanceOptions
from cldfdialect.analysis.distances.preparation import prepare_comparison
from cldfdialect.exceptions import DialectError, PluginError
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.model.transcription import BOUNDARY
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.segment_distance import SegmentInput
from cldfdialect.testing.samples import AREA_COUNT, Sample

Outcome = dict[Hashable, Any]


class PluginRunner(NamedTuple):
    run: Callable[[Any, Sample], Outcome]
    expected_output: str
    """What the plugin's method should return."""
    iter_matrices: Callable[[Any, Sample], Iterator[Floats]] | None = None
    """The matrices that must be symmetric."""


def _run_aligner(plugin: Any, sample: Sample) -> Outcome:
    rows = align(sample.make_wordlist(), aligner=plugin, cognates="concept").to_table().to_records()
    return {(sample.parse_id(row["CONCEPT"]), row["TOKENS"]): row["ALIGNMENT"] for row in rows}


def _run_metric(plugin: Any, sample: Sample) -> Outcome:
    alignments = align_wordlist(sample.make_wordlist(), AlignerOptions(cognates="concept"))
    if sample.reversed:
        alignments = replace(alignments, wordlist=_reverse_inventory(alignments.wordlist))
    options = CorrespondenceTableOptions(metric=plugin, group="Area=0", top=0, min_frequency=1)
    result = compute_correspondences(alignments, options)
    return {pair.pair: pair.characteristicness for pair in result.by_group[0].pairs}


def _reverse_inventory(wordlist: Wordlist) -> Wordlist:
    order = np.r_[: BOUNDARY + 1, len(wordlist.inventory) - 1 : BOUNDARY : -1]
    inventory = tuple(wordlist.inventory[code] for code in order)
    return replace(wordlist, inventory=inventory, segments=order[wordlist.segments])


def _index_by_site_pair(result: Distances, key: Callable[[str], Hashable]) -> Outcome:
    pairs = combinations(enumerate(result.sites.ids), 2)
    return {frozenset((key(a), key(b))): result.matrix[m, n] for (m, a), (n, b) in pairs}


def _run_segment_distance(plugin: Any, sample: Sample) -> Outcome:
    return _index_by_site_pair(
        compute_distances(sample.make_wordlist(), DistanceOptions(segment_distance=plugin)),
        sample.parse_id,
    )


def _iter_cost_matrices(plugin: Any, sample: Sample) -> Iterator[Floats]:
    table = np.asarray(plugin.costs(SegmentInput(sample.make_wordlist(), ExecutionConfig())))
    yield np.delete(np.delete(table, BOUNDARY, 0), BOUNDARY, 1)


def _make_measure_input(plugin: Any, sample: Sample) -> Wordlist:
    numeric = getattr(plugin, "compares", None) == "numbers"
    wordlist = sample.make_wordlist("numbers" if numeric else "transcriptions")
    if getattr(plugin, "needs_reference", False):
        reference = np.array([site == sample.format_id(0) for site in wordlist.sites.ids])
        return replace(wordlist, sites=replace(wordlist.sites, reference=reference))
    return wordlist


def _run_measure(plugin: Any, sample: Sample) -> Outcome:
    return _index_by_site_pair(
        compute_distances(_make_measure_input(plugin, sample), DistanceOptions(measure=plugin)),
        sample.parse_id,
    )


def _iter_form_distances(plugin: Any, sample: Sample) -> Iterator[Floats]:
    _, comparison = prepare_comparison(
        _make_measure_input(plugin, sample), DistanceOptions(measure=plugin)
    )
    return map(np.array, plugin.compare(comparison.data))


def _compute_acoustic_distances(plugin: Any, sample: Sample) -> Distances:
    """Compute distances from word recordings or, if the plugin rejects those, from embeddings."""
    try:
        return compute_distances(sample.make_recordings(), DistanceOptions(acoustic=plugin))
    except PluginError:
        raise
    except DialectError as recording_error:
        try:
            return compute_distances(
                sample.make_embeddings(), DistanceOptions(acoustic=plugin), "Area"
            )
        except DialectError as error:
            raise type(error)(f"{error} With recordings: {recording_error}") from error


def _run_acoustic(plugin: Any, sample: Sample) -> Outcome:
    result = _compute_acoustic_distances(plugin, sample)
    return _index_by_site_pair(
        result, sample.parse_id if result.sites.ids[0] in sample.sites.index else str
    )


def _run_clusterer(plugin: Any, sample: Sample) -> Outcome:
    result = cluster(
        sample.make_wordlist(), clusterer=plugin, areas=min(AREA_COUNT, len(sample.sites))
    )
    is_same_area = result.assignment[:, None] == result.assignment
    return _index_by_site_pair(
        replace(result.distances, matrix=is_same_area * 1.0), sample.parse_id
    )


RUNNERS = {
    "aligner": PluginRunner(
        _run_aligner, "for each set, a matrix whose rows are its forms with 0 for gaps"
    ),
    "segment-distance": PluginRunner(
        _run_segment_distance,
        "a square table over `data.inventory`, none of it negative",
        _iter_cost_matrices,
    ),
    "metric": PluginRunner(
        _run_metric, "a matrix of finite numbers shaped like `counts.cross`, or `Scores`"
    ),
    "measure": PluginRunner(
        _run_measure,
        "for each concept, a square matrix over its distinct forms",
        _iter_form_distances,
    ),
    "acoustic": PluginRunner(
        _run_acoustic,
        "`AcousticDistances`, with symmetric matrices for its `words` or as its `matrix`",
        lambda plugin, sample: iter([_compute_acoustic_distances(plugin, sample).matrix]),
    ),
    "clusterer": PluginRunner(
        _run_clusterer, "for each K in `data.area_counts`, each site's area from 0 to K - 1"
    ),
}
