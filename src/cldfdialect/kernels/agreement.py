"""The agreement between two partitions of the same sites."""

import numpy as np

from cldfdialect.kernels.cuts import compute_contingency_table
from cldfdialect.model.arrays import Ints


def compute_adjusted_rand_index(first: Ints, second: Ints) -> float:
    """Return the index of Hubert & Arabie (1985): 1 for equal partitions, about 0 for
    independent.
    """

    def count_pairs(sizes: Ints) -> float:
        return float(np.sum(sizes * (sizes - 1.0)) / 2)

    table = compute_contingency_table(first, second)
    first_pair_count, second_pair_count = (
        count_pairs(table.sum(axis=1)),
        count_pairs(table.sum(axis=0)),
    )
    expected = first_pair_count * second_pair_count / max(1, count_pairs(np.array(len(first))))
    maximum = (first_pair_count + second_pair_count) / 2
    return (count_pairs(table) - expected) / (maximum - expected) if maximum > expected else 1.0
