"""The feature vectors of alignments, whose dot product with the weights is the score."""

import numpy as np
from scipy import sparse

from cldfdialect import Floats, Ints
from cldfdialect_sca.progressive.columns import compute_cost_units
from cldfdialect_sca.progressive.labels import TIERS, LabelledSets, concatenate_ranges
from cldfdialect_sca.progressive.weights import (
    DISTINCT_LABEL_TERMS,
    SAME_LABEL_TERMS,
    iter_pair_terms,
)


class FeatureExtractor:
    """Computes features and errors for all sets at once. `columns` holds the alignment column of
    each segment, numbered from 0 within its set.
    """

    def __init__(self, sets: LabelledSets) -> None:
        self.sets, self.units = sets, compute_cost_units(sets)
        forms = np.repeat(np.arange(len(sets.masses)), np.diff(sets.form_starts))
        self.masses = sets.masses[forms]
        self.linked = np.flatnonzero(np.diff(forms) == 0)
        """The segments that have a successor in their form."""
        self.bounds = sets.form_starts[sets.set_starts]
        self.set_indices = np.repeat(np.arange(len(self.units)), np.diff(self.bounds))
        index = {term: n for n, term in enumerate(SAME_LABEL_TERMS + DISTINCT_LABEL_TERMS)}
        entries = [
            (i * len(codes) + j, index.setdefault(term, len(index)))
            for codes, terms in iter_pair_terms(sets.sounds)
            for i, a in enumerate(codes.tolist())
            for j, b in enumerate(codes.tolist())
            for term in terms[a][b]
        ]
        self.terms = list(index)
        self.pair_terms = sparse.csr_array((np.ones(len(entries)), tuple(np.transpose(entries))))

    def compute_features(self, columns: Ints) -> sparse.csr_array:
        """Return a matrix with a row for each set and a column for each of `terms`."""
        columns, column_sets = self._number_globally(columns)
        roots = np.sqrt(np.maximum(np.bincount(columns, self.masses, len(column_sets)), 1))
        tiers = dict(zip(TIERS, self.sets.labels.T, strict=True))
        label_features = np.zeros((len(self.units), len(self.terms)))
        for index, term in enumerate(SAME_LABEL_TERMS + DISTINCT_LABEL_TERMS):
            kind, tier = term.split()
            if tier == "link":
                column, mass = _sum_cells(columns[self.linked], columns[self.linked + 1], None)[::2]
            else:
                column, _, mass = _sum_cells(columns, tiers[tier], self.masses)
            values = mass**2 / roots[column] if kind == "same" else -self.units[column_sets[column]]
            label_features[:, index] = np.bincount(column_sets[column], values, len(self.units))

        column, sound, mass = _sum_cells(columns, tiers["sound"], self.masses)
        sound_counts = np.bincount(column)[column]
        first = np.repeat(np.arange(len(column)), sound_counts)
        second = concatenate_ranges(np.searchsorted(column, column), sound_counts)
        pair_masses = sparse.csr_array(
            (
                mass[first] * mass[second] / roots[column[first]],
                (column_sets[column[first]], sound[first] * len(self.sets.sounds) + sound[second]),
            ),
            (len(self.units), self.pair_terms.shape[0]),
        )
        return pair_masses @ self.pair_terms + sparse.csr_array(label_features)

    def compute_errors(self, columns: Ints, gold: Ints) -> Floats:
        """Return, for each set, the mass of the segment pairs that are aligned in only one of
        `columns` and `gold`, weighted as in the score.
        """
        errors = np.zeros(len(self.units))
        for first, second in ((columns, gold), (gold, columns)):
            first, column_sets = self._number_globally(first)
            column, _, mass = _sum_cells(first, second, self.masses)
            total, shared = (np.bincount(column, m, len(column_sets)) for m in (mass, mass**2))
            errors += np.bincount(column_sets, (total**2 - shared) / np.sqrt(np.maximum(total, 1)))
        return errors

    def _number_globally(self, columns: Ints) -> tuple[Ints, Ints]:
        """Return `columns` numbered consecutively across sets, and the set of each column."""
        widths = np.maximum.reduceat(columns, self.bounds[:-1]) + 1
        offsets = np.cumsum(widths) - widths
        return columns + offsets[self.set_indices], np.repeat(np.arange(len(widths)), widths)


def _sum_cells(columns: Ints, labels: Ints, masses: Ints | None) -> tuple[Ints, Ints, Floats]:
    """Return the column, label and total mass of each distinct pair of `columns` and `labels`."""
    label_count = labels.max(initial=0) + 1
    keys, cells = np.unique(columns * label_count + labels, return_inverse=True)
    return keys // label_count, keys % label_count, np.bincount(cells, masses).astype(float)
