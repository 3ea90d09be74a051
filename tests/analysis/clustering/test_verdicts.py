"""The verdict on the structure of the data is true of the areas that are shown."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import cldfdialect as cd
from cldfdialect.analysis.clustering.concordance import _u_centre
from cldfdialect.reporting.findings import list_findings
from support.simulation import make_atlas, make_distances, simulate_distances, simulate_variants


def make_point_distances(points, ids=None):
    return make_distances(cdist(points, points), ids)


def get_summary(result):
    return " ".join(str(result).split())


def test_u_centred_rows_sum_to_zero():
    points = np.random.default_rng(0).random((9, 2))
    assert _u_centre(cdist(points, points)).sum(axis=1) == pytest.approx(0, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "expected"), [("none", "none"), ("plane", "continuum")])
def test_noise_with_many_sites_and_few_concepts_is_no_continuum(kind, expected):
    atlases = (make_atlas(*simulate_variants(kind, s, sites=150, concepts=20)) for s in range(8))
    structures = [cd.cluster(atlas).structure for atlas in atlases]
    assert (structures.count("none") == 8) if expected == "none" else "none" not in structures


def test_two_outlying_pairs_in_a_small_survey_are_undecided():
    offsets = np.zeros((10, 20))
    offsets[:2, 0], offsets[2:4, 1] = 8, 8
    points = offsets + np.random.default_rng(0).normal(0, 0.3, offsets.shape)
    points[4:, 2] = np.arange(6) * 1.5
    assert cd.cluster(make_point_distances(points)).structure != "continuum"


def test_duplicated_noise_has_no_areas():
    coordinates, areas, variants = simulate_variants("none", 0, sites=10, concepts=40)
    atlas = make_atlas(*(np.repeat(array, 3, axis=0) for array in (coordinates, areas, variants)))
    result = cd.cluster(atlas)
    assert result.structure == "none" and not result.sharp.any()


def test_uniform_areas_are_not_duplicates():
    assert cd.cluster(simulate_distances("areas", 0, noise=0)).structure == "distinct"


@pytest.mark.slow
def test_identical_forms_are_reported_as_no_variation():
    coordinates, areas, variants = simulate_variants("none", 0, sites=12, concepts=6)
    atlas = make_atlas(coordinates, areas, variants & False)
    assert "Nothing varies" in get_summary(cd.cluster(atlas))
    report = cd.report(atlas)
    assert "nan%" not in report.html
    [finding] = list_findings(report)
    assert finding.startswith("Nothing varies")


def test_sharp_borders_of_another_partition_are_not_claimed():
    summary = get_summary(cd.cluster("demo", areas=9))
    assert "most sites lie in one with a sharp border" not in summary
    assert "sharp borders are clearer with --clusterer cophenetic --areas 3" in summary


def test_finer_partition_is_named_if_about_as_good():
    centres = np.array([[0, 0], [0, 2], [8, 0], [8, 2]])
    points = np.repeat(centres, 10, axis=0) + np.random.default_rng(0).normal(0, 0.28, (40, 2))
    result = cd.cluster(make_point_distances(points))
    assert len(result.labels) == 2 and result.to_dict()["finer_area_counts"] == [3]
    assert "into 3 areas is about as good" in get_summary(result)
    assert not cd.cluster(simulate_distances("areas", 0)).to_dict()["finer_area_counts"]


def test_likely_standard_is_named(write):
    rows = "Site,a,b\nBerg,hus,is\nDorf,haus,ais\nEck,hus,ais\nProto-Low,hut,it\n"
    result = cd.cluster(write("atlas.csv", rows))
    assert any("proto-language: Proto-Low" in note for note in result.provenance.notes)
