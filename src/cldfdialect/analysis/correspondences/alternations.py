"""The alignment columns in which one segment prevails inside a group and another outside it."""

from dataclasses import dataclass

import numpy as np

from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.model.arrays import Floats, Ints, Mask, expand_runs

MIN_CONTRAST = 0.2
"""The minimum difference between the sides in the relative frequency of each segment."""
MIN_FORM_COUNT = 3
"""The forms that a column needs on each side; a smaller side needs half of its sites."""
MIN_MODE_RATIO = 0.7
"""On a divided side, the minimum frequency of a segment relative to the most frequent one."""
MAX_STRAY_RATE = 0.1
"""The maximum relative frequency of a segment on a side that does not use it."""

_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class AlternatingColumns:
    """Parallel arrays with one element for each alternating column of a `CooccurrenceIndex`."""

    entry_pairs: Ints
    """The index in `first`, `second` and `pair_slot` of the two prevailing entries."""
    contrast: Floats
    """The mean, over the two segments, of the difference in relative frequency between sides."""
    coverage: Floats
    """The geometric mean, over the two sides, of the share of the sites that have a form."""
    is_mode: Mask
    """With shape `[side, column]`: whether the side's segment is its unique mode."""


def find_alternating_columns(
    index: CooccurrenceIndex, counts: Floats, site_counts: tuple[int, int]
) -> AlternatingColumns:
    """Return the columns whose modal segment differs between the two sides.

    One side may be divided among segments of similar frequency, if it hardly uses the other side's
    unique mode. Such a column is returned once for each of those segments.

    `counts` has shape `[side, entry]`, and `site_counts` is the number of sites of each side.
    """
    starts, sizes = index.entry_starts[:-1], np.array(site_counts)[:, None]
    totals = np.add.reduceat(counts, starts, axis=1)
    maxima = np.maximum.reduceat(counts, starts, axis=1)[:, index.entry_column]
    is_modal = counts >= maxima - _TOLERANCE
    has_forms = (totals >= np.minimum(MIN_FORM_COUNT, sizes / 2) - _TOLERANCE).all(axis=0)
    has_unique_mode = np.add.reduceat(is_modal, starts, axis=1, dtype=int) == 1
    is_mode = is_modal & (has_unique_mode & has_forms)[:, index.entry_column]
    rates = counts / np.maximum(totals, _TOLERANCE)[:, index.entry_column]
    is_contrastive = rates - rates[::-1] >= MIN_CONTRAST - _TOLERANCE
    is_leading = counts >= MIN_MODE_RATIO * maxima - _TOLERANCE
    is_exclusive = is_mode & (rates > 0.5) & (rates[::-1] <= MAX_STRAY_RATE + _TOLERANCE)

    first, second = (np.flatnonzero(side) for side in is_leading & is_contrastive)
    second_starts = np.searchsorted(index.entry_column[second], np.arange(len(starts) + 1))
    columns = index.entry_column[first]
    first = first.repeat(np.diff(second_starts)[columns])
    second = second[expand_runs(second_starts, columns)]
    are_modes = np.array([is_mode[0, first], is_mode[1, second]])
    alternates = are_modes.all(axis=0) | is_exclusive[0, first] | is_exclusive[1, second]
    first, second = first[alternates], second[alternates]
    return AlternatingColumns(
        index.get_entry_pairs(first, second),
        (rates[0, first] - rates[1, first] + rates[1, second] - rates[0, second]) / 2,
        np.sqrt(np.minimum(totals[:, index.entry_column[first]] / sizes, 1).prod(axis=0)),
        are_modes[:, alternates],
    )
