"""Scoring of all pairs of regions, in blocks that run on threads or on a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations

import numpy as np

from cldfdialect import ExecutionConfig
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect_acoustic.classifier.balance import match_speakers
from cldfdialect_acoustic.classifier.comparison import Region, Score, TrainingConfig, make_generator
from cldfdialect_acoustic.classifier.cross_validation import cross_validate_pairs

MAX_LOGISTIC_SPEAKERS = 1000  # per region; the time is cubic in this count
MIN_MATCHED_SPEAKERS = 5
NETWORKS_PER_STACK = 4  # more do not fit in the CPU cache
SPEAKERS_PER_BLOCK = 200


@dataclass(frozen=True)
class Scores:
    pairs: list[Score]
    """In the order of `itertools.combinations` over the regions."""
    matched_count: int | None = None
    """The number of matched speakers per region, for networks."""
    confusion: np.ndarray | None = None


def score_logistic(
    regions: Sequence[Region], run: ExecutionConfig, shuffle: bool = False
) -> Scores:
    pairs = list(combinations([_subsample_region(region, run.seed) for region in regions], 2))
    slices = split_into_blocks(
        [len(a.strata) + len(b.strata) for a, b in pairs], SPEAKERS_PER_BLOCK
    )
    score_block = partial(cross_validate_pairs, seed=run.seed, shuffle=shuffle)
    return Scores(_map_blocks(score_block, [pairs[block_slice] for block_slice in slices], run))


def score_networks(
    regions: Sequence[Region],
    run: ExecutionConfig,
    shuffle: bool = False,
    *,
    config: TrainingConfig,
    multiclass: bool,
) -> Scores:
    from cldfdialect_acoustic.classifier.hold_out import evaluate_networks

    rows = match_speakers([region.strata for region in regions], make_generator(run.seed))
    matched = [
        region.take_speakers(region_rows) for region, region_rows in zip(regions, rows, strict=True)
    ]
    pairs, speaker_count = list(combinations(matched, 2)), rows.shape[1]
    if speaker_count < MIN_MATCHED_SPEAKERS:
        return Scores([Score()] * len(pairs), speaker_count)
    problems: list[Sequence[Region]] = [matched] if multiclass else [*pairs]
    blocks = [
        problems[n : n + NETWORKS_PER_STACK] for n in range(0, len(problems), NETWORKS_PER_STACK)
    ]
    score_block = partial(evaluate_networks, seed=run.seed, shuffle=shuffle, config=config)
    results = _map_blocks(score_block, blocks, run)
    scores = [score for result in results for score in result.scores]
    return Scores(scores, speaker_count, results[0].confusion if multiclass else None)


def _subsample_region(region: Region, seed: int) -> Region:
    """Return `region` with a random sample of at most `MAX_LOGISTIC_SPEAKERS` speakers."""
    size = len(region.strata)
    if size <= MAX_LOGISTIC_SPEAKERS:
        return region
    return region.take_speakers(
        make_generator(seed, region.name).permutation(size)[:MAX_LOGISTIC_SPEAKERS]
    )


def _map_blocks[Result](
    score_block: Callable[[Sequence[Sequence[Region]]], list[Result]],
    blocks: Sequence[Sequence[Sequence[Region]]],
    run: ExecutionConfig,
) -> list[Result]:
    # One BLAS thread per block is faster, and makes rounding independent of `jobs`.
    with limit_blas_threads():
        return list(chain.from_iterable(run.map(score_block, blocks, "Classifying")))
