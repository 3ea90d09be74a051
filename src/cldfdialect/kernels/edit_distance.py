"""Weighted edit distance between all the forms of a concept.

An alignment's cost is that of deleting both forms, less a *gain* for each pair of segments that it
matches. So the recursion only takes maxima, starts from zeros, and is unchanged by padding, which
lets it run on many forms at once. Gains are integers: millionths of a cost in the high bits, less
one for each match in the low bits, so that among equally cheap alignments the longest wins.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled
from cldfdialect.kernels.simd import BLOCK_SIZE, LANES, advance_row, transpose_block
from cldfdialect.model.arrays import Floats, Ints

Normalisation = Literal["alignment", "longer", "sum", "none"]

FIXED_POINT_SCALE = 1_000_000
MAX_COST = 1e9
NO_SWAPS = -1.0

# The divisor, as multiples of the summed lengths, the longer length and the number of matches.
_DIVISORS = {"alignment": (1, 0, -1), "longer": (0, 1, 0), "sum": (1, 0, 0), "none": (0, 0, 0)}


def compute_edit_distances(
    segments: Ints,
    form_starts: Ints,
    concept_starts: Ints,
    costs: Floats,
    normalisation: Normalisation = "alignment",
    swap: float | None = None,
) -> Iterator[Floats]:
    """Yield, for each concept, the square matrix of the distances between its forms.

    The arrays are those of a `Wordlist`. `costs` is symmetric, has the gap in row 0, is rounded
    to six decimals and may be infinite between two segments. `swap` is the cost of transposing
    two adjacent segments; None disallows it. Sorted forms are fastest, because the rows for
    common prefixes are reused.
    """
    segments = np.ascontiguousarray(segments, np.int32)
    form_starts = np.ascontiguousarray(form_starts, np.int64)
    costs = np.ascontiguousarray(costs, np.float64)
    lengths = np.append(np.diff(form_starts), 0)
    max_lengths = np.maximum.reduceat(lengths, concept_starts[:-1]).tolist()
    max_gain = 2 * FIXED_POINT_SCALE * float(costs[0].max()) + 2
    swap = NO_SWAPS if swap is None else float(swap)
    divisor = _DIVISORS[normalisation]
    int32_prototype, int64_prototype = np.zeros(0, np.int32), np.zeros(0, np.int64)
    for (first, stop), max_length in zip(
        pairwise(concept_starts.tolist()), max_lengths, strict=True
    ):
        bits = max_length.bit_length()
        prototype = (
            int32_prototype if max_gain * (max_length + 1) * 2**bits < 2**31 else int64_prototype
        )
        matrix = np.empty((stop - first, stop - first), np.float32)
        starts = form_starts[first : stop + 1]
        _compare_forms(segments, starts, costs, swap, max_length, bits, prototype, divisor, matrix)
        yield matrix


@compiled(inline="always")
def to_fixed_point(cost: float) -> int:
    """Convert `cost` to an integer number of millionths."""
    return int(cost * FIXED_POINT_SCALE + 0.5)


@compiled(inline="always")
def compute_match_gain(costs: Floats, a: Any, b: Any, bits: int) -> int:
    """Return the gain of matching segments `a` and `b`; negative if two indels cost no more."""
    indels = to_fixed_point(costs[0, a]) + to_fixed_point(costs[0, b])
    return (max(0, indels - to_fixed_point(min(costs[a, b], MAX_COST))) << bits) - 1


@compiled(inline="always")
def compute_swap_gain(costs: Floats, a: Any, b: Any, swap: float, bits: int) -> int:
    """Return the gain of matching the sequence `ab` with `ba`."""
    indels = 2 * (to_fixed_point(costs[a, 0]) + to_fixed_point(costs[b, 0]))
    return (max(0, indels - to_fixed_point(min(swap, MAX_COST))) << bits) - 2


@compiled(error_model="numpy")
def _compare_forms(
    segments: Ints,
    starts: Ints,
    costs: Floats,
    swap: float,
    max_length: int,
    bits: int,
    prototype: Any,
    divisor: tuple[int, int, int],
    matrix: Floats,
) -> None:
    # Scores have the dtype of `prototype`. Unsigned indices avoid Numba's wraparound check.
    integer, index = prototype.dtype.type, np.uint64
    form_count = len(matrix)

    # Recode this concept's segments from 1, iterating over the forms in reverse, so that forms
    # `f` and later use only codes below `symbol_limits[f]`. Code 0 is padding.
    local_codes = allocate_zeros(len(costs), integer)
    symbols = allocate_zeros(len(costs) + 1, integer)
    lengths, deletions = allocate_zeros(form_count, integer), allocate_zeros(form_count, integer)
    prefix_lengths, symbol_limits = (
        allocate_zeros(form_count, integer),
        allocate_zeros(form_count, integer),
    )
    forms = allocate_zeros(form_count, integer)
    symbol_count = 1
    for f in range(form_count - 1, -1, -1):
        begin, length, deletion, prefix_length = starts[f], starts[f + 1] - starts[f], 0, 0
        previous_begin = starts[max(f - 1, 0)]
        for i in range(length):
            segment = index(segments[index(begin + i)])
            deletion += to_fixed_point(costs[0, segment]) << bits
            is_equal = segments[index(previous_begin + i)] == segments[index(begin + i)]
            prefix_length += (prefix_length == i) & (previous_begin + i < begin) & is_equal
            if local_codes[segment] == 0:
                local_codes[segment], symbols[symbol_count] = symbol_count, segment
                symbol_count += 1
        lengths[f], deletions[f], prefix_lengths[f], symbol_limits[f], forms[f] = (
            length,
            deletion,
            prefix_length,
            symbol_count,
            f,
        )
    gains = allocate_zeros((symbol_count, symbol_count + BLOCK_SIZE), integer)
    for a in range(1, symbol_count):
        for b in range(1, a + 1):
            gains[a, b] = gains[b, a] = compute_match_gain(
                costs, index(symbols[a]), index(symbols[b]), bits
            )

    # A tile holds LANES forms side by side. `scores` has a row of the recursion for each prefix of
    # the form being compared with them, then a row for each segment with its gains along the tile.
    # Its rows start on a cache line.
    height, width = max_length + symbol_count + BLOCK_SIZE, (max_length + 1) * LANES
    scores = allocate_zeros((height, width), integer)
    tile = allocate_zeros(width, integer)
    low_bits, unit = integer((1 << bits) - 1), np.float32(FIXED_POINT_SCALE << bits)
    sum_factor, longer_factor, match_factor = (
        integer(divisor[0]),
        integer(divisor[1]),
        integer(divisor[2]),
    )

    for first in range(0, form_count, LANES):
        stop, step_count = min(first + LANES, form_count), 0
        for k in range(width):
            tile[k] = 0
        for g in range(first, stop):
            step_count = max(step_count, lengths[g])
            for j in range(lengths[g]):
                tile[index(j * LANES + g - first)] = local_codes[
                    index(segments[index(starts[g] + j)])
                ]
        end = index(step_count * LANES)
        for symbol in range(1, symbol_limits[first], BLOCK_SIZE):
            for k in range(0, step_count * LANES, BLOCK_SIZE):
                transpose_block(scores, max_length + 1 + symbol, k, gains, tile, symbol)

        for form in range(index(first), index(form_count)):
            start, length = starts[form], lengths[form]
            for i in range(prefix_lengths[form] if form > index(first) else 0, length):
                segment = index(segments[index(start + i)])
                advance_row(scores, i, i + 1, max_length + 1 + local_codes[segment], step_count)
                if swap >= 0 and i > 0:
                    previous = segments[start + i - 1]
                    gain = compute_swap_gain(costs, previous, segment, swap, bits)
                    for q in range(LANES, step_count * LANES):
                        best = max(scores[i + 1, q + LANES], scores[i + 1, q])
                        if (
                            tile[q] == local_codes[previous]
                            and tile[q - LANES] == local_codes[segment]
                        ):
                            best = max(best, scores[i - 1, q - LANES] + gain)
                        scores[i + 1, q + LANES] = best

            deletion_cost = deletions[form]
            for lane in range(index(stop - first)):
                other = index(first) + lane
                score = scores[index(length), end + lane]
                # Cast each step, or Numba would widen to int64 and halve the SIMD lane count.
                match_count = integer(-score & low_bits)
                cost = integer(
                    integer(deletion_cost + deletions[other]) - integer(score + match_count)
                )
                size = integer(sum_factor * integer(length + lengths[other]))
                size = integer(size + integer(longer_factor * max(length, lengths[other])))
                size = integer(size + integer(match_factor * match_count))
                scale = unit * np.float32(max(integer(1), size))
                matrix[form, other] = np.float32(cost) / scale

        # The last block may overlap the previous block or the tile, which is already symmetric.
        for lower in range(stop, form_count, BLOCK_SIZE):
            for upper in range(first, stop, BLOCK_SIZE):
                transpose_block(
                    matrix, upper, min(lower, form_count - BLOCK_SIZE), matrix, forms, upper
                )
