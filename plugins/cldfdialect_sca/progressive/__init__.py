"""The default multiple aligner: progressive profile alignment with iterative refinement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import CognateSets, Ints

BUILT_IN = "built-in"


@dataclass(frozen=True)
class Progressive:
    """Compiled profile alignment with refinement, which weighs forms by their frequency.

    segment_distance: what scores the sounds: `built-in`, or a segment distance such as `pmi`. By
    default it is the one given as `--segment-distance`, if any, and else `built-in`.
    """

    name: ClassVar[str] = "progressive"

    segment_distance: str | None = None

    def align(self, sets: CognateSets) -> Sequence[Ints]:
        from cldfdialect_sca.progressive.columns import find_best_columns
        from cldfdialect_sca.progressive.labels import LabelledSets
        from cldfdialect_sca.progressive.weights import (
            compute_sound_scores,
            convert_costs_to_scores,
            read_weights,
        )

        if not len(sets.segments):
            return []
        weights = read_weights()
        spec = self.segment_distance or (None if sets.costs_chosen else BUILT_IN)
        labelled = LabelledSets.from_cognate_sets(sets, by_segment=spec != BUILT_IN)
        if spec == BUILT_IN:
            scores = compute_sound_scores(labelled.sounds, weights)
        else:
            order = sorted(range(len(sets.inventory)), key=sets.inventory.__getitem__)
            scores = convert_costs_to_scores(sets.cost_table(spec))[np.ix_(order, order)]
        return labelled.build_matrices(find_best_columns(labelled, scores, weights, sets.run), sets)
