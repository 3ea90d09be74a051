"""Estimation of cognate sets by clustering the stems of each concept."""

from itertools import pairwise

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.analysis.cognates.model import fit_cognate_model, normalise_costs
from cldfdialect.analysis.cognates.stems import extract_stems
from cldfdialect.kernels.edit_distance import compute_edit_distances
from cldfdialect.kernels.linkage import AVERAGE, compute_linkage
from cldfdialect.kernels.trees import to_condensed
from cldfdialect.model.arrays import Column, Floats, Ints, expand_runs
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import track_progress

TOLERANCE = 1e-5
"""Exceeds the rounding error of `compute_edit_distances`."""
BYTES_PER_PAIR = 28


def estimate_cognate_sets(
    wordlist: Wordlist, training: Wordlist
) -> tuple[Ints, Ints, Column[tuple[int, ...]]]:
    """Return, for each stem of each response, the response index, the set label within the
    concept, and the segment positions. `training` must have the inventory of `wordlist`.
    """
    stems = extract_stems(wordlist)
    size = int(np.diff(stems.concept_starts).max())
    check_memory(
        BYTES_PER_PAIR * size**2,
        f"Estimating the cognates of {size:,} forms",
        "Use `cognates='concept'`.",
    )
    costs, threshold = fit_cognate_model(stems if training is wordlist else extract_stems(training))
    deletions = stems.sum_by_sequence(costs[0])
    labels = np.zeros(len(deletions), np.int64)
    matrices = compute_edit_distances(
        stems.codes, stems.starts, stems.concept_starts, costs, "none"
    )
    matrices = track_progress(matrices, len(wordlist.concepts), "Estimating cognates")
    for matrix, (start, stop) in zip(matrices, pairwise(stems.concept_starts), strict=True):
        distances = normalise_costs(matrix, deletions[start:stop, None], deletions[start:stop])
        if distances.max(initial=0) > threshold + TOLERANCE:
            labels[start:stop] = _cluster_sequences(distances, stems.weights[start:stop], threshold)

    forms = wordlist.responses.form
    stem_indices = expand_runs(stems.form_starts, forms)
    response = np.repeat(np.arange(len(forms)), np.diff(stems.form_starts)[forms])
    return response, labels[stems.sequence[stem_indices]], stems.parts.take(stem_indices)


def _cluster_sequences(distances: Floats, weights: Floats, threshold: float) -> list[int]:
    """Return a cluster label per sequence, by average linkage with leaf `weights`."""
    size = len(weights)
    merges = compute_linkage(to_condensed(distances), size, AVERAGE, weights)
    children = merges[merges[:, 2] <= threshold + TOLERANCE, :2].astype(int).tolist()
    roots = list(range(size + len(children)))
    for node, (left, right) in reversed(list(enumerate(children, size))):
        roots[left] = roots[right] = roots[node]
    return roots[:size]
