"""Segment distances with a few fixed costs."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Floats, Mask, SegmentInput
from cldfdialect.kernels.clts import get_base_letters
from cldfdialect_levenshtein.options import check_non_negative
from cldfdialect_levenshtein.segments.syllabicity import (
    build_cost_matrix,
    compute_alignable_mask,
)


@dataclass(frozen=True)
class Unit:
    """The same cost for any two different segments: plain Levenshtein distance."""

    name: ClassVar[str] = "unit"

    substitution: float = 1.0
    indel: float = 1.0

    def __post_init__(self) -> None:
        check_non_negative(self, "substitution", "indel")

    def costs(self, data: SegmentInput) -> Floats:
        size = len(data.inventory)
        return build_cost_matrix(self.substitution, self.indel, np.ones((size, size), bool))


@dataclass(frozen=True)
class VowelConsonant(Unit):
    """As `unit`, but a vowel is never aligned with a consonant, and a tone only with a tone.

    Glides and syllabic consonants may be aligned with vowels, and schwa with sonorants.
    """

    name: ClassVar[str] = "vowel-consonant"

    def costs(self, data: SegmentInput) -> Floats:
        return build_cost_matrix(
            self.substitution, self.indel, compute_alignable_mask(data.inventory)
        )


@dataclass(frozen=True)
class SoundClasses:
    """As `vowel-consonant`, but cheaper within a sound class of List's SCA model.

    within: the cost between two segments of one class.
    """

    name: ClassVar[str] = "sca"

    within: float = 0.5

    def __post_init__(self) -> None:
        check_non_negative(self, "within")

    def costs(self, data: SegmentInput) -> Floats:
        from cldfdialect.kernels.sounds import UNKNOWN_CLASS, sound_class

        classes = [sound_class(segment) for segment in data.inventory]
        is_same_class = _compare_labels(classes, ignored=UNKNOWN_CLASS)
        return build_cost_matrix(
            np.where(is_same_class, self.within, 1), 1, compute_alignable_mask(data.inventory)
        )


@dataclass(frozen=True)
class Gabmap:
    """The costs of Gabmap's tokenised measure.

    The same letter with other modifiers costs 0.5, a vowel against a consonant 2, an indel of
    stress or punctuation 0.5, and all else 1.
    """

    name: ClassVar[str] = "gabmap"

    def costs(self, data: SegmentInput) -> Floats:
        from cldfdialect.kernels.sounds import SoundType, get_sound_types

        letters = [get_base_letters(segment) for segment in data.inventory]
        types = get_sound_types(letters)
        is_vowel_consonant = np.outer(types == SoundType.VOWEL, types == SoundType.CONSONANT)
        substitutions = np.select(
            [_compare_labels(letters, ignored=""), is_vowel_consonant | is_vowel_consonant.T],
            [0.5, 2],
            1,
        )
        indels = np.array([1 if letter else 0.5 for letter in letters])
        return build_cost_matrix(substitutions, indels, np.ones(is_vowel_consonant.shape, bool))


def _compare_labels(labels: list[str], ignored: str) -> Mask:
    """Return the matrix of equality between `labels`; the label `ignored` equals nothing."""
    column = np.array(labels)[:, None]
    return np.logical_and(column == column.T, column != ignored)
