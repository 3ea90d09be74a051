"""Which correspondences are findings."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import false_discovery_control, hypergeom

import cldfdialect as cd
from cldfdialect.analysis.correspondences.search import find_correspondences
from cldfdialect.analysis.groups.significance import adjust_p_values
from cldfdialect.kernels.hypergeometric import compute_log_likelihood_ratios
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect_npmi.contrast import Contrast
from support.builders import make_wordlist
from support.noise import list_site_ids, simulate_noise, simulate_sound_change


def list_findings(result):
    return [pair.pair for entry in result.by_group for pair in entry.pairs if not pair.cautions]


def test_likelihood_ratios_match_scipy():
    tables = np.random.default_rng(0).integers(0, [[3], [30], [900]] * 10, (30, 4))
    tables[:, 0] += 1
    log_odds_ratios = np.array([0.1, 2, 20])
    actual = compute_log_likelihood_ratios(tables, log_odds_ratios)
    for (a, b, c, d), row in zip(tables, actual, strict=True):
        support = np.arange(a + b + 1)
        log_pmf = hypergeom.logpmf(support, a + b + c + d, a + c, a + b)
        expected = [t * a - logsumexp(log_pmf + t * support) for t in log_odds_ratios]
        assert row == pytest.approx(expected, abs=1e-6)


def test_adjusted_p_values_match_scipy():
    p_values = np.random.default_rng(0).random(20) ** 4
    expected = false_discovery_control([*p_values, *[1] * 10])[:20]
    assert adjust_p_values(p_values, 30) == pytest.approx(expected)


@pytest.mark.parametrize(("site_count", "changed_count"), [(2, 1), (6, 3), (6, 1), (20, 10)])
def test_exceptionless_change_is_found(site_count, changed_count):
    atlas = simulate_sound_change(site_count, changed_count)
    assert list_findings(cd.correspondences(atlas, group=list_site_ids(changed_count))) == ["h : k"]
    assert sorted(list_findings(cd.correspondences(atlas, areas=2))) == ["h : k", "k : h"]


def test_two_sites_give_sign_test_without_best_concept():
    (pair,) = cd.correspondences(simulate_sound_change(2, 1), group="s0").by_group[0].pairs
    assert pair.p == pytest.approx(2 * 0.5**19 / 0.9)
    assert pair.p_sites is None


def test_too_few_words_are_untested_rather_than_chance():
    result = cd.correspondences(simulate_sound_change(2, 1, concept_count=4), group="s0")
    assert result.by_group[0].pairs[0].cautions == ("untested",)
    assert "was not run for Group s0" in " ".join(result.to_text().split())


def test_sound_of_one_site_is_no_finding_of_its_group():
    atlas = simulate_sound_change(20, 1)
    assert cd.correspondences(atlas, group=list_site_ids(10)).by_group[0].pairs == ()
    (pair,) = cd.correspondences(atlas, group=list_site_ids(10), metric="npmi").by_group[0].pairs
    assert pair.cautions == ("minority",)


def test_two_groups_print_one_table_and_export_both():
    result = cd.correspondences(simulate_sound_change(6, 3), areas=2)
    assert result.to_text().count("Example") == 1
    assert list(result.to_pandas()["Group"]) == ["1", "2"]


def test_findings_precede_higher_scores_and_count_first_towards_top():
    rows = [(f"s{s}", f"c{c}", "θ a" if s < 4 else "t a") for s in range(12) for c in range(9)]
    rows += [(f"s{s}", "rare", "ʃ u" if s < 6 else "s u") for s in range(12)]
    options = {"group": list_site_ids(6), "metric": "wieling-nerbonne", "cognates": "concept"}
    finding, other = cd.correspondences(make_wordlist(rows), **options).by_group[0].pairs
    assert (finding.cautions, other.cautions) == ((), ("few concepts",))
    assert other.characteristicness > finding.characteristicness
    assert list_findings(cd.correspondences(make_wordlist(rows), top=1, **options)) == ["θ : t"]


def build_reflex_atlas(reflexes):
    """Return a wordlist of 20 concepts, in which site n has the initial `reflexes[n]`."""
    return make_wordlist(
        [
            (f"s{site}", f"c{concept}", f"{reflex} a m u")
            for site, reflex in enumerate(reflexes)
            for concept in range(20)
        ]
    )


@pytest.mark.parametrize("size", [1, 6])
def test_three_way_split_gives_finding_against_each_other_reflex(size):
    result = cd.correspondences(
        build_reflex_atlas(np.repeat([*"hkx"], size)), group=list_site_ids(size)
    )
    assert sorted(list_findings(result)) == ["h : k", "h : x"]
    assert "(k at 50% of the others)" in result.to_text()


def test_divided_group_has_no_finding():
    result = cd.correspondences(build_reflex_atlas("hhhxxxkkkkkk"), group=list_site_ids(6))
    assert {pair.pair: pair.cautions for pair in result.by_group[0].pairs} == {
        "h : k": ("minority",),
        "x : k": ("minority",),
    }


def test_empty_table_reports_lack_of_cognates():
    rows = [
        (f"s{site}", f"c{concept}", "p a t a" if site < 3 else "m u ŋ g w i l")
        for site in range(6)
        for concept in range(4)
    ]
    text = cd.correspondences(make_wordlist(rows), group=list_site_ids(3)).to_text()
    assert "cognate set in 0 of 4 concepts" in " ".join(text.split())


def test_table_does_not_depend_on_seed():
    first, second = (cd.correspondences("demo", groups="Area", seed=seed) for seed in (1, 2))
    assert first.to_pandas().equals(second.to_pandas())


@pytest.mark.parametrize(("is_confounded", "expected"), [(True, []), (False, ["h : k"])])
def test_strata_remove_confounded_findings(is_confounded, expected):
    named = cd.correspondences(simulate_sound_change(20, 10), group=list_site_ids(10))
    inside = named.groups.members[0].inside
    strata = inside.astype(int) if is_confounded else np.arange(20) % 2
    result = find_correspondences(
        named.alignments,
        replace(named.groups, strata=strata),
        Contrast(),
        ExecutionConfig(),
        min_frequency=None,
        top=10,
        resamples=None,
        null="shuffle",
        context=False,
    )
    assert list_findings(result) == expected


@pytest.mark.slow
@pytest.mark.parametrize("missing_rate", [0, 0.5])
@pytest.mark.parametrize("site_count", [6, 30])
def test_noise_rarely_gives_findings(site_count, missing_rate):
    named_count = clustered_count = 0
    for seed in range(20):
        atlas = cd.align(simulate_noise(seed, site_count, 40, missing_rate), cognates="concept")
        group = list_site_ids(site_count // 2)
        named_count += bool(list_findings(cd.correspondences(atlas, group=group)))
        clustered_count += bool(list_findings(cd.correspondences(atlas)))
    assert max(named_count, clustered_count) <= 1
