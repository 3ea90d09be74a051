import itertools
import json

import numpy as np
import pandas
import pytest
from pyproj import Geod
from scipy.spatial.distance import squareform
from scipy.stats import linregress

import cldfdialect as cd
from cldfdialect.analysis.distances.geography import compute_local_incoherence, fit_geography
from cldfdialect.analysis.evaluation import mantel, reliability
from cldfdialect.kernels.geodesy import EARTH_RADIUS_KM, compute_great_circle_distances
from support.builders import generate_random_rows, make_wordlist
from support.simulation import (
    make_atlas,
    make_distances,
    make_random_matrix,
    make_site_ids,
    simulate_variants,
)


@pytest.fixture(scope="module")
def atlas():
    return make_atlas(*simulate_variants("plane", 0, sites=25, concepts=40))


@pytest.mark.parametrize("seed", range(4))
def test_alpha_matches_pandas(seed, monkeypatch):
    monkeypatch.setattr(reliability, "PAIRS_PER_BAND", 30)
    monkeypatch.setattr(reliability, "CONCEPTS_PER_BATCH", 20 if seed % 2 else 5)
    constant = [(f"s{site}", "same", "a") for site in range(15)]
    distances = cd.distances(make_wordlist(generate_random_rows(seed, sites=15) + constant))
    frame = pandas.DataFrame({i.item: i.between(*np.triu_indices(15, 1)) for i in distances.items})
    covariances, correlations = frame.cov().to_numpy(), frame.corr().to_numpy()
    others = ~np.eye(13, dtype=bool)
    v, c, r = (
        covariances.diagonal().mean(),
        covariances[others].mean(),
        np.nanmean(correlations[others]),
    )
    actual = reliability.compute_reliability(distances, cd.ExecutionConfig())
    assert actual.alpha == pytest.approx(13 * c / (v + 12 * c), abs=1e-4)
    assert actual.standardised == pytest.approx(12 * r / (1 + 11 * r), abs=1e-4)


def test_predicted_concept_count_reaches_target_alpha():
    large_atlas = make_atlas(*simulate_variants("plane", 1, sites=50, concepts=300))
    required_count = cd.evaluate(large_atlas).measures[0].reliability.concepts_needed[0.8]
    samples = [np.random.default_rng(seed).permutation(300) < required_count for seed in range(8)]
    alphas = [
        cd.evaluate(large_atlas.take_concepts(sample), borrowings=0).alpha for sample in samples
    ]
    assert required_count < 150 and np.mean(alphas) == pytest.approx(0.8, abs=0.03)


def test_subsampled_alpha_approximates_full_alpha(monkeypatch):
    rows = [
        (
            f"s{s}",
            f"c{c}",
            " ".join(f"{s // 4 + c:b}{s % (c + 2):b}".replace("0", "a").replace("1", "t")),
        )
        for s in range(90)
        for c in range(8)
    ]
    distances = cd.distances(make_wordlist(rows))
    full_alpha = reliability.compute_reliability(distances, cd.ExecutionConfig()).alpha
    monkeypatch.setattr(reliability, "MAX_SITE_COUNT", 60)
    assert (
        0
        < abs(reliability.compute_reliability(distances, cd.ExecutionConfig()).alpha - full_alpha)
        < 0.1
    )


def test_great_circle_matches_pyproj():
    latitude, longitude = np.array([52, -17, -17.5, 90, -52]), np.array([5, 179.5, -179.5, 0, -175])
    a, b = np.triu_indices(5, 1)
    km = Geod(a=EARTH_RADIUS_KM, f=0).inv(longitude[a], latitude[a], longitude[b], latitude[b])[2]
    assert compute_great_circle_distances(latitude, longitude)[a, b] == pytest.approx(km)


def make_located_distances(matrix, seed=0):
    latitude, longitude = np.random.default_rng(seed).random((2, len(matrix))).round(1)
    return make_distances(
        matrix, latitude=latitude, longitude=longitude
    ), compute_great_circle_distances(latitude, longitude)


@pytest.mark.parametrize("sites", [5, 40])
def test_local_incoherence_matches_reference_implementation(sites):
    distances, km = make_located_distances(make_random_matrix(0, sites).round(1))
    excesses = []
    for d, g in zip(distances.matrix, km, strict=True):
        others = [j for j in range(sites) if g[j] > 0]
        tie_averaged_km = [
            np.mean([g[k] for k in others if d[k] == d[j]])
            for j in sorted(others, key=lambda j: d[j])
        ]
        actual, ideal = (
            sum(x * 2 ** (-j / 2) for j, x in enumerate(row[:8], 1))
            for row in (tie_averaged_km, sorted(g[others]))
        )
        excesses.append((actual - ideal) / ideal)
    assert compute_local_incoherence(distances) == pytest.approx(np.mean(excesses))
    assert compute_local_incoherence(make_located_distances(km)[0]) == pytest.approx(0, abs=1e-6)


def test_geographic_fits_match_scipy():
    distances, km = make_located_distances(make_random_matrix(1, 40))
    x, y = squareform(km), squareform(distances.matrix)
    fits = fit_geography(distances)
    assert fits.pairs == (x > 0).sum() < len(x)
    for fit, transform in ((fits.linear, np.array), (fits.logarithmic, np.log)):
        line = linregress(transform(x[x > 0]), y[x > 0])
        assert fit == pytest.approx((line.intercept, line.slope, line.rvalue**2))


def test_geographic_statistics_are_null_if_all_sites_are_colocated():
    result = cd.evaluate(
        make_distances(make_random_matrix(0, 6), latitude=[1] * 6, longitude=[2] * 6)
    )
    document = json.loads("".join(result.render("json")))
    assert document["alpha"] is document["local_incoherence"] is document["geography"] is None
    assert "6 sites lie at 1 place" in result.provenance.notes[0]


def test_mantel_p_has_mean_and_variance_of_independent_permutations(monkeypatch):
    monkeypatch.setattr(mantel, "CELLS_PER_BAND", 1)
    x, y = make_random_matrix(0, 6), make_random_matrix(1, 6)
    correlations = [
        np.corrcoef(squareform(x[np.ix_(p, p)]), squareform(y))[0, 1]
        for p in itertools.permutations(range(6))
    ]
    exact_p = np.mean(np.array(correlations) >= correlations[0])
    tests = [mantel.run_mantel_test(x, y, 199, cd.ExecutionConfig(seed)) for seed in range(400)]
    assert tests[0].r == pytest.approx(correlations[0]) and 0.1 < exact_p < 0.9
    p = np.array([test.p for test in tests])
    assert p.mean() == pytest.approx((1 + 199 * exact_p) / 200, abs=0.006)
    assert p.var() == pytest.approx(exact_p * (1 - exact_p) / 200, rel=0.3)


@pytest.mark.slow
def test_mantel_false_positive_rate_equals_significance_level(monkeypatch):
    monkeypatch.setattr(mantel, "CELLS_PER_BAND", 1)
    p = [
        mantel.run_mantel_test(
            make_random_matrix(s, 30), make_random_matrix(1000 + s, 30), 99, cd.ExecutionConfig(s)
        ).p
        for s in range(600)
    ]
    assert np.mean(np.array(p) <= 0.05) == pytest.approx(0.05, abs=0.025)


def test_mantel_matches_sites_by_their_ids(atlas):
    matrix = cd.distances(atlas).matrix
    perceived = make_distances(matrix[:4:-1, :4:-1] ** 0.5, make_site_ids(25)[:4:-1])
    result = cd.evaluate(atlas, mantel=perceived)
    test = result.measures[0].mantel
    assert test.r > 0.98 and (test.p, test.sites) == (0.001, 20)
    assert "s000, s001" in result.provenance.notes[0]
    with pytest.raises(cd.DialectError, match="same ID"):
        cd.evaluate(atlas, mantel=make_distances(make_random_matrix(0, 4), list("abcd")))


def test_compare_evaluates_each_alternative(atlas):
    noise = make_distances(make_random_matrix(0, 25))
    compare = [
        "seguy",
        "levenshtein:normalisation=none tokens=characters",
        {"segment_distance": "sca"},
        noise,
    ]
    result = cd.evaluate(atlas, compare=compare, mantel="geography", gold="Truth", areas=3)
    main, seguy, *_, noisy = result.to_table().to_records()
    assert len(result.measures) == 5
    assert seguy["Alpha"] == pytest.approx(cd.evaluate(atlas, measure="seguy").alpha)
    assert noisy["Incoherence"] > 3 * main["Incoherence"] and noisy["FirstP"] > 0.01
    assert noisy["MantelR"] < main["MantelR"] and noisy["ARI"] < main["ARI"]
    with pytest.raises(cd.DialectError, match="Did you mean seguy"):
        cd.evaluate(atlas, compare="segy")


def test_simulated_borrowing_is_the_only_candidate():
    coordinates, area, variants = simulate_variants("areas", 0, sites=40, concepts=50, noise=0)
    assert cd.evaluate(make_atlas(coordinates, area, variants)).borrowings == []
    variants[:, 7] = area != area[3]
    variants[3, 7] = True
    [actual] = cd.evaluate(make_atlas(coordinates, area, variants)).borrowings
    assert (actual.concept, actual.sites) == ("c007", ("s003",))
    assert (actual.form, actual.usual_form, actual.source_form) == ("paθa", "pata", "paθa")
    assert actual.area != actual.source and actual.to_source == 0 < actual.to_area


def test_too_many_missing_distances_skip_only_borrowings():
    coordinates, area, variants = simulate_variants("plane", 0, sites=12, concepts=30)
    attested = np.ones(variants.shape, bool)
    attested[:3, :15] = attested[3:6, 15:] = False
    result = cd.evaluate(make_atlas(coordinates, area, variants, attested))
    assert result.alpha > 0 and result.local_incoherence > 0 and result.borrowings is None
    assert "No borrowings are sought" in result.provenance.notes[-1]
