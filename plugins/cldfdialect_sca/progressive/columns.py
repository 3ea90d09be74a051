"""Parallel alignment of all sets, each with the scores restricted to its labels."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from cldfdialect import ExecutionConfig, Floats, Ints
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect_sca.progressive.labels import TIERS, LabelledSets
from cldfdialect_sca.progressive.search import align_set
from cldfdialect_sca.progressive.weights import forbid_mixed_pairs

RESOLUTION = 256
CELLS_PER_BLOCK = 200_000


def compute_cost_units(sets: LabelledSets) -> Floats:
    """Return, for each set, the scale of its costs: the score contribution of a form of average
    mass to a column that contains all forms.
    """
    masses = np.add.reduceat(sets.masses, sets.set_starts[:-1])
    return masses * np.sqrt(masses) / np.diff(sets.set_starts)


def compute_form_orders(sets: LabelledSets, *keys: Ints) -> Ints:
    """Return, for each of `keys`, the forms of each set sorted by that key, then by descending
    mass.
    """
    set_indices = np.repeat(np.arange(len(sets.set_starts) - 1), np.diff(sets.set_starts))
    return np.array([np.lexsort((-sets.masses, key, set_indices)) for key in keys])


def find_best_columns(
    sets: LabelledSets,
    sound_scores: Floats,
    weights: Mapping[str, float],
    run: ExecutionConfig,
    orders: Ints | None = None,
) -> Ints:
    """Return the alignment column of each segment. By default, `orders` adds the forms by
    descending length and by descending mass.
    """
    if orders is None:
        orders = compute_form_orders(sets, -np.diff(sets.form_starts), -sets.masses)

    def get_label_weights(kind: str) -> Floats:
        return RESOLUTION * np.array([weights.get(f"{kind} {t}", 0) for t in TIERS])[sets.tiers]

    search = partial(
        _align_block,
        sets,
        orders,
        np.rint(RESOLUTION * forbid_mixed_pairs(sound_scores, sets.sounds)),
        np.rint(get_label_weights("same")),
        get_label_weights("distinct"),
        RESOLUTION * weights["distinct link"],
        compute_cost_units(sets),
    )
    cell_counts = np.add.reduceat(np.diff(sets.form_starts) ** 2, sets.set_starts[:-1])
    blocks = split_into_blocks(cell_counts, CELLS_PER_BLOCK)
    # Use threads only: transferring the labels would take longer than aligning them.
    return np.concatenate(list(replace(run, scheduler=None).map(search, blocks, "Aligning")))


def _align_block(
    sets: LabelledSets,
    orders: Ints,
    pair_scores: Floats,
    match_scores: Floats,
    label_costs: Floats,
    link_cost: float,
    units: Floats,
    block: slice,
) -> Ints:
    """Return the alignment column of each segment of the sets in `block`."""
    results = []
    for set_index in range(block.start, block.stop):
        first, stop = sets.set_starts[set_index : set_index + 2]
        starts = sets.form_starts[first : stop + 1]
        labels = sets.labels[starts[0] : starts[-1]]
        is_used = np.bincount(labels.ravel()) > 0
        used, sounds = is_used.nonzero()[0], is_used[: len(pair_scores)].nonzero()[0]
        results.append(
            align_set(
                (is_used.cumsum() - 1)[labels],
                starts - starts[0],
                sets.masses[first:stop],
                np.subtract(orders[:, first:stop], first, order="C"),
                pair_scores.take(sounds, 0).take(sounds, 1),
                match_scores[used],
                label_costs[used] * units[set_index],
                link_cost * units[set_index],
            )
        )
    return np.concatenate(results)
