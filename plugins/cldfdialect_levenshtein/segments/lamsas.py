"""Nerbonne and Heeringa's segment distance for LAMSAS: d = log(1 + Σ|Δf|)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Floats, SegmentInput
from cldfdialect_levenshtein.options import check_non_negative
from cldfdialect_levenshtein.segments.description import Description, describe_inventory
from cldfdialect_levenshtein.segments.syllabicity import build_cost_matrix, compute_alignable_mask

# Each feature is the sum of the values of a sound's CLTS words.
Feature = dict[str, float]

# fmt: off
ADVANCED: Feature = {"front": 2, "near-front": 1.4, "central": 0, "near-back": -2, "back": -2}
LONG: Feature = {"ultra-short": -0.5, "mid-long": 0.5, "long": 1, "ultra-long": 1}
STRESS = {"": 0, "ˌ": 0.35, "ˈ": 0.7}
VOWEL_FEATURES: list[Feature] = [
    ADVANCED | {"advanced": 1, "retracted": -1},
    {"close": 1.5, "near-close": 1, "close-mid": 0.5, "mid": 0, "open-mid": -0.5, "near-open": -1,
     "open": -1.5, "raised": 0.25, "lowered": -0.25},
    {"rounded": 1, "unrounded": -1, "more-rounded": 0.5, "less-rounded": -0.5},
    LONG,
    {"nasalized": 1},
    {"rhotacized": 1},
    {"pharyngealized": 1},
    {"devoiced": -1},
]
# The paper gives no features for consonants. These are defined here, on a comparable scale.
CONSONANT_FEATURES: list[Feature] = [
    {"bilabial": 0, "labio-velar": 0, "labio-palatal": 0, "labio-dental": 0.5, "linguolabial": 0.5,
     "dental": 1, "alveolar": 1.5, "post-alveolar": 2, "retroflex": 2.25, "alveolo-palatal": 2.5,
     "palatal": 3, "palatal-velar": 3.5, "velar": 4, "uvular": 4.5, "pharyngeal": 5,
     "epiglottal": 5.25, "glottal": 5.5, "advanced": -0.25, "retracted": 0.25},
    {"affricate": 0.5, "fricative": 1, "tap": 1.25, "trill": 1.5, "approximant": 2},
    {"voiced": 1, "devoiced": -0.5, "revoiced": 0.5},
    LONG,
    {"nasal": 1, "nasalized": 0.5, "pre-nasalized": 0.5},
    {"lateral": 1},
    {"sibilant": 0.5},
    {"syllabic": 0.5},
    {"aspirated": 0.5, "pre-aspirated": 0.5, "breathy": 0.5},
    {"ejective": 0.5, "implosive": 0.5, "glottalized": 0.5, "creaky": 0.5, "click": 2},
    {"labialized": 0.5, "labio-velar": 0.5, "labio-palatal": 0.5},
    {"palatalized": 0.5, "labio-palatal": 0.5},
    {"velarized": 0.5, "pharyngealized": 0.5, "labio-velar": 0.5},
]
# fmt: on


@dataclass(frozen=True)
class LamsasFeatures:
    """The logarithm of the summed differences in the LAMSAS features.

    Superscript segments count half. Stress is a feature of the vowel under --prosody include.

    indel: the cost of an insertion or a deletion, by default that of three feature steps.
    """

    name: ClassVar[str] = "lamsas"

    indel: float = round(math.log(1 + 3), 6)

    def __post_init__(self) -> None:
        check_non_negative(self, "indel")

    def costs(self, data: SegmentInput) -> Floats:
        from scipy.spatial.distance import cdist

        sounds = describe_inventory(data)
        # The default applies to tones, unknown segments, and consonant-vowel pairs.
        costs = np.full((len(sounds), len(sounds)), float(self.indel))
        for kinds, compute_values in (
            (("vowel", "diphthong"), _compute_vowel_features),
            (("consonant", "cluster"), _compute_consonant_features),
        ):
            if members := [n for n, sound in enumerate(sounds) if sound.name.endswith(kinds)]:
                rows = [compute_values(sounds[member]) for member in members]
                costs[np.ix_(members, members)] = np.log1p(cdist(rows, rows, "cityblock"))
        scale = np.array([0.5 if sound.superscript else 1 for sound in sounds])
        costs *= np.minimum.outer(scale, scale)
        return build_cost_matrix(costs, self.indel * scale, compute_alignable_mask(data.inventory))


def _compute_vowel_features(sound: Description) -> list[float]:
    values = _compute_features(sound, VOWEL_FEATURES)
    if sound.barred:
        values[0] -= _compute_features(sound, [ADVANCED])[0]
    elif "centralized" in sound.words:
        values[0] /= 2
    values[2] = min(max(values[2], -1), 1)
    return [*values, STRESS[sound.stress[:1]]]


def _compute_consonant_features(sound: Description) -> list[float]:
    return _compute_features(sound, CONSONANT_FEATURES)


def _compute_features(sound: Description, features: Sequence[Feature]) -> list[float]:
    """Return the value of each of `features`, averaged over the parts of a diphthong or cluster."""
    words, part_count = sound.words, sound.words.count("to") + 1
    return [sum(feature.get(word, 0) for word in words) / part_count for feature in features]
