"""The units that cognate estimation compares: stems with their affixes, as sound classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfdialect.kernels.sequences import find_distinct_sequences
from cldfdialect.kernels.sounds import (
    UNKNOWN_CLASS,
    SoundType,
    get_sound_type,
    get_sound_types,
    sound_class,
)
from cldfdialect.model.arrays import (
    Column,
    Floats,
    Ints,
    Mask,
    compute_offsets,
    compute_run_ids,
    expand_runs,
    sum_by_key,
)
from cldfdialect.model.transcription import BOUNDARY
from cldfdialect.model.wordlist import Wordlist

MIN_STEM_LENGTH = 4
"""A shorter morpheme without a tone matches by chance too often to be compared on its own."""


class SoundClass(NamedTuple):
    """The classes of a segment, from the coarsest model to the finest."""

    is_vowel: bool
    dolgo: str
    sca: str
    asjp: str


@dataclass(frozen=True, eq=False)
class Stems:
    """The distinct sound class sequences of each concept's stems, in lexicographic order."""

    classes: list[SoundClass]
    """The sound class of each code from 1. Code 0 is the gap."""
    codes: Ints
    starts: Ints
    """Code offsets: sequence `s` is `codes[starts[s]:starts[s + 1]]`."""
    concept_starts: Ints
    """The offsets of each concept's sequences."""
    weights: Floats
    """The total response weight of each sequence."""
    form_starts: Ints
    """The offsets of each form's stems."""
    sequence: Ints
    """The sequence index of each stem."""
    parts: Column[tuple[int, ...]]
    """The segment positions of each stem in its form; empty for the whole form."""

    def sum_by_sequence(self, values: Floats) -> Floats:
        """Return, for each sequence, the sum of `values` at its codes."""
        return sum_by_key(compute_run_ids(self.starts), values[self.codes], len(self.weights))


def extract_stems(wordlist: Wordlist) -> Stems:
    """Split the forms of `wordlist` into stems. Tones and boundaries are not encoded."""
    segment_classes = [_classify_segment(segment) for segment in wordlist.inventory]
    classes = sorted({entry for entry in segment_classes if entry})
    class_codes = {entry: code for code, entry in enumerate(classes, 1)}
    codes = np.array([class_codes[entry] if entry else 0 for entry in segment_classes], np.int32)
    codes = codes[wordlist.segments]

    bounds = np.append(np.flatnonzero(_mark_stem_starts(wordlist)), len(codes))
    form_starts = np.searchsorted(bounds, wordlist.form_starts)
    starts, codes = compute_offsets(codes > 0)[bounds], codes[codes > 0]
    distinct, sequence, concept_starts = find_distinct_sequences(
        codes, starts, form_starts[wordlist.concept_starts]
    )
    forms = compute_run_ids(form_starts)
    return Stems(
        classes,
        codes[expand_runs(starts, distinct)],
        compute_offsets(np.diff(starts)[distinct]),
        concept_starts,
        sum_by_key(sequence, wordlist.form_counts[forms]),
        form_starts,
        sequence,
        _list_parts(bounds, wordlist.form_starts[forms], np.diff(form_starts)[forms] > 1),
    )


def _classify_segment(segment: str) -> SoundClass | None:
    sound_type = get_sound_type(segment)
    if sound_type in (SoundType.GAP, SoundType.BOUNDARY, SoundType.TONE):
        return None
    labels = (sound_class(segment, model) for model in ("dolgo", "sca", "asjp"))
    return SoundClass(
        sound_type == SoundType.VOWEL,
        *(UNKNOWN_CLASS + segment[0] if label == UNKNOWN_CLASS else label for label in labels),
    )


def _mark_stem_starts(wordlist: Wordlist) -> Mask:
    """Mark the first segment of each form, and the boundary before each of its later stems."""
    is_start = np.zeros(len(wordlist.segments), bool)
    is_start[wordlist.form_starts[:-1]] = True
    is_boundary = wordlist.segments == BOUNDARY
    is_tone = (get_sound_types(wordlist.inventory) == SoundType.TONE)[wordlist.segments]
    morpheme_starts = np.flatnonzero(is_start | is_boundary)
    is_long = np.add.reduceat(~is_boundary, morpheme_starts) >= MIN_STEM_LENGTH
    stem_starts = morpheme_starts[is_long | np.logical_or.reduceat(is_tone, morpheme_starts)]
    forms = np.searchsorted(wordlist.form_starts, stem_starts, side="right")
    is_start[stem_starts[1:][np.diff(forms) == 0]] = True
    return is_start


def _list_parts(bounds: Ints, offsets: Ints, is_partial: Mask) -> Column[tuple[int, ...]]:
    """Return each stem's positions relative to its form's offset, without a leading boundary."""
    starts, stops = ((side - offsets)[is_partial].tolist() for side in (bounds[:-1], bounds[1:]))
    spans = zip(starts, stops, strict=True)
    parts = Column.from_rows([(), *(tuple(range(a + (a > 0), b)) for a, b in spans)])
    return parts.take(np.cumsum(is_partial) * is_partial)
