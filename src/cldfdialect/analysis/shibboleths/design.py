"""Membership matrices for the observed groups and their permutations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cldfdialect.analysis.groups.significance import split_strata
from cldfdialect.analysis.shibboleths.scores import VariantScores, WordScores
from cldfdialect.model.arrays import Floats, Ints, Mask

MIN_SITE_COUNT, MIN_SITE_FRACTION = 3, 0.25


@dataclass(frozen=True, eq=False)
class GroupDesign:
    """Indicator matrices with one row per site.

    The first `group_count` columns are the observed groups, followed by as many for each
    permutation.
    """

    inside: Floats
    compared: Floats
    """The sites inside or outside. It has one column if they are the same for all groups."""
    is_single: Mask
    """For each column, whether the group has only one site."""
    group_count: int
    min_site_counts: Floats
    """For each side and column, the minimum number of sites that must have a concept."""

    @classmethod
    def from_masks(
        cls,
        masks: Sequence[tuple[Mask, Mask]],
        site_ids: Sequence[str],
        permutation_count: int,
        strata: Ints | None,
    ) -> Self:
        """Permute each of `masks` within `strata`, whatever the seed and the order of the sites."""
        order = np.argsort(site_ids)
        observed = np.array(masks)
        inside, outside = sides = np.tile(
            observed.transpose(1, 2, 0), 1 + permutation_count
        ).astype(float)
        for group, compared in enumerate(observed[:, 0] | observed[:, 1]):
            # Restart the random stream, so that each group's result is independent of the others.
            rng = np.random.default_rng(0)
            strata_rows = [order[stratum[order]] for stratum in split_strata(compared, strata)]
            for rows in sorted(strata_rows, key=lambda rows: site_ids[rows[0]]):
                columns = np.s_[rows, len(masks) + group :: len(masks)]
                inside[columns] = rng.permuted(inside[columns], axis=0)
                outside[columns] = 1 - inside[columns]
        sizes = sides.sum(axis=1)
        min_site_counts = np.clip(MIN_SITE_FRACTION * sizes, MIN_SITE_COUNT, None)
        union = inside + outside
        return cls(
            inside.copy(),
            union[:, :1].copy() if (union == union[:, :1]).all() else np.ascontiguousarray(union),
            sizes[0] == 1,
            len(masks),
            np.minimum(min_site_counts, sizes),
        )

    def is_thin(self, scores: WordScores | VariantScores) -> Mask:
        return (scores.sites_inside < self.min_site_counts[0]) | (
            scores.sites_outside < self.min_site_counts[1]
        )

    def is_eligible(self, scores: WordScores | VariantScores) -> Mask:
        """Return whether each of `scores` would be a finding if it were significant."""
        is_valid: Mask = ~self.is_thin(scores) & ~np.isnan(scores.score)
        if isinstance(scores, VariantScores):
            is_valid &= scores.representativeness > 0.5
        return is_valid

    def take_permutations(self, start: int, count: int) -> Self:
        """Return the observed groups, followed by `count` permutations from index `start` on."""
        size = self.group_count
        columns: Ints = np.r_[:size, (1 + start) * size : (1 + start + count) * size]
        has_one_column = self.compared.shape[1] == 1
        return replace(
            self,
            inside=self.inside.take(columns, axis=1),
            compared=self.compared if has_one_column else self.compared.take(columns, axis=1),
            is_single=self.is_single[columns],
            min_site_counts=self.min_site_counts.take(columns, axis=1),
        )

    def compute_null_maxima(self, scores: WordScores | VariantScores) -> Floats:
        """Return the maximum score that could be a finding, with shape `[permutation, group]`."""
        valid_scores = np.atleast_2d(np.where(self.is_eligible(scores), scores.score, np.nan))
        maxima: Floats = np.fmax.reduce(valid_scores, axis=0, initial=np.nan)
        return maxima[self.group_count :].reshape(-1, self.group_count)

    @property
    def permutation_count(self) -> int:
        return self.inside.shape[1] // self.group_count - 1

    def get_observed(self, scores: WordScores | VariantScores) -> Floats:
        """Return the fields of `scores` for the observed groups, followed by the thin flag."""
        return np.array(
            [field[..., : self.group_count] for field in (*scores, self.is_thin(scores))]
        )
