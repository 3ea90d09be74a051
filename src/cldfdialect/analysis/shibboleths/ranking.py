"""Ranking of each group's words and variants, with permutation baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cldfdialect.analysis.clustering.features import get_site_indices
from cldfdialect.analysis.groups.duplicates import drop_duplicate_sites, find_independent_sites
from cldfdialect.analysis.groups.significance import SIGNIFICANCE_LEVEL
from cldfdialect.analysis.shibboleths.design import GroupDesign
from cldfdialect.analysis.shibboleths.model import GroupShibboleths, Variant, Word
from cldfdialect.analysis.shibboleths.pooled_test import (
    MAX_SITE_COUNT,
    POOL_SIZE,
    PooledTest,
    standardise_observed,
)
from cldfdialect.analysis.shibboleths.scores import (
    VariantScores,
    WordScores,
    score_variants,
    score_word,
)
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_run_ids
from cldfdialect.model.distances import Distances, ItemDistances, Items
from cldfdialect.model.forms import get_spellings
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig

PERMUTATION_COUNT = 39
"""Under the null hypothesis, a group exceeds all its permutations with probability 0.025."""
HELD_OUT_PERMUTATION_COUNT = 19
MIN_GROUP_Z_SCORE, MIN_HELD_OUT_Z_SCORE = 4.0, 3.0
"""The combined z-score of the words at which a group is distinct: in all words, and in a fold."""


def rank_shibboleths(
    distances: Distances,
    groups: Sequence[tuple[str, Mask, Mask]],
    run: ExecutionConfig,
    top: int = 0,
    strata: Ints | None = None,
) -> tuple[GroupShibboleths, ...]:
    """Rank the words and variants of `groups`, each a tuple `(label, inside, outside)`.

    The masks index `distances.sites`, and groups may overlap. `top=0` returns all rows. Sites are
    permuted within `strata`. Each row's `p` is its pooled q-value, or 1; `assess_shibboleths`
    completes it and adds the cautions.
    """
    items, wordlist, sites = require_items(distances), distances.wordlist, distances.sites
    masks = _drop_duplicates([group[1:] for group in groups], find_independent_sites(distances))
    design = GroupDesign.from_masks(masks, sites.ids, PERMUTATION_COUNT, strata)
    pool = _build_permutation_pool(masks, sites, strata)
    ids = items.names if wordlist is None else wordlist.concepts.ids
    words = _WordRanking(items, ids, design, pool, run)
    has_forms = wordlist is not None and wordlist.kind != "numbers"
    variants = _VariantRanking(wordlist, sites, design, pool) if wordlist and has_forms else None
    # The false discovery rates apply only to groups that are distinct in all words together.
    is_indistinct = words.group_z_scores < MIN_GROUP_Z_SCORE
    words.q_values[:, is_indistinct] = 1
    if variants:
        variants.q_values[:, is_indistinct] = 1
    return tuple(
        GroupShibboleths(
            label,
            tuple(sites.get_ids(inside)),
            tuple(sites.get_ids(outside)),
            tuple(words.iter_top(group, top, variants)),
            tuple(variants.iter_top(group, top)) if variants else (),
            tuple(words.null_maxima[:, group].tolist()),
            tuple(variants.null_maxima[:, group].tolist()) if variants else (),
        )
        for group, (label, inside, outside) in enumerate(groups)
    )


def have_significant_words(
    distances: Distances,
    groups: Sequence[Mask],
    is_independent: Mask,
    run: ExecutionConfig,
    strata: Ints | None,
) -> Mask:
    """Return, for each mask in `groups`, whether one word or all together mark it.

    Only the sites in `is_independent` are counted.
    """
    items = require_items(distances)
    masks = _drop_duplicates([(group, ~group) for group in groups], is_independent)
    sites = distances.sites
    design = GroupDesign.from_masks(masks, sites.ids, HELD_OUT_PERMUTATION_COUNT, strata)
    pool = _build_permutation_pool(masks, sites, strata)
    words = _WordRanking(items, items.names, design, pool, run)
    score, thin = words.fields[0], words.fields[-1]
    has_word = ((score > np.fmax.reduce(words.null_maxima) + 1e-9) & (thin == 0)).any(axis=0)
    return has_word | (words.group_z_scores >= MIN_HELD_OUT_Z_SCORE)


def _drop_duplicates(masks: Sequence[tuple[Mask, Mask]], is_kept: Mask) -> list[tuple[Mask, Mask]]:
    return [
        (drop_duplicate_sites(inside, is_kept), drop_duplicate_sites(outside, is_kept))
        for inside, outside in masks
    ]


def _build_permutation_pool(
    masks: Sequence[tuple[Mask, Mask]], sites: Sites, strata: Ints | None
) -> GroupDesign | None:
    """Return the permutations for `PooledTest`, or None above `MAX_SITE_COUNT` sites."""
    if len(sites) > MAX_SITE_COUNT:
        return None
    return GroupDesign.from_masks(masks, sites.ids, POOL_SIZE, strata)


def require_items(distances: Distances) -> Items:
    """Return `distances.items`, or raise `DialectError` if it is None."""
    if distances.items is None:
        raise DialectError(
            f"Shibboleths require per-word distances, but {distances.provenance.dataset} "
            "contains only site distances. Pass the wordlist or the word recordings instead."
        )
    return distances.items


class _VariantRanking:
    """The scores of all distinct forms. `fields` has shape `[field, form, group]`."""

    def __init__(
        self, wordlist: Wordlist, sites: Sites, design: GroupDesign, pool: GroupDesign | None
    ) -> None:
        responses, starts = wordlist.responses, wordlist.concept_starts
        self.wordlist, self.form_concept = wordlist, compute_run_ids(starts)
        self.spellings = get_spellings(wordlist)
        self.fields = np.zeros((len(VariantScores._fields) + 1, starts[-1], design.group_count))
        self.null_maxima = np.full((design.permutation_count, design.group_count), np.nan)
        site = get_site_indices(sites, wordlist)[responses.site]
        pooled_test = pool and PooledTest(pool, starts[-1])
        for concept, (start, stop) in enumerate(pairwise(wordlist.response_starts.tolist())):
            rows = start + np.flatnonzero(site[start:stop] >= 0)
            first, last = starts[concept : concept + 2]
            forms = responses.form[rows] - first
            scores = score_variants(site[rows], forms, last - first, design.inside, design.compared)
            self.fields[:, first:last] = design.get_observed(scores)
            self.null_maxima = np.fmax(self.null_maxima, design.compute_null_maxima(scores))
            if pooled_test:
                sample = pooled_test.sample_design(wordlist.concepts.ids[concept])
                scores = score_variants(
                    site[rows], forms, last - first, sample.inside, sample.compared
                )
                pooled_test.add_scores(first, sample, scores)
        self.q_values = (
            pooled_test.compute_q_values() if pooled_test else np.ones(self.fields.shape[1:])
        )

    def iter_top(self, group: int, top: int) -> Iterator[Variant]:
        concepts = self.wordlist.concepts
        fields = self.fields[:, :, group]
        is_minority = VariantScores(*fields[:-1]).representativeness <= 0.5
        q_values = self.q_values[:, group]
        for form, values, thin in _select_top_rows(fields, q_values, top, is_minority):
            concept = self.form_concept[form]
            names = concepts.ids[concept], concepts.names[concept], self.spellings[form]
            counts = map(round, values[3:])
            yield Variant._make([*names, *values[:3], *counts, thin, float(q_values[form]), None])

    def get_modal_forms(self, group: int, concept: int) -> tuple[str, str]:
        """Return the most frequent form of `concept` inside and outside `group`."""
        first, last = self.wordlist.concept_starts[concept : concept + 2]
        scores = VariantScores(*self.fields[:-1, first:last, group])
        inside, outside = scores.users_inside.argmax(), scores.users_outside.argmax()
        return self.spellings[first + inside], self.spellings[first + outside]


class _WordRanking:
    """The scores of all concepts. `fields` has shape `[field, concept, group]`."""

    @limit_blas_threads()
    def __init__(
        self,
        items: Items,
        ids: Sequence[str],
        design: GroupDesign,
        pool: GroupDesign | None,
        run: ExecutionConfig,
    ) -> None:
        self.ids, self.names = ids, items.names
        self.fields = np.full((len(WordScores._fields) + 1, len(ids), design.group_count), np.nan)
        self.null_maxima = np.full((design.permutation_count, design.group_count), np.nan)

        pooled_test = pool and PooledTest(pool, len(ids))
        z_sums = np.zeros((2, design.group_count))

        def score_item(item: ItemDistances) -> tuple[ItemDistances, WordScores]:
            return item, score_word(item, design.inside, design.compared, design.is_single)

        local_config = replace(run, scheduler=None)
        for item, scores in local_config.map_iterable(score_item, items, len(ids), "Scoring words"):
            self.fields[:, item.item] = design.get_observed(scores)
            self.null_maxima = np.fmax(self.null_maxima, design.compute_null_maxima(scores))
            if pooled_test:
                sample = pooled_test.sample_design(ids[item.item])
                sample_scores = score_word(item, sample.inside, sample.compared, sample.is_single)
                pooled_test.add_scores(item.item, sample, sample_scores)
                z_sums += standardise_observed(sample_scores, design.group_count)
        self.q_values = (
            pooled_test.compute_q_values() if pooled_test else np.ones(self.fields.shape[1:])
        )
        self.group_z_scores: Floats = z_sums[0] / np.sqrt(np.maximum(z_sums[1], 1))

    def iter_top(self, group: int, top: int, variants: _VariantRanking | None) -> Iterator[Word]:
        q_values = self.q_values[:, group]
        for concept, values, thin in _select_top_rows(self.fields[:, :, group], q_values, top):
            forms = variants.get_modal_forms(group, concept) if variants else (None, None)
            names = self.ids[concept], self.names[concept]
            counts, q_value = map(round, values[3:]), float(q_values[concept])
            yield Word._make([*names, *values[:3], *forms, *counts, thin, q_value, None])


def _select_top_rows(
    fields: Floats, q_values: Floats, top: int, is_minority: Mask | bool = False
) -> Iterator[tuple[int, list[float], bool]]:
    """Return `(index, values, thin)` for the `top` rows by score, `fields[0]`, skipping NaN."""
    score, thin = fields[0], fields[-1]
    scored = np.flatnonzero(~np.isnan(score))
    # Round so that floating-point error does not break ties.
    priorities = 4 * thin + 2 * is_minority + (q_values >= SIGNIFICANCE_LEVEL)
    rows = scored[np.lexsort((q_values[scored], -score[scored].round(9), priorities[scored]))]
    rows = rows[: top or None]
    return zip(rows.tolist(), fields[:-1, rows].T.tolist(), (thin[rows] > 0).tolist(), strict=True)
