"""Finding the distinct sequences of each group: forms of segments, or cells of forms."""

import numpy as np

from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Ints


def find_distinct_sequences(
    values: Ints, starts: Ints, group_starts: Ints
) -> tuple[Ints, Ints, Ints]:
    """Index the distinct sequences of each group in lexicographic order.

    Sequence `s` is `values[starts[s]:starts[s + 1]]`, and group `g` holds the sequences
    `group_starts[g]:group_starts[g + 1]`. Return the first occurrence of each distinct sequence,
    the distinct-sequence index of every sequence, and the offsets of the groups among the
    distinct sequences.
    """
    representatives, indices, first_equal = (np.empty(len(starts) - 1, np.int32) for _ in range(3))
    offsets = np.zeros(len(group_starts), np.int64)
    _sort_distinct(
        np.ascontiguousarray(values, np.int32),
        np.ascontiguousarray(starts, np.int64),
        np.ascontiguousarray(group_starts, np.int64),
        representatives,
        first_equal,
        offsets,
    )
    representatives = representatives[: offsets[-1]]
    indices[representatives] = np.arange(len(representatives))
    return representatives, indices[first_equal], offsets


@compiled
def _sort_distinct(
    values: Ints,
    starts: Ints,
    group_starts: Ints,
    representatives: Ints,
    first_equal: Ints,
    offsets: Ints,
) -> None:
    """Insert each new sequence into the sorted `representatives` of its group, and record in
    `first_equal` the first identical sequence.
    """
    count = 0
    for group in range(len(group_starts) - 1):
        for new in range(group_starts[group], group_starts[group + 1]):
            low, high = offsets[group], count
            first_equal[new] = new
            while low < high:
                middle = (low + high) >> 1
                old = representatives[middle]
                a, a_end, b, b_end = starts[new], starts[new + 1], starts[old], starts[old + 1]
                while a < a_end and b < b_end and values[a] == values[b]:
                    a, b = a + 1, b + 1
                order = values[a] - values[b] if a < a_end and b < b_end else a_end - a - b_end + b
                if order == 0:
                    first_equal[new] = old
                    break
                low, high = (low, middle) if order < 0 else (middle + 1, high)
            if first_equal[new] == new:
                for k in range(count - low):
                    representatives[np.uint64(count - k)] = representatives[
                        np.uint64(count - k - 1)
                    ]
                representatives[low] = new
                count += 1
        offsets[group + 1] = count
