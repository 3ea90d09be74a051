"""The constants that define the candidate slots and their feature vectors."""

import numpy as np

CANDIDATE_COUNT = 9
SLOT_COUNT = CANDIDATE_COUNT + 1
"""The last slot stands for all labels that are not candidates."""
MIN_CANDIDATE_SCORE = 0.002
EPSILON = 0.002

# The contexts: none; the class on the left; on the right; the segment on the left; on the right;
# both segments. The match level of a side is 0, 1 for the same class, or 2 for the same segment.
MIN_LEFT_LEVELS, MIN_RIGHT_LEVELS = np.array([[0, 1, 0, 2, 0, 2], [0, 0, 1, 0, 2, 2]])
CONTEXT_COUNT = len(MIN_LEFT_LEVELS)
KERNEL_COUNT = 4
MIN_SIMILARITY = 0.15

# Offsets of the feature groups that follow the correspondences. The caller fills the last feature.
VOTES = 2 * CONTEXT_COUNT + 4
NEIGHBOURS = VOTES + 6
PHONOTACTICS = NEIGHBOURS + 2 * KERNEL_COUNT
DESCRIPTION = PHONOTACTICS + 6
FEATURE_COUNT = DESCRIPTION + 14
