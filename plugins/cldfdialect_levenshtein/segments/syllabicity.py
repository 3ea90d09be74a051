"""The syllabicity constraint: vowels are aligned with vowels, consonants with consonants."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from cldfdialect import GAP, Floats, Mask
from cldfdialect.kernels.clts import get_base_letters

# Two segments may be aligned if they have a role in common.
VOWEL, CONSONANT, TONE, MARK, SCHWA_OR_SONORANT = (1 << bit for bit in range(5))

GLIDES = frozenset("jwɥɰ")
SYLLABICITY_MARKS = frozenset("\u0329\u030d\u032f\u0311")  # Syllabic, non-syllabic; below, above.
SONORANT_CLASSES = frozenset("MNLRWJ")


def compute_alignable_mask(inventory: Sequence[str]) -> Mask:
    """Return the mask of the segment pairs that may be aligned. Glides and syllabic consonants
    also match vowels, and schwa also matches sonorants.
    """
    roles = np.array([_get_roles(segment) for segment in inventory], np.uint8)
    return (roles[:, None] & roles) != 0


def build_cost_matrix(
    substitutions: Floats | float, indels: Floats | float, allowed: Mask
) -> Floats:
    """Return a cost matrix with `indels` in the gap's row and column, and infinity where
    `allowed` is false.
    """
    costs = np.where(allowed, substitutions, np.inf)
    costs[GAP, :] = costs[:, GAP] = indels
    np.fill_diagonal(costs, 0)
    return costs


def _get_roles(segment: str) -> int:
    """Return the bit mask of the roles of `segment`."""
    from cldfdialect.kernels.sounds import SoundType, get_sound_type, sound_class

    sound_type, letters = get_sound_type(segment), get_base_letters(segment)
    if sound_type == SoundType.TONE:
        return TONE
    if all(unicodedata.category(character) in ("Mn", "Lm", "Sk") for character in segment):
        return MARK
    syllabicity_marks = SYLLABICITY_MARKS.intersection(unicodedata.normalize("NFD", segment))
    if (
        syllabicity_marks
        or letters in GLIDES
        or sound_type not in (SoundType.VOWEL, SoundType.CONSONANT)
    ):
        return VOWEL | CONSONANT
    if sound_type == SoundType.VOWEL:
        return VOWEL | SCHWA_OR_SONORANT * (letters in ("ə", "ɚ"))
    return CONSONANT | SCHWA_OR_SONORANT * (sound_class(segment) in SONORANT_CLASSES)
