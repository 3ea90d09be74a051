import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform

import cldfdialect as cd
from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from cldfdialect_cluster.cosine import CosineDistances
from support.simulation import make_distances


def test_cosine_distances_equal_those_of_the_centred_coordinates():
    points = np.random.default_rng(0).normal(size=(500, 12))
    centred = points - points.mean(axis=0)
    expected = 2 * cdist(centred, centred, "cosine")
    distances = CosineDistances(cdist(points, points))
    np.testing.assert_allclose(distances[np.arange(500)] ** 2, expected, atol=1e-9)
    assert (squareform(distances.to_condensed()) == distances[np.arange(500)]).all()


def test_sites_that_deviate_in_one_direction_form_one_area():
    rng = np.random.default_rng(1)
    areas = np.arange(90) % 3
    points = np.eye(30)[areas] * rng.lognormal(0.5, 0.4, (90, 1)) + rng.normal(0, 0.25, (90, 30))
    result = cd.cluster(make_distances(cdist(points, points)), areas=3)
    assert result.method != "ward"
    assert compute_adjusted_rand_index(result.assignment, areas) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_small_area_is_separated_from_a_dominant_one(seed):
    rng = np.random.default_rng(seed)
    areas = (np.arange(100) < 8).astype(int)
    variants = (rng.random((2, 200)) < 0.15)[areas] ^ (rng.random((100, 200)) < 0.1)
    result = cd.cluster(make_distances(cdist(variants, variants, "hamming")))
    assert result.assignment.tolist() == areas.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(("column", "area_count"), [("Area", 4), ("Group", 12)])
def test_norwegian_areas_agree_with_experts_at_least_as_well_as_ward(data, column, area_count):
    distances = cd.distances(data / "ndc/atlas.tsv", sites=data / "ndc/sites.csv")
    default, ward = (
        cd.cluster(distances, areas=area_count, gold=column, clusterer=name).gold.agreement.ari
        for name in (None, "ward")
    )
    assert default >= max(ward, 0.55)
