"""The incorrect alignments against which the weights are fitted."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from cldfdialect import Ints
from cldfdialect_sca.progressive.features import FeatureExtractor
from cldfdialect_sca.progressive.labels import TIERS


class CandidatePool:
    """Distinct incorrect alignments: the set index and the error of each, and the difference
    between its features and those of the gold alignment. Both are relative to the set's size.
    """

    def __init__(self, extractor: FeatureExtractor, gold: Ints) -> None:
        self.extractor, self.gold = extractor, gold
        self.gold_features = extractor.compute_features(gold)
        self.scales = extractor.units * np.diff(extractor.sets.set_starts)
        self.seen: set[tuple[int, bytes]] = set()
        self.set_indices: list[int] = []
        self.errors: list[float] = []
        self.differences: list[sparse.csr_array] = []

    def add_alignments(self, columns: Ints) -> None:
        """Add the alignment of each set in `columns`, unless it is correct or already present."""
        errors = self.extractor.compute_errors(columns, self.gold) / self.scales
        keys = enumerate(columns[a:b].tobytes() for a, b in pairwise(self.extractor.bounds))
        new_keys = [key for key in keys if errors[key[0]] > 0 and key not in self.seen]
        self.seen.update(new_keys)
        indices = [set_index for set_index, _ in new_keys]
        differences = self.extractor.compute_features(columns) - self.gold_features
        differences = (sparse.diags_array(1 / self.scales) @ differences).tocsr()[indices]
        differences.data = differences.data.round(9)
        differences.eliminate_zeros()
        self.set_indices += indices
        self.errors += errors[indices].tolist()
        self.differences.append(differences)

    def add_perturbations(self, rng: np.random.Generator) -> None:
        """Add each gold alignment with one random change: the segments of a column that share a
        manner, a letter or a link move to an adjacent column, or to a new one.
        """
        extractor, sets = self.extractor, self.extractor.sets
        set_indices, linked = extractor.set_indices, extractor.linked
        columns = 2 * self.gold + 2  # Odd numbers are available for new columns.
        before, after = np.full((2, len(columns)), -1)
        before[linked + 1], after[linked] = columns[linked], columns[linked + 1]
        labels = sets.labels[:, [TIERS.index("manner"), TIERS.index("letter")]]
        keys = np.column_stack([labels, before, after])
        tiers = rng.integers(keys.shape[1], size=len(self.scales))[set_indices]
        keys = keys[np.arange(len(keys)), tiers]
        pivots = rng.integers(extractor.bounds[:-1], extractor.bounds[1:])[set_indices]
        targets = columns + rng.choice([-2, -2, -1, 1, 2, 2], len(self.scales))[set_indices]
        is_moved = (columns == columns[pivots]) & (keys == keys[pivots])
        is_moved &= (targets != before) & (targets != after)

        # The search never puts a tone or a boundary in a column with other sounds.
        offsets = set_indices * (columns.max() + 3)
        is_fixed = np.array([s.role in ("tone", "boundary") for s in sets.sounds])
        is_fixed = is_fixed[sets.labels[:, 0]]
        is_moved &= ~is_fixed & ~np.isin(offsets + targets, (offsets + columns)[is_fixed])
        ranks = np.unique(offsets + np.where(is_moved, targets, columns), return_inverse=True)[1]
        self.add_alignments(ranks - np.minimum.reduceat(ranks, extractor.bounds[:-1])[set_indices])
