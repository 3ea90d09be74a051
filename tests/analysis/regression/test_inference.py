"""Error rates and effect recovery on simulated surveys."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import cldfdialect as cd
from support.spatial_surveys import Survey, simulate_null_p_value, simulate_survey


def get_rows(result):
    return {row["Predictor"]: row for row in result.to_table().to_records()}


@pytest.mark.slow
@pytest.mark.parametrize("column_count", [1, 10])
def test_smooth_column_without_effect_is_rarely_significant(column_count):
    layout = {"location_count": 40, "speaker_counts": (1, 2, 4)}
    p_values = [simulate_null_p_value(s, 0.25, True, column_count, **layout) for s in range(100)]
    assert np.mean(np.array(p_values) <= 0.05) <= 0.07


@pytest.mark.slow
def test_speakers_at_one_location_are_not_independent_evidence():
    p_values = []
    for seed in range(60):
        survey = simulate_survey(seed, 20, (8,))
        features = survey.draw_location_effects(3) + 0.2 * survey.draw_noise(3)
        distances = survey.build_distances(features, X=survey.draw_location_effects())
        result = cd.regress(distances, predictors="X", permutations=99, seed=seed, jobs=1)
        p_values.append([term.p for term in result.partitioning.terms])
    assert (np.mean(np.array(p_values) <= 0.05, axis=0) <= 0.1).all()


def test_smooth_columns_are_rarely_significant_in_tuscan_data(alt):
    distances = cd.distances(alt)
    distances = distances.take_sites(distances.sites.located)
    points = np.column_stack([distances.sites.latitude, 0.73 * distances.sites.longitude])
    p_values = []
    for seed in range(45):
        survey = Survey(points, np.arange(len(points)), np.random.default_rng(seed))
        columns = {"X": tuple(map(str, survey.draw_field(0.4)[:, 0]))}
        data = replace(distances, sites=replace(distances.sites, columns=columns))
        p_values.append(cd.regress(data, predictors="X", permutations=39).partitioning.terms[1].p)
    assert np.mean(np.array(p_values) <= 0.05) <= 0.07


def test_effects_and_surface_are_recovered():
    survey = simulate_survey(1, 60, (2, 3, 4))
    surface, income = survey.draw_field(0.3), 10 * survey.draw_location_effects()
    is_young = survey.draw_noise() > 0
    y = surface + 0.02 * income - 0.3 * is_young + 0.2 * survey.draw_noise()
    age = np.where(is_young, "young", "old")
    distances = survey.build_distances(y, Y=y, Income=income, Age=age)
    result = cd.regress(distances, response="Y", predictors=["Income", "Age"])
    rows = get_rows(result)
    assert [row["P"] for row in rows.values()] == [0.001] * 3
    assert 0.01 < rows["Income"]["Low"] < 0.02 < rows["Income"]["High"] < 0.03
    assert -0.45 < rows["Age"]["Low"] < -0.3 < rows["Age"]["High"] < -0.15
    assert (rows["Age"]["Level"], rows["Age"]["Baseline"]) == ("young", "old")
    assert np.corrcoef(result.partitioning.surface, surface[:, 0])[0, 1] > 0.98


def test_result_does_not_depend_on_jobs():
    survey = simulate_survey(2)
    distances = survey.build_distances(survey.draw_noise(4), X=survey.draw_noise())
    first, second = (cd.regress(distances, predictors="X", jobs=n).to_table() for n in (1, 3))
    assert first == second


@pytest.mark.parametrize(("slope", "verdict"), [(-0.01, "and they are"), (0, "no evidence")])
def test_gravity_model_recovers_coefficients(slope, verdict):
    survey = simulate_survey(3)
    log_sizes, noise = 7 + survey.draw_noise(), 0.01 * survey.draw_noise(60)
    log_km = np.log(111.2 * cdist(survey.points, survey.points) + np.eye(60))
    matrix = (0.5 + 0.05 * log_km + slope * (log_sizes + log_sizes.T) + noise + noise.T) * (
        1 - np.eye(60)
    )
    sites = survey.build_sites(Size=np.exp(log_sizes), LogSize=log_sizes)
    distances = cd.Distances(sites, matrix, cd.Provenance("survey"))
    result = cd.regress(distances, population="Size", table="gravity")
    assert result.gravity.estimates == pytest.approx((0.05, slope), abs=0.001)
    assert result.gravity.p_values[0] == 0.001
    assert verdict in " ".join(str(result).split())
    logarithmic = cd.regress(distances, log_population="LogSize").gravity
    assert logarithmic.estimates == pytest.approx(result.gravity.estimates)
