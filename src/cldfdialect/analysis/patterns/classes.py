"""Phonological features of segments, and the natural classes that they define."""

from collections.abc import Hashable, Sequence
from functools import cache

from cldfdialect.kernels.clts import get_clts_name
from cldfdialect.kernels.sounds import SoundType, get_sound_type
from cldfdialect.model.pattern import VOWEL, Environment, Position, SoundPattern

# Each feature, with the words of CLTS names that imply it.
_FEATURE_WORDS = {
    "front": "front near-front",
    "back": "back near-back",
    "high": "close near-close",
    "mid": "close-mid mid open-mid",
    "low": "open near-open",
    "obstruent": "stop fricative affricate implosive click",
    "liquid": "trill tap lateral",
    "labial": "bilabial labio-dental labio-velar labio-palatal",
    "coronal": "dental alveolar post-alveolar retroflex alveolo-palatal",
    "dorsal": "velar uvular",
}
_HEIGHTS = ("open", "near-open", "open-mid", "mid", "close-mid", "near-close", "close")
_MANNERS = frozenset({"stop", "fricative", "affricate", "nasal", "liquid", "glide"})
_SECONDARY_FEATURES = frozenset(
    "voiced long nasalized aspirated palatalized labialized syllabic rounded rhotacized".split()
)

# `+` requires a feature and `-` excludes it; `|` separates alternatives. Of classes with the same
# members in an inventory, the first is used.
_CLASS_DEFINITIONS = {
    "front vowels": "+vowel +front",
    "back vowels": "+vowel +back",
    "high vowels": "+vowel +high",
    "mid vowels": "+vowel +mid",
    "low vowels": "+vowel +low",
    "rounded vowels": "+vowel +rounded",
    "unrounded vowels": "+vowel -rounded",
    "long vowels": "+vowel +long",
    "short vowels": "+vowel -long",
    "nasal vowels": "+vowel +nasalized",
    "non-front vowels": "+vowel -front",
    "non-high vowels": "+vowel -high",
    "non-low vowels": "+vowel -low",
    "high front vowels": "+vowel +high +front",
    "non-low back vowels": "+vowel +back -low",
    "front vowels and palatal glides": "+vowel +front | +glide +palatal",
    "nasals": "+nasal",
    "liquids": "+liquid",
    "glides": "+glide",
    "voiceless stops": "+stop -voiced",
    "voiced stops": "+stop +voiced",
    "stops": "+stop",
    "voiceless fricatives": "+fricative -voiced",
    "voiced fricatives": "+fricative +voiced",
    "fricatives": "+fricative",
    "affricates": "+affricate",
    "sibilants": "+sibilant",
    "voiceless consonants": "+consonant -voiced",
    "voiced obstruents": "+obstruent +voiced",
    "voiced consonants": "+consonant +voiced",
    "obstruents": "+obstruent",
    "sonorants": "+consonant -obstruent",
    "labials": "+labial",
    "coronals": "+coronal",
    "palatals": "+palatal | +post-alveolar | +alveolo-palatal",
    "velars and uvulars": "+dorsal",
    "aspirates": "+aspirated",
    "long consonants": "+consonant +long",
}


@cache
def get_features(segment: str) -> frozenset[str]:
    """Return the features of `segment`. A diphthong has those of its first part."""
    words = set(get_clts_name(segment).partition(" to ")[0].split())
    features = words | {
        feature for feature, names in _FEATURE_WORDS.items() if words.intersection(names.split())
    }
    if "from" in words:
        features |= {"vowel", "long"}
    if "open" in words:  # The IPA calls [a] front, but it rarely patterns with the front vowels.
        features.discard("front")
    if "obstruent" in features:
        features.discard("liquid")
    elif "approximant" in words and "liquid" not in features:
        features.add("liquid" if "coronal" in features else "glide")
    return frozenset(features)


def find_natural_classes(segments: Sequence[str]) -> dict[Position, str]:
    """Return the name of each natural class that has several members in `segments`."""
    names: dict[Position, str] = {}
    for name in _CLASS_DEFINITIONS:
        members = tuple(segment for segment in segments if _is_member(segment, name))
        if len(members) > 1:
            names.setdefault(members, name)
    if sonorants := [segment for segment in segments if _is_member(segment, "sonorants")]:
        names[VOWEL, *sonorants] = "vowels and sonorants"
    return names


def describe_sets(
    pattern: SoundPattern, is_reverse: bool, segments: Sequence[str]
) -> tuple[str, ...]:
    """Return phrases that name the natural classes of `segments` in `pattern`.

    A set of the source, which is the inside if `is_reverse`, is named by the smallest class that
    contains it. A set of the environment is named if it is a whole class.
    """
    names = find_natural_classes(segments)
    phrases = []
    for position in pattern.inside if is_reverse else pattern.outside:
        supersets = [members for members in names if set(position) <= set(members)]
        if len(position) > 1 and supersets:
            phrases.append(names[min(supersets, key=len)])
    return (*phrases, *describe_environment(pattern.environment, segments))


def describe_environment(environment: Environment, segments: Sequence[str]) -> list[str]:
    """Return phrases such as "before front vowels" for the classes in `environment`."""
    names = find_natural_classes(segments)
    return [
        f"{preposition} {names[position]}"
        for preposition, side in (("after", environment.left), ("before", environment.right))
        for position in side
        if position in names
    ]


@cache
def get_change_keys(source: str, target: str | None) -> tuple[Hashable, ...]:
    """Return the keys that `source` > `target` shares with the parallel changes of other segments.

    Changes are parallel if they alter the same features, or give segments of one manner the same
    `target`. None is deletion.
    """
    before = get_features(source)
    if not before or get_sound_type(source) == SoundType.TONE:
        return ()
    merger_key = (target, before & _MANNERS, "vowel" in before)
    after = get_features(target) if target else frozenset()
    if not after:
        return (merger_key,)
    compared = _SECONDARY_FEATURES | _MANNERS | {"vowel"}
    height_change = 0
    if "vowel" in before & after:
        compared |= {"front", "back"}
        difference = _get_height(after) - _get_height(before)
        height_change = (difference > 0) - (difference < 0)
    # The place of articulation counts only if nothing else changes: k > h is parallel to t > θ.
    changed = (before ^ after) & compared
    if not changed and not height_change:
        changed = before ^ after
    return (changed & before, changed & after, height_change), merger_key


def get_sort_key(segment: str) -> tuple[object, ...]:
    """Return a key that sorts segments by type, then by voicing, then from front to back."""
    features = get_features(segment)
    places = ("labial", "coronal", "palatal", "dorsal", "consonant", "front", "central", "open")
    place = next((index for index, name in enumerate(places) if name in features), len(places))
    return get_sound_type(segment), "voiced" in features, place, -_get_height(features), segment


def _get_height(features: frozenset[str]) -> int:
    return next((index for index, height in enumerate(_HEIGHTS) if height in features), 0)


@cache
def _is_member(segment: str, name: str) -> bool:
    features = get_features(segment)
    return any(
        all((term[1:] in features) == (term[0] == "+") for term in alternative.split())
        for alternative in _CLASS_DEFINITIONS[name].split("|")
    )
