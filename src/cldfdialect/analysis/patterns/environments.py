"""The search for the environment that conditions a change, by minimum description length."""

from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.patterns.classes import find_natural_classes
from cldfdialect.analysis.patterns.strings import TokenString
from cldfdialect.kernels.sounds import SoundType
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.pattern import CONSONANT, EDGE, VOWEL, Environment, Position, Side
from cldfdialect.model.transcription import BOUNDARY

# Description lengths in bits.
ENVIRONMENT_COST = 2.0
SYMBOL_COST = 3.0
SEGMENT_COST = 5.5
CLASS_COST = 6.0
SECOND_NEIGHBOUR_COST = 2.0
SET_MEMBER_COST = 5.0

MIN_HIT_COUNT = 3
MIN_HIT_SHARE = 0.25
"""The share of a change's occurrences that an environment must contain."""
MAX_MEMBER_SHARE = 0.9
MAX_SET_SIZE = 4
MIN_FAILURE_COUNT = 2
MAX_EXCLUDED_RATE = 0.5
"""Each condition must exclude `MIN_FAILURE_COUNT` failures, and cases with at most this rate."""

_ANY, _VOWEL, _CONSONANT, _EDGE = range(4)
_AFTER_VOWEL, _BEFORE_VOWEL = Environment(left=((VOWEL,),)), Environment(right=((VOWEL,),))
_INTERVOCALIC = Environment(_AFTER_VOWEL.left, _BEFORE_VOWEL.right)


class _Conditions(NamedTuple):
    """Alternative conditions. The first is no condition."""

    masks: Mask
    """Shape `[span, condition]`."""
    costs: Floats
    values: list[Side]


class EnvironmentSearch:
    """The candidate environments in one `TokenString`.

    A neighbour is `V`, `C`, `#`, a natural class, a segment or a set of segments. A second
    neighbour is considered if it is `#`, or the first is `V` or `C`.
    """

    def __init__(self, string: TokenString) -> None:
        self.string = string
        codes = np.unique(string.codes[string.codes > BOUNDARY])
        self._tones = codes[string.types[codes] == SoundType.TONE]
        self.segments = [string.inventory[code] for code in np.setdiff1d(codes, self._tones)]
        costs: dict[Position, float] = {
            (): 0,
            **{(symbol,): SYMBOL_COST for symbol in (VOWEL, CONSONANT, EDGE)},
            **{(symbol, EDGE): SEGMENT_COST for symbol in (VOWEL, CONSONANT)},
        }
        first_plain = len(costs)
        costs |= {(segment,): SEGMENT_COST for segment in self.segments if (segment,) not in costs}
        # Of two classes that fit equally well, the smaller is preferred.
        costs |= {c: CLASS_COST + len(c) / 100 for c in find_natural_classes(self.segments)}
        self._positions = list(costs)
        self._members = np.array([string.get_code_mask(position) for position in costs]).T.copy()
        self._members[:, _ANY] = True
        self._is_class = np.array([len(p) > 1 or p in ((VOWEL,), (CONSONANT,)) for p in costs])
        plain = range(first_plain, len(costs))
        options = [(first, _ANY) for first in range(len(costs))]
        options += [(first, _EDGE) for first in plain]
        options += [(first, n) for first in (_VOWEL, _CONSONANT) for n in range(1, len(costs))]
        self._first, self._second = np.array(options).T
        position_costs = np.array(list(costs.values()))
        self._costs = position_costs[self._first] + position_costs[self._second]
        self._costs[self._second != _ANY] += SECOND_NEIGHBOUR_COST

    def find_environment(
        self, starts: Ints, stops: Ints, is_hit: Mask
    ) -> tuple[Environment, float]:
        """Return the environment that best separates the spans in `is_hit`, and its cost in bits.

        It is empty unless the information gain exceeds the cost.
        """
        hit_count, span_count = int(is_hit.sum()), len(is_hit)
        if hit_count < MIN_HIT_COUNT or span_count - hit_count < MIN_FAILURE_COUNT:
            return Environment(), 0
        string, min_hits = self.string, max(MIN_HIT_COUNT, MIN_HIT_SHARE * hit_count)
        left, right = (
            self._list_neighbours(get_codes(ends, 1), get_codes(ends, 2), is_hit, min_hits)
            for get_codes, ends in (
                (string.get_left_neighbours, starts),
                (string.get_right_neighbours, stops),
            )
        )
        prosody_masks, prosodies = self._list_prosodies(starts, is_hit, min_hits)
        # The counts have the shape [prosody, left, right].
        rows = (prosody_masks[:, None, :] & left.masks.T).astype(np.float32)
        columns = right.masks.astype(np.float32)
        hits, totals = rows[..., is_hit] @ columns[is_hit], rows @ columns
        is_valid = hits >= min_hits
        for axis in range(3):
            excluded_hits = hits.take([0], axis) - hits
            excluded = totals.take([0], axis) - totals
            is_justified = (excluded - excluded_hits >= MIN_FAILURE_COUNT) & (
                excluded_hits * totals <= MAX_EXCLUDED_RATE * excluded * hits
            )
            np.moveaxis(is_justified, axis, 0)[0] = True
            is_valid &= is_justified
        indices = np.nonzero(is_valid)
        hits, totals = hits[indices].astype(float), totals[indices].astype(float)
        prosody_costs = np.array([SEGMENT_COST if p.tones else SYMBOL_COST for p in prosodies])
        prosody_costs[0] = 0
        costs = prosody_costs[indices[0]] + left.costs[indices[1]] + right.costs[indices[2]]
        costs[1:] += ENVIRONMENT_COST
        lengths = (
            costs
            + _compute_code_lengths(hits, totals)
            + _compute_code_lengths(hit_count - hits, span_count - totals)
        )
        best = lengths.round(6).argmin()
        prosody, left_index, right_index = (index[best] for index in indices)
        stress, tones = prosodies[prosody].stress, prosodies[prosody].tones
        environment = Environment(
            left.values[left_index][::-1], right.values[right_index], stress, tones
        )
        if environment in (_AFTER_VOWEL, _BEFORE_VOWEL):
            # Without a hit next to a consonant or an edge, the change is only known between vowels.
            is_intervocalic = string.match_environment(_INTERVOCALIC, starts, stops)
            if is_hit[is_intervocalic].sum() == hits[best]:
                environment = _INTERVOCALIC
        return environment, float(costs[best])

    def _list_neighbours(
        self, first_codes: Ints, second_codes: Ints, is_hit: Mask, min_hits: float
    ) -> _Conditions:
        """Return the conditions on one side that contain `min_hits`, nearest neighbour first."""
        first, second = self._members[first_codes], self._members[second_codes]
        hit_counts = first[is_hit].T.astype(np.float32) @ second[is_hit].astype(np.float32)
        size = len(self._members)
        hits = np.bincount(first_codes[is_hit], minlength=size)
        is_supported = hit_counts[self._first, self._second] >= min_hits
        # A class is not stated on the evidence of one member: `s_` is not widened to `C_`.
        largest_counts = (self._members * hits[:, None]).max(axis=0)
        has_one_member = self._is_class & (largest_counts > MAX_MEMBER_SHARE * hit_counts[:, _ANY])
        options = np.flatnonzero(is_supported & ~has_one_member[self._first])
        first_indices, second_indices = self._first[options], self._second[options]
        masks, costs = first[:, first_indices] & second[:, second_indices], self._costs[options]
        values = [
            tuple(self._positions[index] for index in pair if index != _ANY)
            for pair in zip(first_indices.tolist(), second_indices.tolist(), strict=True)
        ]
        # The one set that is no natural class: the neighbours with which the change is the norm.
        is_member = (hits > 1) & (2 * hits > np.bincount(first_codes, minlength=size))
        is_member[: BOUNDARY + 1] = False
        if 1 < len(codes := np.flatnonzero(is_member)) <= MAX_SET_SIZE:
            masks = np.column_stack([masks, is_member[first_codes]])
            costs = np.append(costs, SET_MEMBER_COST * len(codes))
            values.append((tuple(self.string.inventory[code] for code in codes.tolist()),))
        return _Conditions(masks, costs, values)

    def _list_prosodies(
        self, starts: Ints, is_hit: Mask, min_hits: float
    ) -> tuple[Mask, list[Environment]]:
        """Return the masks, with shape `[condition, span]`, of no condition, stress and tones."""
        string = self.string
        prosodies = [Environment()]
        if string.has_stress:
            prosodies += [Environment(stress=True), Environment(stress=False)]
        if len(self._tones):
            counts = np.bincount(string.syllable_tone[starts[is_hit]], minlength=len(string.types))
            frequent = self._tones[counts[self._tones] >= min_hits]
            prosodies += [Environment(tones=(string.inventory[code],)) for code in frequent]
        return np.array([string.match_environment(p, starts, starts) for p in prosodies]), prosodies


def _compute_code_lengths(hits: Floats, totals: Floats) -> Floats:
    """Return the bits that encode which of `totals` cases are the `hits`: n H(hits / n)."""
    counts = np.array([totals, hits, totals - hits])
    terms = counts * np.log2(np.maximum(counts, 1))
    lengths: Floats = terms[0] - terms[1] - terms[2]
    return lengths
