"""Forms concatenated into one token array, in which sequences and environments are matched."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cldfdialect.kernels.sounds import SoundType, get_sound_types
from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.pattern import CONSONANT, EDGE, VOWEL, Environment, Position, Side
from cldfdialect.model.transcription import BOUNDARY, GAP

_CLASS_TYPES = {
    VOWEL: (SoundType.VOWEL,),
    CONSONANT: (SoundType.CONSONANT, SoundType.UNKNOWN),
    EDGE: (SoundType.GAP, SoundType.BOUNDARY),
}


class TokenString:
    """The segments of aligned rows without their gaps, and a separator around each row.

    A span is a half-open range of tokens, given as `starts` and `stops`. An empty span is the
    position before its start.

    Attributes
    ----------
    codes : ndarray of int
        The inventory code of each token. The separator has the code `GAP`.
    cell_token : ndarray of int
        For each cell, its token or, for a gap, the next token.
    """

    def __init__(
        self, cells: Ints, cell_row: Ints, is_stressed: Mask, inventory: Sequence[str]
    ) -> None:
        self.inventory, self.types = inventory, get_sound_types(inventory)
        is_segment = cells != GAP
        self.cell_token = np.cumsum(is_segment) - is_segment + cell_row + 1
        self.codes = np.full(is_segment.sum() + cell_row.max(initial=-1) + 2, GAP, np.int32)
        self.codes[self.cell_token[is_segment]] = cells[is_segment]
        self._is_stressed = np.zeros(len(self.codes), bool)
        self._is_stressed[self.cell_token[is_segment & is_stressed]] = True
        self.has_stress = bool(self._is_stressed.any())
        is_neighbour = self.types[self.codes] != SoundType.TONE
        self._neighbours = self.codes[is_neighbour]
        self._neighbour_counts = np.concatenate([[0], np.cumsum(is_neighbour)])
        self._code_masks: dict[Position, Mask] = {}

    def get_code_mask(self, position: Position) -> Mask:
        """Return the mask of the inventory codes that `position` matches."""
        if position not in self._code_masks:
            mask = np.array([segment in position for segment in self.inventory])
            for symbol in _CLASS_TYPES.keys() & position:
                mask |= np.isin(self.types, _CLASS_TYPES[symbol])
            self._code_masks[position] = mask
        return self._code_masks[position]

    def find_sequence(self, side: Side) -> Ints:
        """Return the start of each occurrence of `side`; for an empty `side`, every position."""
        if not side:
            return np.arange(1, len(self.codes))
        starts = np.flatnonzero(self.get_code_mask(side[0])[self.codes])
        for offset, position in enumerate(side[1:], 1):
            codes = self.codes.take(starts + offset, mode="clip")
            starts = starts[self.get_code_mask(position)[codes]]
        return starts

    def get_left_neighbours(self, starts: Ints, distance: int) -> Ints:
        """Return the code at `distance` before each span, skipping tones."""
        return self._neighbours.take(self._neighbour_counts[starts] - distance, mode="clip")

    def get_right_neighbours(self, stops: Ints, distance: int) -> Ints:
        """Return the code at `distance` after each span, skipping tones."""
        return self._neighbours.take(self._neighbour_counts[stops] + distance - 1, mode="clip")

    def match_environment(self, environment: Environment, starts: Ints, stops: Ints) -> Mask:
        """Return the mask of the spans that are in `environment`."""
        matches = np.ones(len(starts), bool)
        for side, ends, get_neighbours in (
            (environment.left[::-1], starts, self.get_left_neighbours),
            (environment.right, stops, self.get_right_neighbours),
        ):
            for distance, position in enumerate(side, 1):
                codes = get_neighbours(ends, distance)
                matches &= self.get_code_mask(position)[codes]
                if distance < len(side):  # The next neighbour would be in another row.
                    matches &= codes != GAP
        if environment.stress is not None:
            matches &= self.syllable_stress[starts] == environment.stress
        if environment.tones:
            matches &= self.get_code_mask(environment.tones)[self.syllable_tone[starts]]
        return matches

    @cached_property
    def syllable_stress(self) -> Mask:
        """Whether the next vowel of each token's morpheme, or else the last, is stressed."""
        following, preceding = self._find_nearest(SoundType.VOWEL)
        return self._is_stressed[np.where(self.codes[following] > BOUNDARY, following, preceding)]

    @cached_property
    def syllable_tone(self) -> Ints:
        """The code of the next tone in each token's morpheme, or else of an edge."""
        return self.codes[self._find_nearest(SoundType.TONE)[0]]

    def _find_nearest(self, sound_type: SoundType) -> tuple[Ints, Ints]:
        """Return the tokens at or after, and before, each token that are edges or of that type."""
        tokens = np.flatnonzero((self.types[self.codes] == sound_type) | (self.codes <= BOUNDARY))
        ranks = np.searchsorted(tokens, np.arange(len(self.codes)))
        return tokens[ranks], tokens[ranks - 1]
