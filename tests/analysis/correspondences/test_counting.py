"""The vectorised counts and scores, checked against a loop over pairs of forms."""

import math
import random
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.analysis.correspondences.counts import Batch, GroupCounts
from support.builders import generate_random_rows, make_wordlist

INSIDE, OUTSIDE = {"s0", "s2", "s5"}, {"s1", "s3", "s4", "s6"}


def get_aligned_forms(alignments):
    """Return, for each cognate set, the site, weight and aligned segments of each form."""
    rows = alignments.to_table().to_records()
    response_counts = Counter((row["DOCULECT"], row["CONCEPT"]) for row in rows)
    sets = defaultdict(list)
    for row in rows:
        weight = 1 / response_counts[row["DOCULECT"], row["CONCEPT"]]
        sets[row["COGID"]].append((row["DOCULECT"], weight, row["ALIGNMENT"].split()))
    return sets.values()


def count_reference_pairs(alignments, first, second):
    counts = Counter()
    for forms in get_aligned_forms(alignments):
        for (site, weight, cells), (other, other_weight, other_cells) in product(forms, forms):
            if site in first and other in second:
                for pair in zip(cells, other_cells, strict=True):
                    counts[pair] += weight * other_weight
        for site, weight, cells in forms:
            for cell in cells if site in first and first == second else ():
                counts[cell, cell] += weight
    return counts


def compute_reference_npmi(counts, x, y):
    if not counts[x, y]:
        return 0
    total = sum(counts.values())
    px = sum(n for (a, _), n in counts.items() if a == x) / total
    py = sum(n for (_, b), n in counts.items() if b == y) / total
    return math.log(counts[x, y] / total / (px * py)) / -math.log(counts[x, y] / total)


def compute_harmonic_mean(a, b):
    return 2 * a * b / (a + b) if a > 0 and b > 0 else 0


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("min_frequency", [1, 30])
def test_scores_match_reference_implementation(seed, min_frequency):
    rows = generate_random_rows(seed)
    alignments = cd.align(make_wordlist(rows), cognates=["concept", "auto"][seed % 2])
    cross, inside, outside = (
        count_reference_pairs(alignments, *sides)
        for sides in ((INSIDE, OUTSIDE), (INSIDE, INSIDE), (OUTSIDE, OUTSIDE))
    )
    frequency = Counter(segment for row in rows for segment in row[2].split()) + Counter({"-": 99})
    expected = {}
    for x, y in list(cross):
        if x != y and min(frequency[x], frequency[y]) >= min_frequency:
            d = compute_reference_npmi(cross, x, y) - max(0, compute_reference_npmi(cross, y, x))
            r = compute_harmonic_mean(
                compute_reference_npmi(inside, x, x), compute_reference_npmi(outside, y, y)
            )
            if score := compute_harmonic_mean(d, r):
                expected[x, y] = score
    result = cd.correspondences(
        alignments, metric="npmi", group=INSIDE, against=OUTSIDE, top=0, min_frequency=min_frequency
    ).by_group[0]
    assert expected
    assert {(p.inside, p.outside): p.characteristicness for p in result.pairs} == pytest.approx(
        expected
    )


def make_counts(alignments, weights=None):
    ids = alignments.wordlist.sites.ids
    inside, compared = np.isin(ids, list(INSIDE)), np.isin(ids, list(INSIDE | OUTSIDE))
    return GroupCounts(
        Batch(CooccurrenceIndex(alignments, 1), inside[:, None], compared, weights), 0
    )


def test_weight_two_equals_duplicated_concept():
    rows = generate_random_rows(1)
    doubled = rows + [(site, "copy", form) for site, concept, form in rows if concept == "c0"]
    once, twice = (
        cd.align(make_wordlist(r), cognates="concept", aligner="sca") for r in (rows, doubled)
    )
    weighted = make_counts(once, 1.0 + (once.column_concept == 0)[:, None])
    for field in ("cross", "inside", "outside", "by_site"):
        assert getattr(weighted, field) == pytest.approx(getattr(make_counts(twice), field))
    assert weighted.columns_inside.T @ weighted.columns_outside == pytest.approx(weighted.cross)


def test_batched_site_counts_equal_unbatched_counts(monkeypatch):
    monkeypatch.setattr("cldfdialect.analysis.correspondences.site_counts.CELLS_PER_BATCH", 500)
    counts = make_counts(
        cd.align(make_wordlist(generate_random_rows(2, sites=70)), cognates="concept")
    )

    def has_first_majority(by_site):
        return by_site[0] > by_site[1] + 0.01

    matches = has_first_majority(counts.by_site)
    expected = [
        matches[:, side].sum(axis=1) for side in (counts.sites_inside, counts.sites_outside)
    ]
    assert np.any(expected) and np.array_equal(counts.sites_where(has_first_majority), expected)


def test_wieling_nerbonne_scores_match_formulas():
    has_theta = {"a": True, "b": True, "c": False, "d": True, "e": False, "f": False, "g": False}
    rows = [(site, "x", "a θ a" if theta else "a t a") for site, theta in has_theta.items()]
    rows += [(site, "y", "m u") for site in [*has_theta, "h"]]
    pair = cd.correspondences(
        make_wordlist(rows), group="a,b,c,h", metric="wieling-nerbonne", cognates="concept"
    ).by_group[0].pairs[0]  # fmt: skip
    assert pair.pair == "θ : t"
    assert pair.representativeness == pytest.approx(2 / 3)
    assert pair.distinctiveness == pytest.approx((2 / 3 - 3 / 7) / (1 - 3 / 7))


def test_log_odds_increase_with_word_count():
    def compute_score(word_count):
        rows = [
            (s, f"c{n}", "a θ a" if s in "ab" else "a t a")
            for s in "abcd"
            for n in range(word_count)
        ]
        result = cd.correspondences(
            make_wordlist(rows), group="a,b", metric="log-odds", cognates="concept"
        )
        return result.by_group[0].pairs[0].characteristicness

    assert [compute_score(1), compute_score(9)] == pytest.approx([math.log(2), math.log(10)])


@pytest.mark.parametrize("aligner", ["sca", "progressive"])
@pytest.mark.slow
def test_result_is_independent_of_row_order_and_jobs(aligner, monkeypatch):
    monkeypatch.setattr("cldfdialect.analysis.correspondences.resampling.MIN_TERMS_FOR_THREADS", 0)
    rows = generate_random_rows(3, sites=12, concepts=20)
    shuffled = random.Random(0).sample(rows, len(rows))
    first, second = (
        cd.correspondences(
            make_wordlist(r), aligner=aligner, resamples=120, context=True, jobs=jobs
        )
        for r, jobs in ((rows, 1), (shuffled, 3))
    )
    assert "".join(first.render("json")) == "".join(second.render("json"))


def test_evidence_lists_words_and_site_rates():
    rows = [(site, "x", "a t a" if site in "ef" else "a θ a") for site in "abcef"]
    rows += [(site, "y", "o θ o" if site in "ac" else "o t o") for site in "abcef"]
    rows += [(site, "stray", "θ u" if site == "a" else "t u") for site in "abcef"]
    rows += [(site, "z", "t i") for site in "abcdef"]
    evidence = cd.correspondences(
        make_wordlist(rows), group="a,b,c", evidence="θ:t", cognates="concept"
    )
    assert evidence.site_rates == pytest.approx([1, 0.5, 1, math.nan, 0, 0], nan_ok=True)
    site = evidence.alignments.wordlist.sites.ids[1]
    rates = evidence.site_rates
    assert rates[1] == rates[site] == rates.to_pandas()[site] == 0.5
    assert not hasattr(rates[::-1], "index")
    assert [(w.concept, w.rate_inside) for w in evidence.words["a+2"]] == [("x", 1), ("y", 2 / 3)]
    assert "[θ]" in str(evidence)
    assert "nan" not in str(evidence)
