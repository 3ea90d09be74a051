"""The factored features, batches and memory check with which `locate` handles a large atlas."""

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.location import locator, survey
from cldfdialect.analysis.location.features import RIDGE_PENALTIES, FeatureMap
from cldfdialect.analysis.location.places import Places
from support.location_atlas import measure_errors, simulate_tables

FORMS, SITES = simulate_tables()


@pytest.fixture
def atlas():
    return cd.load(FORMS[:70], sites=SITES[:70])


def test_features_equal_primal_ridge_regression(atlas):
    random = np.random.default_rng(0)
    training, test = np.split(random.normal(size=(75, 8)).astype(np.float32) / 3, [70])
    feature_map = FeatureMap.fit(training @ training.T, Places.from_sites(atlas.sites))
    features = feature_map.transform(test @ training.T)
    centred = (training - training.mean(axis=0)).astype(float)
    expected = [
        (test - training.mean(axis=0))
        @ np.linalg.solve(centred.T @ centred + penalty * np.eye(8), centred.T @ target)
        for penalty in RIDGE_PENALTIES
        for target in feature_map.targets
    ]
    np.testing.assert_allclose(features.transpose(1, 0, 2)[: len(expected)], expected, atol=1e-3)
    weights = random.normal(size=features.shape[1]).astype(np.float32)
    slopes, intercepts = feature_map.combine(weights)
    scores = test @ training.T @ slopes + intercepts
    np.testing.assert_allclose(scores, weights @ features, atol=1e-3)


def test_batches_give_same_result(atlas, monkeypatch):
    expected = cd.locate(atlas, speakers=FORMS[70:])
    batch_sizes, locate_answers = [], survey.locate_answers

    def record_batch(model, labels, answers):
        batch_sizes.append(len(answers.speaker_ids))
        return locate_answers(model, labels, answers)

    monkeypatch.setattr(survey, "locate_answers", record_batch)
    monkeypatch.setattr(survey, "MAX_SIMILARITY_BYTES", 4 * 70 * 100)
    result = cd.locate(atlas, speakers=FORMS[70:])
    assert max(batch_sizes) <= 2
    assert [row.speaker for row in result.rows] == list(FORMS.Site[70:])
    np.testing.assert_allclose(result.probabilities, expected.probabilities, atol=1e-4)


def test_calibration_stops_at_pair_limit(atlas, monkeypatch):
    site_counts, fit_features = [], FeatureMap.fit

    def record_fit(gram, places):
        site_counts.append(len(gram))
        return fit_features(gram, places)

    monkeypatch.setattr(FeatureMap, "fit", record_fit)
    monkeypatch.setattr(locator, "MAX_CALIBRATION_PAIR_COUNT", 14 * 70)
    result = cd.locate(atlas, speakers=FORMS[70:])
    assert site_counts == [63, 63, 70]
    assert measure_errors(result, SITES).mean() < 15


def test_atlas_beyond_memory_is_refused_before_distances(atlas, monkeypatch):
    monkeypatch.setattr("cldfdialect.analysis.location.forms.FIT_BYTES_PER_SITE_PAIR", 10**12)
    monkeypatch.setattr("cldfdialect.analysis.location.preparation.compute_site_distances", None)
    with pytest.raises(cd.DialectError, match=r"70 sites needs about.*fewer `concepts`"):
        cd.locate(atlas, cross_validate=True)
