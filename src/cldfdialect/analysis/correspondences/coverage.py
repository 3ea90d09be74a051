"""The number of concepts in which a group can be compared with the other sites."""

import numpy as np

from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import sum_by_key
from cldfdialect.model.groups import Group


def count_shared_concepts(alignments: Alignments, group: Group) -> int:
    """Return the number of concepts with a cognate set that most sites of both sides use."""
    cognates = alignments.cognates
    is_shared = np.ones(len(cognates.set_concept), bool)
    for side in (group.inside, group.outside):
        weights = sum_by_key(cognates.row_set, alignments.compute_row_weights(side), len(is_shared))
        is_shared &= weights > side.sum() / 2
    return len(np.unique(cognates.set_concept[is_shared]))
