"""The rules of several groups: selection, tests, and the words that support them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfdialect.analysis.correspondences.model import (
    COMMON_OUTSIDE,
    FEW_CONCEPTS,
    Correspondence,
)
from cldfdialect.analysis.correspondences.options import MetricOptions
from cldfdialect.analysis.correspondences.search import SearchCache, find_correspondences
from cldfdialect.analysis.groups.significance import CHANCE, SIGNIFICANCE_LEVEL
from cldfdialect.analysis.patterns.changes import Differences, Fit
from cldfdialect.analysis.patterns.classes import describe_sets
from cldfdialect.analysis.patterns.consensus import ColumnIndex
from cldfdialect.analysis.patterns.variables import PatternIndex
from cldfdialect.analysis.rules.learner import (
    FOLD_COUNT,
    MIN_CONCEPT_COUNT,
    build_pattern,
    compute_held_out_regularity,
    iter_hit_windows,
    iter_rules,
)
from cldfdialect.analysis.rules.model import IRREGULAR, MIN_REGULARITY, GroupRules, Rule, Rules
from cldfdialect.analysis.rules.words import WordIndex
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Ints
from cldfdialect.model.groups import Group, Groups
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import ExecutionConfig, track_progress
from cldfdialect.registry.resolve import resolve_plugin

# A stream of `ExecutionConfig.random` that no other step uses.
_FOLD_STREAM = 71

type _Pairs = Mapping[tuple[str, str], Correspondence]


@dataclass(frozen=True, eq=False)
class _Candidate:
    fit: Fit
    p: float
    cautions: tuple[str, ...]


class RuleFinder:
    """The indices of `alignments` that are shared by all groups.

    If `uses_reference`, each group is compared with the reference sites.
    """

    def __init__(
        self, alignments: Alignments, execution: ExecutionConfig, uses_reference: bool = False
    ) -> None:
        self._alignments, self._execution = alignments, execution
        self._uses_reference = uses_reference
        self._columns = ColumnIndex(alignments)
        self._patterns = PatternIndex(alignments, uses_reference)
        self._cache = SearchCache()
        concept_count = len(alignments.wordlist.concepts)
        self._folds: Ints = execution.random(_FOLD_STREAM).permutation(concept_count) % FOLD_COUNT

    @limit_blas_threads()
    def find_rules(self, groups: Groups, top: int) -> Rules:
        """Return up to `top` rules of each of `groups`, or all if `top` is 0."""
        sites = self._alignments.wordlist.sites
        pairs: Sequence[_Pairs | None]
        if self._uses_reference:
            members = [replace(group, outside=sites.reference) for group in groups.members]
            pairs, reference = [None] * len(members), tuple(sites.get_ids(sites.reference))
        else:
            members, pairs, reference = list(groups.members), self._test_pairs(groups), ()
        tasks = track_progress(zip(members, pairs, strict=True), len(members), "Finding rules")
        by_group = tuple(GroupRules(group, self._select_rules(group, p, top)) for group, p in tasks)
        provenance = groups.provenance.merge(self._alignments.provenance).add_step(
            "rules", top=top, seed=self._execution.seed
        )
        return Rules(self._alignments, groups, by_group, reference, provenance)

    def _test_pairs(self, groups: Groups) -> list[_Pairs]:
        """Return, for each group, its tested correspondences of single segments."""
        result = find_correspondences(
            self._alignments,
            groups,
            resolve_plugin("metric", MetricOptions().get_value("metric")),
            self._execution,
            min_frequency=MIN_CONCEPT_COUNT,
            top=0,
            resamples=None,
            null="shuffle",
            context=False,
            cache=self._cache,
        )
        return [{(p.inside, p.outside): p for p in entry.pairs} for entry in result.by_group]

    def _select_rules(self, group: Group, pairs: _Pairs | None, top: int) -> tuple[Rule, ...]:
        is_symmetric = not self._uses_reference
        differences = Differences(self._columns.build_consensus(group, is_symmetric), is_symmetric)
        words = WordIndex(self._patterns, group)
        findings: list[Rule] = []
        flagged: list[Rule | _Candidate] = []
        for fit in iter_rules(differences):
            candidate = self._assess_fit(differences, fit, pairs)
            if candidate.cautions:
                flagged.append(candidate)  # Its words are collected only if it is listed.
            elif (rule := _build_rule(candidate, words, self._folds)).cautions:
                flagged.append(rule)
            else:
                findings.append(rule)
                if len(findings) == top:
                    break
        others = [
            entry if isinstance(entry, Rule) else _build_rule(entry, words, self._folds)
            for entry in flagged[: top - len(findings) if top else None]
        ]
        return tuple(rule for rule in findings + others if rule.words)

    def _assess_fit(self, differences: Differences, fit: Fit, pairs: _Pairs | None) -> _Candidate:
        """Return `fit` with the verdict of its best pair of segments."""
        # A code that is `gain` bits shorter arises by chance with probability at most 2^-gain.
        p_value = 2.0**-fit.gain
        cautions = [CHANCE] if p_value >= SIGNIFICANCE_LEVEL else []
        if pairs is not None:
            consensus, inventory = differences.consensus, self._alignments.wordlist.inventory
            keys = {
                (inventory[consensus.inside[column]], inventory[consensus.outside[column]])
                for window in iter_hit_windows(differences, fit)
                for column in range(*window)
            }
            tested = [pairs[key] for key in sorted(keys & pairs.keys())]
            best = min(tested, key=lambda pair: (len(pair.cautions), pair.p), default=None)
            p_value = max(p_value, best.p) if best else 1.0
            # The pair's concepts are those in which both segments prevail; the rule counts its own.
            reasons = best.cautions if best else (COMMON_OUTSIDE,)
            cautions += [COMMON_OUTSIDE if name == FEW_CONCEPTS else name for name in reasons]
        if fit.rate < MIN_REGULARITY:
            cautions.append(IRREGULAR)
        return _Candidate(fit, p_value, tuple(dict.fromkeys(cautions)))


def _build_rule(candidate: _Candidate, index: WordIndex, concept_folds: Ints) -> Rule:
    fit, pattern = candidate.fit, build_pattern(candidate.fit)
    direction, cases = fit.direction, fit.cases.take(fit.is_in_scope)
    sets = direction.token_set[cases.starts]
    support = index.find_support(pattern, np.unique(sets[cases.is_hit]))
    source = pattern.inside if direction.is_reverse else pattern.outside
    exceptions = index.find_exceptions(
        pattern, source, direction.is_reverse, np.unique(sets[~cases.is_hit])
    )
    regularity = compute_held_out_regularity(fit, concept_folds)
    conditions = {
        IRREGULAR: regularity < MIN_REGULARITY,
        FEW_CONCEPTS: len(support.words) < MIN_CONCEPT_COUNT,
    }
    reasons = (name for name, applies in conditions.items() if applies)
    cautions = tuple(dict.fromkeys([*candidate.cautions, *reasons]))
    return Rule(
        pattern,
        direction.is_reverse,
        describe_sets(pattern, direction.is_reverse, direction.search.segments),
        support.words,
        exceptions,
        regularity,
        support.rate_inside,
        support.rate_outside,
        support.site_rates,
        candidate.p,
        cautions,
    )
