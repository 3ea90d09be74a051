"""Scores of random groups, and bootstrap intervals of correspondence scores."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.analysis.correspondences.counts import Batch, score_batch
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.groups import Group
from cldfdialect.model.sites import Sites
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.metric import Metric

BATCH_SIZE = 50
MIN_TERMS_FOR_THREADS = 250_000
"""Below this term count, the metric's Python code dominates and threads contend for the GIL."""

# Streams of `ExecutionConfig.random`. Changing them changes the chance levels and intervals.
_PERMUTATION_STREAM, _BOOTSTRAP_STREAM = 61, 62


def sample_groups(
    sites: Sites, group: Group, sample_count: int, null: str, run: ExecutionConfig
) -> Mask:
    """Return random groups of the size of `group`, with shape `[site, sample]`.

    They do not depend on `run.seed`, so neither does a verdict that is based on them.
    """
    compared, rng = group.inside | group.outside, replace(run, seed=0).random(_PERMUTATION_STREAM)
    members = np.flatnonzero(compared)
    keys = rng.random((sample_count, len(members)))
    if null == "spatial":
        order = np.lexsort((keys, _sample_oval_distances(sites, compared, sample_count, rng)))
    else:
        order = np.argsort(keys)
    masks = np.zeros((sample_count, len(sites)), bool)
    np.put_along_axis(masks, members[order[:, : group.inside.sum()]], True, axis=1)
    return masks.T


def compute_chance_level(
    index: CooccurrenceIndex,
    metric: Metric,
    group: Group,
    sample_count: int,
    null: str,
    run: ExecutionConfig,
) -> float:
    """Return the mean of the maximum scores of `sample_count` random groups like `group`."""
    masks = sample_groups(index.alignments.wordlist.sites, group, sample_count, null, run)
    maxima = _limit_jobs(index, run).map(
        partial(_compute_maxima, index, metric, group.inside | group.outside),
        _split_batches(masks),
        "Shuffling",
    )
    return float(np.concatenate(list(maxima)).mean())


def _limit_jobs(index: CooccurrenceIndex, run: ExecutionConfig) -> ExecutionConfig:
    # A permutation sums each use once, and each pair three times: cross, inside and outside.
    terms = len(index.alignments.use_site) + 3 * len(index.pair_slot)
    return run if terms >= MIN_TERMS_FOR_THREADS else replace(run, jobs=1)


def _split_batches(columns: NDArray[Any]) -> list[NDArray[Any]]:
    return np.array_split(columns, -(-columns.shape[1] // BATCH_SIZE), axis=1)


def _compute_maxima(
    index: CooccurrenceIndex, metric: Metric, compared: Mask, inside: Mask
) -> Floats:
    return score_batch(metric, Batch(index, inside, compared)).max(axis=1, initial=0)


def _sample_oval_distances(
    sites: Sites, compared: Mask, sample_count: int, rng: np.random.Generator
) -> Floats:
    """Return weighted distances to two random sites, with shape `[sample, compared site]`."""
    from cldfdialect.kernels.geodesy import compute_great_circle_distances

    if unlocated := sites.get_ids(compared & ~sites.located):
        raise DialectError(
            f"`null='spatial'` requires coordinates, which are missing for: "
            f"{format_list(unlocated, 4)}. "
            "Add them with `sites`, or remove the sites with `exclude`."
        )
    members = np.flatnonzero(compared)
    kilometres = compute_great_circle_distances(sites.latitude[members], sites.longitude[members])
    centre, second = rng.integers(len(members), size=(2, sample_count))
    return kilometres[centre] + rng.random((sample_count, 1)) * kilometres[second]


def compute_confidence_intervals(
    index: CooccurrenceIndex,
    metric: Metric,
    group: Group,
    pairs: Ints,
    resamples: int,
    run: ExecutionConfig,
) -> Floats:
    """Return 95% percentile intervals for the listable `pairs`, by bootstrapping concepts."""
    concept_count = len(index.alignments.wordlist.concepts)
    sample_counts = run.random(_BOOTSTRAP_STREAM).multinomial(
        concept_count, np.full(concept_count, 1 / concept_count), resamples
    )
    score_resamples = partial(_score_resamples, index, metric, group, pairs)
    scores = _limit_jobs(index, run).map(
        score_resamples, _split_batches(sample_counts.T), "Resampling"
    )
    return np.percentile(np.concatenate(list(scores)), (2.5, 97.5), axis=0)


def _score_resamples(
    index: CooccurrenceIndex, metric: Metric, group: Group, pairs: Ints, sample_counts: Floats
) -> Floats:
    weights = sample_counts[index.alignments.column_concept].astype(float)
    compared = group.inside | group.outside
    batch = Batch(index, group.inside[:, None], compared, weights, index.listable[pairs])
    return score_batch(metric, batch)[:, pairs]
