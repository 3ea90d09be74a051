"""The columns from which the forms of one target site are predicted."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from cldfdialect.analysis.prediction.columns import END, MISSING, ColumnMatrix
from cldfdialect.analysis.prediction.features import compute_features
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets, expand_runs
from cldfdialect.model.transcription import GAP

MAX_SOURCE_COUNT = 12
"""The number of most similar sites with a form from which a concept is predicted."""
PRIOR_SEGMENT_COUNT = 10


@dataclass(frozen=True, eq=False)
class SiteView:
    """The columns in which a source site of `site` has a segment.

    A label is what the target site has in such a column: a gap, a segment, or a sequence that
    starts with the segments it inserts before the column.

    Attributes
    ----------
    sources, distances : ndarray
        The source sites and their distances from `site`, in ascending order of distance.
    is_source : ndarray of bool
        The `[source, concept]` mask of the forms that predict each concept.
    is_active : ndarray of bool
        The mask of the view's columns among those of `matrix`.
    sequence_labels : dict
        The label of each sequence, numbered from `len(matrix.inventory)`.
    """

    matrix: ColumnMatrix
    site: int
    sources: Ints
    distances: Floats
    is_source: Mask
    is_active: Mask
    sequence_labels: dict[tuple[int, ...], int] = field(default_factory=dict)

    @classmethod
    def from_matrix(cls, matrix: ColumnMatrix, site: int) -> Self:
        distances = _compute_site_distances(matrix, site)
        order = np.argsort(distances, kind="stable")
        order = order[order != site]
        attested = matrix.attested[order]
        is_source = attested & (attested.cumsum(0, np.int32) <= MAX_SOURCE_COUNT)
        is_used = is_source.any(1)
        sources, is_source = order[is_used], is_source[is_used]
        has_segment = (matrix.sounds[sources] > GAP) & is_source[:, matrix.column_concept]
        return cls(matrix, site, sources, distances[sources], is_source, has_segment.any(0))

    @cached_property
    def column_starts(self) -> Ints:
        """Offsets of each concept's columns in the view."""
        return compute_offsets(self.is_active)[self.matrix.column_starts]

    @cached_property
    def labels(self) -> Ints:
        """The site's label in each column, or `MISSING` outside its training forms."""
        matrix = self.matrix
        concepts = np.flatnonzero(matrix.attested[self.site, : matrix.training_concept_count])
        concepts = concepts[self.is_source[:, concepts].any(0)]
        labels = np.full(self.column_starts[-1], MISSING, np.int32)
        labels[expand_runs(self.column_starts, concepts)] = self.encode_labels(
            concepts, matrix.sounds[self.site, expand_runs(matrix.column_starts, concepts)]
        )
        return labels

    def encode_labels(self, concepts: Ints, sounds: Ints) -> Ints:
        """Return the labels of the concatenated rows `sounds`, one row for each of `concepts`."""
        is_active = self.is_active[expand_runs(self.matrix.column_starts, concepts)]
        sounds = np.where(sounds == END, GAP, sounds)
        labels = sounds[is_active]
        inserted = np.flatnonzero(~is_active & (sounds != GAP))
        insertions: dict[int, list[int]] = {}
        for column, sound in zip(is_active.cumsum()[inserted], sounds[inserted], strict=True):
            insertions.setdefault(column, []).append(int(sound))
        for column, prefix in insertions.items():
            sequence = (*prefix, int(labels[column])) if labels[column] != GAP else tuple(prefix)
            next_label = len(self.matrix.inventory) + len(self.sequence_labels)
            labels[column] = (
                self.sequence_labels.setdefault(sequence, next_label)
                if len(sequence) > 1
                else sequence[0]
            )
        return labels

    def get_label_sequences(self) -> list[tuple[int, ...]]:
        """Return the segment codes of each label."""
        single = [(code,) for code in range(1, len(self.matrix.inventory))]
        return [(), *single, *self.sequence_labels]

    def compute_candidates(self, concepts: Ints) -> tuple[Ints, Floats]:
        """Return the `[column, slot]` candidate labels of `concepts`, and their features."""
        matrix, labels = self.matrix, self.labels
        sounds = matrix.sounds[self.sources][:, self.is_active]
        last_sounds = np.array([(GAP, *codes)[-1] for codes in self.get_label_sequences()])
        # Renumber the labels in use, to keep the kernel's count tables small.
        is_used = np.bincount(np.append(sounds, labels) + 1, minlength=len(last_sounds) + 1)[1:] > 0
        is_used[: END + 1] = True
        used = np.flatnonzero(is_used)
        local = np.append(is_used.cumsum() - 1, MISSING).astype(np.int32)
        candidates, features = compute_features(
            np.ascontiguousarray(local[sounds]),
            local[labels],
            self.column_starts.astype(np.int64),
            np.ascontiguousarray(self.is_source),
            self.distances,
            matrix.sound_classes[last_sounds[used]].astype(np.int32),
            matrix.sound_types[last_sounds[used]],
            int(is_used[: len(matrix.inventory)].sum()),
            concepts.astype(np.int64),
        )
        candidates = np.append(used, MISSING)[candidates]
        features[:, :, -1] = self._compute_support(concepts, candidates)
        return candidates, features

    def _compute_support(self, concepts: Ints, candidates: Ints) -> Floats:
        """Return the log count of all other sites that have each candidate in its column."""
        matrix = self.matrix
        columns = np.flatnonzero(self.is_active)[expand_runs(self.column_starts, concepts), None]
        is_sound = (candidates != MISSING) & (candidates < len(matrix.inventory))
        counts = matrix.sound_counts[columns, candidates * is_sound].astype(np.float32)
        return np.log1p(is_sound * (counts - (matrix.sounds[self.site, columns] == candidates)))


def _compute_site_distances(matrix: ColumnMatrix, site: int) -> Floats:
    """Return each site's smoothed number of differences from `site` per segment, over the
    training concepts that both have.
    """
    concept_count = matrix.training_concept_count
    sounds = matrix.sounds[:, : matrix.column_starts[concept_count]]
    row = sounds[site]
    differs = (sounds != row) & (sounds != MISSING) & (row != MISSING)
    lengths = np.add.reduceat(row > END, matrix.column_starts[:concept_count], dtype=np.float32)
    totals = matrix.attested[:, :concept_count] @ lengths
    counts = np.bitwise_count(np.packbits(differs, axis=1)).sum(1)
    return (counts + PRIOR_SEGMENT_COUNT) / (totals.astype(np.float64) + PRIOR_SEGMENT_COUNT)
