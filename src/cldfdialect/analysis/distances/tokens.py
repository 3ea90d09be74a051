"""Tokenisation of forms for a measure, including the treatment of tone and stress."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfdialect._utils.limits import MAX_SEGMENTS_IN_FORM
from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.sequences import find_distinct_sequences
from cldfdialect.kernels.sounds import SoundType, get_sound_type, get_sound_types, sound_class
from cldfdialect.model.arrays import Column, Ints, compute_offsets, compute_run_ids, expand_runs
from cldfdialect.model.forms import STRESS_MARKS
from cldfdialect.model.transcription import (
    BOUNDARY_SYMBOL,
    GAP_SYMBOL,
    SECOND_TONEME,
    UNSTRESSED,
)
from cldfdialect.model.wordlist import Wordlist

SOUND_TYPES_BY_NAME = {"vowels": SoundType.VOWEL, "consonants": SoundType.CONSONANT}

TONE_ACCENTS = "\u030b\u0301\u0304\u0300\u030f\u030c\u0302\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9"
WEAK_SYLLABLE = 4
SYLLABLE_MARKS = {**STRESS_MARKS, WEAK_SYLLABLE: "˘"}


@dataclass(frozen=True)
class Tokenisation:
    tokens: str = "segments"
    prosody: str = "tones"
    only: str | None = None

    def __post_init__(self) -> None:
        if self.only is not None and self.prosody == "only":
            raise DialectError(f"Cannot combine `prosody='only'` with `only={self.only!r}`.")
        if self.uses_raw_text and (self.only or self.prosody != "tones"):
            raise DialectError(
                f"`only` and `prosody` require segments, but `tokens={self.tokens!r}` (also "
                "set by `preset`) compares the raw, unsegmented forms."
            )

    @property
    def uses_raw_text(self) -> bool:
        return self.tokens.startswith("typed-")

    def apply(self, wordlist: Wordlist) -> Wordlist:
        """Return `wordlist` with its forms tokenised, then deduplicated and sorted per concept."""
        if wordlist.kind != "transcriptions":
            return wordlist
        if self.uses_raw_text:
            split = split_typed_letters if self.tokens == "typed-letters" else tuple
            return replace_forms(wordlist, wordlist.responses.spelling, split)
        stress = _mark_weak_syllables(wordlist) if self.prosody == "only" else wordlist.stress
        level_count = WEAK_SYLLABLE + 1
        keys = wordlist.segments * level_count + stress
        counts = np.bincount(keys).tolist()
        tokens = [
            self.tokenise_segment(wordlist.inventory[key // level_count], key % level_count)
            if count
            else ()
            for key, count in enumerate(counts)
        ]
        inventory, segments, offsets = _encode_tokens(tokens, keys)
        starts = offsets[wordlist.form_starts]
        form = wordlist.responses.form
        return _rebuild_wordlist(
            wordlist, inventory, segments, starts, wordlist.concept_starts, form
        )

    def tokenise_segment(self, segment: str, stress: int) -> tuple[str, ...]:
        sound_type = get_sound_type(segment)
        toneless, tone = _split_tone(segment, sound_type)
        if self.prosody == "only":
            return tuple(filter(None, (SYLLABLE_MARKS.get(stress), tone)))
        if sound_type == SoundType.BOUNDARY or (
            self.only and sound_type != SOUND_TYPES_BY_NAME[self.only]
        ):
            return ()
        if self.prosody == "ignore" and not (segment := toneless):
            return ()
        # The second toneme is a tone, on a syllable with primary stress.
        has_toneme = stress == SECOND_TONEME and self.prosody != "ignore" and not self.only
        if stress and self.prosody == "include":
            segment = STRESS_MARKS[stress][0] + segment
        tokens = unicodedata.normalize("NFD", segment) if self.tokens == "characters" else [segment]
        return (STRESS_MARKS[SECOND_TONEME], *tokens) if has_toneme else tuple(tokens)


def _split_tone(segment: str, sound_type: SoundType) -> tuple[str, str]:
    """Split `segment` into its sound and its tone, which may be written as accents on a vowel or
    a nasal.
    """
    if sound_type == SoundType.TONE:
        return "", segment
    characters = unicodedata.normalize("NFD", segment)
    # On other consonants these accents are part of the letter, as in č and ś.
    if sound_type != SoundType.VOWEL and sound_class(segment) not in ("M", "N"):
        return segment, ""
    sound = "".join(c for c in characters if c not in TONE_ACCENTS)
    return unicodedata.normalize("NFC", sound), "".join(c for c in characters if c in TONE_ACCENTS)


def split_typed_letters(text: str) -> tuple[str, ...]:
    """Split `text` into letters with their modifiers. A stress mark or any other symbol is a
    separate token.
    """
    tokens: list[str] = []
    for character in text:
        is_modifier = unicodedata.category(character) in ("Mn", "Lm", "Sk") or character in ":·"
        after_letter = tokens and unicodedata.category(tokens[-1][0]) in ("Ll", "Lu", "Lo", "Lt")
        if is_modifier and after_letter and character not in "ˈˌ":
            tokens[-1] += character
        else:
            tokens.append(character)
    return tuple(tokens)


def replace_forms(
    wordlist: Wordlist, texts: Column[str], split: Callable[[str], Sequence[str]]
) -> Wordlist:
    """Return `wordlist` with the form of each response replaced by `split` of its entry in
    `texts`.
    """
    keys = wordlist.responses.concept.astype(np.int64) * len(texts.values) + texts.codes
    pairs, form = np.unique(keys, return_inverse=True)
    concept, text = np.divmod(pairs, len(texts.values))
    inventory, segments, starts = _encode_tokens([split(value) for value in texts.values], text)
    concept_starts = np.searchsorted(concept, np.arange(len(wordlist.concepts) + 1))
    return _rebuild_wordlist(wordlist, inventory, segments, starts, concept_starts, form)


def _mark_weak_syllables(wordlist: Wordlist) -> Ints:
    """Return the stress codes with `WEAK_SYLLABLE` on each unstressed syllable before a form's
    last stress, so that the position of the stress affects the distance.
    """
    form, stress = compute_run_ids(wordlist.form_starts), wordlist.stress
    vowel = (get_sound_types(wordlist.inventory) == SoundType.VOWEL)[wordlist.segments]
    continues = np.append(False, vowel[:-1] & (form[:-1] == form[1:]))
    stress_counts = compute_offsets(stress != UNSTRESSED)
    stress_follows = stress_counts[wordlist.form_starts[form + 1]] > stress_counts[1:]
    weak = vowel & ~continues & stress_follows & (stress == UNSTRESSED)
    return np.where(weak, WEAK_SYLLABLE, stress)


def _encode_tokens(
    tokens: Sequence[Sequence[str]], keys: Ints
) -> tuple[tuple[str, ...], Ints, Ints]:
    """Return the inventory, the concatenated codes of `tokens[key]` for `keys`, and their
    offsets.
    """
    symbols = Column.from_rows([token for group in tokens for token in group]).sort_values()
    inventory = (GAP_SYMBOL, BOUNDARY_SYMBOL, *symbols.values)
    codes = symbols.codes + 2
    lengths = np.array([len(group) for group in tokens], int)
    if (lengths[keys] == 1).all():
        return inventory, codes[compute_offsets(lengths)[keys]], np.arange(len(keys) + 1)
    return (
        inventory,
        codes[expand_runs(compute_offsets(lengths), keys)],
        compute_offsets(lengths[keys]),
    )


def _rebuild_wordlist(
    wordlist: Wordlist,
    inventory: tuple[str, ...],
    segments: Ints,
    form_starts: Ints,
    concept_starts: Ints,
    form: Ints,
) -> Wordlist:
    """Return `wordlist` with the given forms, deduplicated and sorted per concept. `form` is the
    form index of each response.
    """
    lengths = np.diff(form_starts)
    if lengths.max(initial=0) > MAX_SEGMENTS_IN_FORM:
        response = np.argmax(lengths[form])
        site = wordlist.sites.ids[wordlist.responses.site[response]]
        concept = wordlist.concepts.ids[wordlist.responses.concept[response]]
        raise DialectError(
            f'The form of site "{site}" for "{concept}" has {lengths.max():,} tokens; '
            f"the limit is {MAX_SEGMENTS_IN_FORM:,}."
        )
    representatives, indices, concept_starts = find_distinct_sequences(
        segments, form_starts, concept_starts
    )
    segments = segments[expand_runs(form_starts, representatives)]
    return replace(
        wordlist,
        inventory=inventory,
        segments=segments,
        stress=np.zeros(len(segments), np.int8),
        form_starts=compute_offsets(lengths[representatives]),
        concept_starts=concept_starts,
        responses=replace(wordlist.responses, form=indices[form]),
        judgements=None,
    )
