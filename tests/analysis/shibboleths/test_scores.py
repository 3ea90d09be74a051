"""The vectorised shibboleth scores, checked against loops over their formulas."""

from itertools import combinations, product
from statistics import fmean, pstdev

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.shibboleths.ranking import rank_shibboleths
from support.builders import generate_random_rows, make_wordlist


def rank_group(distances, inside, outside=None, **options):
    inside = np.isin(distances.sites.ids, inside)
    outside = ~inside if outside is None else np.isin(distances.sites.ids, outside)
    return rank_shibboleths(
        distances, [("group", inside, outside)], cd.ExecutionConfig(), **options
    )[0]


INSIDE, OUTSIDE = ["s0", "s2", "s3", "s7"], ["s1", "s4", "s5", "s8", "s9"]


@pytest.mark.parametrize("responses", ["matching", "mean"])
@pytest.mark.parametrize("seed", range(3))
def test_word_scores_match_prokic_formula(seed, responses):
    wordlist = make_wordlist(generate_random_rows(seed, sites=10))
    group = rank_group(cd.distances(wordlist, responses=responses), INSIDE, OUTSIDE)
    expected = {}
    for concept in wordlist.concepts.ids:
        concept_distances = cd.distances(wordlist, responses=responses, concepts=[concept])

        def get_distances(pairs, concept_distances=concept_distances):
            values = (
                concept_distances.matrix[
                    concept_distances.sites.index[a], concept_distances.sites.index[b]
                ]
                for a, b in pairs
            )
            return [float(value) for value in values if not np.isnan(value)]

        within, between = (
            get_distances(combinations(INSIDE, 2)),
            get_distances(product(INSIDE, OUTSIDE)),
        )
        if within and (deviation := pstdev(get_distances(combinations(INSIDE + OUTSIDE, 2)))):
            expected[concept] = (fmean(between) - fmean(within)) / deviation
    assert len(expected) > 8
    assert {word.concept: word.score for word in group.words} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_variant_scores_match_wieling_nerbonne_formula(seed):
    rows = generate_random_rows(seed, sites=10)
    expected = {}
    for _, concept, form in rows:
        attested_sites = {site for site, c, _ in rows if c == concept}
        users = {site for site, c, f in rows if (c, f) == (concept, form)}
        i, o = len(users.intersection(INSIDE)), len(users.intersection(OUTSIDE))
        k, n = (
            len(attested_sites.intersection(INSIDE)),
            len(attested_sites.intersection(INSIDE + OUTSIDE)),
        )
        if i * n > k * (i + o):
            distinctiveness = (i / (i + o) - k / n) / (1 - k / n)
            expected[concept, form.replace(" ", "")] = (i / k + distinctiveness) / 2
    variants = rank_group(cd.distances(make_wordlist(rows)), INSIDE, OUTSIDE).variants
    assert len(expected) > 10
    assert {(v.concept, v.form): v.score for v in variants} == pytest.approx(expected)


def make_atlas(**concepts):
    """Return a wordlist from each concept's forms in site order; `.` marks a missing form."""
    return make_wordlist(
        [
            (f"s{site}", concept, " ".join(form))
            for concept, forms in concepts.items()
            for site, form in enumerate(forms.split())
            if form != "."
        ]
    )


def test_thin_word_is_ranked_last_and_constant_word_is_omitted():
    wordlist = make_atlas(
        rare="po po . . ki ki ki ki",
        common="pa pa pa ta ta ta ta pa",
        uniform="mu mu mu mu mu mu mu mu",
    )
    group = rank_group(cd.distances(wordlist), ["s0", "s1", "s2", "s3"])
    assert [(w.concept, w.thin) for w in group.words] == [("common", False), ("rare", True)]
    assert [(v.form, v.thin) for v in group.variants] == [("pa", False), ("po", True)]
    assert (group.words[0].form_inside, group.words[0].form_outside) == ("pa", "ta")
    assert group.words[1].score > group.words[0].score


def test_single_site_group_has_shibboleths():
    group = rank_group(
        cd.distances(make_atlas(own="po ki ki ki", shared="ta ta ta ti")), ["s0"], top=1
    )
    assert [(w.concept, w.within, w.thin) for w in group.words] == [("own", 0, False)]
    assert [(v.form, v.score) for v in group.variants] == [("po", 1)]


def test_group_result_is_independent_of_other_groups():
    distances = cd.distances(make_wordlist(generate_random_rows(2, sites=10)))
    groups = [(str(n), np.arange(10) < n, np.arange(10) > n) for n in (3, 5, 4)]
    for group, joint in zip(
        groups, rank_shibboleths(distances, groups, cd.ExecutionConfig()), strict=True
    ):
        (separate,) = rank_shibboleths(distances, [group], cd.ExecutionConfig())
        assert separate.variants == joint.variants
        assert [word.concept for word in separate.words] == [word.concept for word in joint.words]
        assert separate.word_chance == pytest.approx(joint.word_chance)
