"""Segment distances from the binary features of CLTS sounds."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Floats, SegmentInput
from cldfdialect_levenshtein.segments.description import describe_inventory
from cldfdialect_levenshtein.segments.syllabicity import build_cost_matrix, compute_alignable_mask

FEATURES_FOR_FULL_COST = 10
MIN_FEATURE_DIFFERENCE = 0.5


@dataclass(frozen=True)
class CltsFeatures:
    """Costs that grow with the logarithm of the number of differing CLTS features.

    Ten features cost 1, as an indel does. A difference that no feature shows counts as half of one.
    """

    name: ClassVar[str] = "features"

    def costs(self, data: SegmentInput) -> Floats:
        from scipy.spatial.distance import cdist
        from soundvectors import FeatureBundle, SoundVectors

        sounds, features = describe_inventory(data), SoundVectors()
        unknown = np.full(len(FeatureBundle.fields()), np.nan)
        vectors = {name: features.get_vec(name) for name in {s.name for s in sounds} if name}
        # Features are -1, 0 or 1; stress is an additional feature.
        stress = {"": -1, "ˌ": 0}
        rows = [[*vectors.get(s.name, unknown), stress.get(s.stress, 1)] for s in sounds]
        differences = np.maximum(cdist(rows, rows, "cityblock") / 2, MIN_FEATURE_DIFFERENCE)
        # fmin also turns the NaN of an unknown segment into 1.
        costs = np.fmin(np.log1p(differences) / np.log1p(FEATURES_FOR_FULL_COST), 1)
        return build_cost_matrix(costs, 1, compute_alignable_mask(data.inventory))
