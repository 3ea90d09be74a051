"""Agreement with R's vegan and mgcv. The pinned values are theirs, for use without R."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import cldfdialect as cd
from cldfdialect.analysis.regression.basis import SpatialBasis
from support.r_programs import run_r
from support.spatial_surveys import simulate_survey

VEGAN_R2 = [0.6913095, 0.04279901, 0.05199505]
VEGAN_ADJUSTED_R2 = 0.8168416
MGCV_EFFECTS = [[0.21613, 0.03518], [-0.37855, 0.04959]]
"""The estimate and the standard error of each predictor."""


@pytest.fixture(scope="module")
def distances():
    """Manhattan distances, which have negative eigenvalues."""
    survey = simulate_survey(4, 80, (2, 3))
    size, is_young = survey.draw_location_effects(), survey.draw_noise() > 0
    features = survey.draw_field(0.3, 5) + 0.2 * size - 0.4 * is_young
    features += 0.2 * survey.draw_location_effects(5) + 0.3 * survey.draw_noise(5)
    sites = survey.build_sites(Y=features[:, 0], Size=size, Age=np.where(is_young, "young", "old"))
    return cd.Distances(sites, cdist(features, features, "cityblock"), cd.Provenance("survey"))


@pytest.fixture
def evaluate_in_r(distances, tmp_path):
    sites, basis = distances.sites, SpatialBasis.from_sites(distances.sites)
    columns = {"y": sites.latitude, "x": sites.longitude, "location": basis.location}
    pd.DataFrame({**sites.columns, **columns}).to_csv(tmp_path / "sites.csv")
    np.savetxt(tmp_path / "matrix.txt", distances.matrix)
    np.savetxt(tmp_path / "smooth.txt", basis.smooth[basis.location])
    preamble = f"""setwd("{tmp_path.as_posix()}"); sites <- read.csv("sites.csv")
    d <- as.dist(read.table("matrix.txt")); smooth <- as.matrix(read.table("smooth.txt"))
    """
    return lambda program: np.array(run_r(preamble + program).split(), float)


def test_shares_match_pinned_vegan_values(distances):
    partitioning = cd.regress(distances, predictors="Size,Age", permutations=0).partitioning
    assert [term.r2 for term in partitioning.terms] == pytest.approx(VEGAN_R2, abs=1e-7)
    assert partitioning.explained == pytest.approx(VEGAN_ADJUSTED_R2, abs=1e-7)


def test_effects_match_pinned_mgcv_values(distances):
    terms = cd.regress(distances, predictors="Size,Age", response="Y").partitioning.terms
    for term, (estimate, error) in zip(terms[1:], MGCV_EFFECTS, strict=True):
        [effect] = term.effects
        assert effect.estimate == pytest.approx(estimate, abs=error / 2)
        assert effect.high - effect.low == pytest.approx(2 * 1.96 * error, rel=0.2)


@pytest.mark.slow
def test_vegan_gives_pinned_values(evaluate_in_r):
    values = evaluate_in_r("""suppressMessages(library(vegan))
    model <- d ~ smooth + Size + Age
    cat(adonis2(model, sites, by="margin", permutations=9)$R2[1:3])
    cat("", RsquareAdj(dbrda(model, sites))$adj.r.squared)""")
    assert values.tolist() == pytest.approx([*VEGAN_R2, VEGAN_ADJUSTED_R2], abs=1e-7)


@pytest.mark.slow
def test_mgcv_gives_pinned_values_and_same_surface(distances, evaluate_in_r):
    values = evaluate_in_r("""suppressMessages(library(mgcv))
    sites$location <- factor(sites$location)
    fit <- gam(Y ~ Size + Age + s(x, y) + s(location, bs="re"), data=sites, method="REML")
    cat(t(summary(fit)$p.table[2:3, 1:2]), predict(fit, type="terms")[, "s(x,y)"])""")
    assert values[:4].tolist() == pytest.approx(np.ravel(MGCV_EFFECTS).tolist(), abs=1e-4)
    surface = cd.regress(distances, predictors="Size,Age", response="Y").partitioning.surface
    assert np.corrcoef(surface, values[4:])[0, 1] > 0.99
    assert surface.std() == pytest.approx(values[4:].std(), rel=0.05)
