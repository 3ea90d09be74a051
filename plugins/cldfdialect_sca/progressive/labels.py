"""The input of the alignment search: cognate sets with one label per segment and tier."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from cldfdialect import GAP, CognateSets, Ints, Mask
from cldfdialect.kernels.sequences import find_distinct_sequences
from cldfdialect.kernels.sounds import UNKNOWN_CLASS
from cldfdialect_sca.progressive.sounds import Sound, describe_segment

TIERS = ("sound", "manner", "sound_class", "letter", "class_before", "syllable")
LAST_SYLLABLE_SLOT = 7


@dataclass(frozen=True, eq=False)
class LabelledSets:
    """Cognate sets with identically labelled forms merged, sorted independently of the input
    order.
    """

    sounds: list[Sound]
    """The sound of each label of the first tier."""
    labels: Ints
    """The `[segment, tier]` labels, numbered consecutively across tiers."""
    tiers: Ints
    """The tier of each label."""
    form_starts: Ints
    set_starts: Ints
    masses: Ints
    originals: Ints
    """For each merged segment, the index of a corresponding input segment."""
    merged: Ints
    """For each input segment, the index of the corresponding merged segment."""

    @classmethod
    def from_cognate_sets(cls, sets: CognateSets, by_segment: bool = False) -> Self:
        """Label `sets`. If `by_segment` is true, the first tier holds the rank of the segment
        instead of that of its sound.
        """
        descriptions = [describe_segment(segment) for segment in sets.inventory]
        sounds = [sound for sound, _ in descriptions]
        sound_codes = _compute_ranks(sets.inventory if by_segment else sounds)
        letter_codes = _compute_ranks([letters for _, letters in descriptions])
        segment_codes = _compute_ranks(
            list(zip(sound_codes.tolist(), letter_codes.tolist(), strict=True))
        )
        representatives, form_indices, set_starts = find_distinct_sequences(
            segment_codes[sets.segments], sets.form_starts, sets.set_starts
        )
        lengths = np.diff(sets.form_starts)
        form_starts = np.append(0, np.cumsum(lengths[representatives], dtype=np.int64))
        originals = concatenate_ranges(sets.form_starts[representatives], lengths[representatives])
        segments = sets.segments[originals]

        # Each unknown symbol is its own class.
        classes = _compute_ranks(
            [
                (sound.sound_class, letters if sound.sound_class == UNKNOWN_CLASS else "")
                for sound, letters in descriptions
            ]
        )[segments]
        is_nucleus = np.array([sound.role in ("vowel", "syllabic") for sound in sounds])[segments]
        columns = [
            sound_codes[segments],
            _compute_ranks([sound.manner for sound in sounds])[segments],
            classes,
            letter_codes[segments],
            _shift_within_forms(classes + 1, form_starts),
            _compute_syllable_slots(is_nucleus, form_starts),
        ]
        sizes = [int(sound_codes.max()) + 1, *(int(c.max(initial=0)) + 1 for c in columns[1:])]
        labels = np.stack(columns, axis=1, dtype=np.int32)
        labels += np.cumsum([0, *sizes[:-1]], dtype=np.int32)
        return cls(
            [sounds[code] for code in np.unique(sound_codes, return_index=True)[1]],
            labels,
            np.repeat(np.arange(len(TIERS)), sizes),
            form_starts,
            set_starts,
            _compute_masses(form_indices, sets),
            originals,
            concatenate_ranges(form_starts[form_indices], lengths),
        )

    def build_matrices(self, columns: Ints, sets: CognateSets) -> list[Ints]:
        """Return the alignment matrix of each of `sets`, given the column of each merged
        segment.
        """
        columns = columns[self.merged]
        heights = np.diff(sets.set_starts)
        widths = np.maximum.reduceat(columns, sets.form_starts[sets.set_starts[:-1]]) + 1
        row_starts = np.append(0, np.cumsum(np.repeat(widths, heights), dtype=np.int64))
        cells = np.full(row_starts[-1], GAP, np.int32)
        cells[np.repeat(row_starts[:-1], np.diff(sets.form_starts)) + columns] = sets.segments
        bounds = pairwise(row_starts[sets.set_starts].tolist())
        return [
            cells[start:stop].reshape(height, -1)
            for (start, stop), height in zip(bounds, heights.tolist(), strict=True)
        ]


def _compute_ranks(values: Sequence[Any]) -> Ints:
    """Return the dense rank of each of `values`."""
    rank = {value: index for index, value in enumerate(sorted(set(values)))}
    return np.array([rank[value] for value in values], np.int32)


def concatenate_ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate the ranges with the given `starts` and `lengths`."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def _shift_within_forms(values: Ints | Mask, form_starts: Ints) -> Ints:
    """Shift `values` right by one, with 0 at the start of each form."""
    shifted = np.roll(values, 1).astype(np.int32)
    shifted[form_starts[:-1]] = 0
    return shifted


def _compute_syllable_slots(is_nucleus: Mask, form_starts: Ints) -> Ints:
    """Return 0 before the first nucleus of a form, 1 within it, 2 up to the next, and so on."""
    nuclei = np.append(0, np.cumsum(is_nucleus > _shift_within_forms(is_nucleus, form_starts)))
    form_offsets = np.repeat(nuclei[form_starts[:-1]], np.diff(form_starts))
    return np.minimum(2 * (nuclei[1:] - form_offsets) - is_nucleus, LAST_SYLLABLE_SLOT)


def _compute_masses(form_indices: Ints, sets: CognateSets) -> Ints:
    """Return the mass of each merged form, proportional to the square root of its frequency, so
    that frequent forms dominate but rare ones still contribute.
    """
    # Sums of integers do not depend on the order of the terms.
    counts = np.bincount(form_indices, np.rint(1024 * sets.counts)) / 1024
    return np.rint(4 * np.sqrt(np.maximum(counts, 1))).astype(np.int64)
