"""Alignment of all takes of a word to one template, along their DTW paths."""

import math
from collections.abc import Sequence

import numpy as np

from cldfdialect import Floats, Ints, WordAlignment
from cldfdialect.audio.clips import Clip
from cldfdialect.kernels.compiled import compiled
from cldfdialect_acoustic.dtw.warping import Block, PackedTakes, compute_dtw_distances

#: The template is the medoid of at most this many takes.
MAX_CANDIDATE_COUNT = 150


def align_takes(clips: Sequence[Clip], takes: Sequence[Floats], cosine: bool) -> WordAlignment:
    """Warp the frames `takes` of `clips` onto their medoid."""
    candidates = range(0, len(takes), math.ceil(len(takes) / MAX_CANDIDATE_COUNT))
    sample = PackedTakes.from_frames([takes[index] for index in candidates], cosine)
    medoid = candidates[compute_dtw_distances(Block(sample, None, cosine, None)).sum(0).argmin()]
    packed = PackedTakes.from_frames(takes, cosine)
    take_frames = np.split(packed.frames, packed.starts[1:-1])
    template = take_frames[medoid]
    aligned = np.empty((len(takes), *template.shape), np.float32)
    intervals = np.empty((len(takes), len(template), 2))
    for index, (clip, frames) in enumerate(zip(clips, take_frames, strict=True)):
        squared = np.vecdot(template, template)[:, None] + np.vecdot(frames, frames)
        squared = (squared - 2 * template @ frames.T).clip(min=0)
        spans = find_path_spans(squared if cosine else np.sqrt(squared))
        aligned[index] = [frames[start:stop].mean(axis=0) for start, stop in spans]
        intervals[index] = np.linspace(*clip.speech_interval, len(frames) + 1)[spans]
    return WordAlignment([clip.recording for clip in clips], aligned, intervals)


@compiled()
def find_path_spans(costs: Floats) -> Ints:
    """Return, for each row of `costs`, the start and stop of its columns on the `symmetric2`
    path.
    """
    row_count, column_count = costs.shape
    totals = np.full((row_count + 1, column_count + 1), np.inf)
    totals[0, 0] = 0
    for i in range(row_count):
        for j in range(column_count):
            cost = costs[i, j]
            totals[i + 1, j + 1] = cost + min(
                totals[i, j] + cost, totals[i, j + 1], totals[i + 1, j]
            )
    spans = np.zeros((row_count, 2), np.int64)
    i, j = row_count - 1, column_count - 1
    while i >= 0:
        spans[i, 0], spans[i, 1] = j, max(spans[i, 1], j + 1)
        diagonal, upper, left = totals[i, j] + costs[i, j], totals[i, j + 1], totals[i + 1, j]
        if diagonal <= min(upper, left):
            i, j = i - 1, j - 1
        elif upper <= left:
            i -= 1
        else:
            j -= 1
    return spans
