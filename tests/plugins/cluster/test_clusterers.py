from dataclasses import dataclass

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

import cldfdialect as cd
from cldfdialect.analysis.clustering.cluster_input import DistanceClusterInput
from cldfdialect.kernels.trees import LINKAGES
from support.builders import make_wordlist
from support.simulation import (
    make_atlas,
    make_distances,
    make_random_matrix,
    simulate_distances,
    simulate_variants,
)

MATRIX_CLUSTERERS = [*LINKAGES, "cophenetic", "cophenetic-published", "noisy:runs=4"]
INVERSION_MATRIX = [[0, 1, 1.05], [1, 0, 1.05], [1.05, 1.05, 0]]
EDGE_CASES = {
    "inverting": INVERSION_MATRIX,
    "two sites": [[0, 1], [1, 0]],
    "identical": np.zeros((5, 5)),
    "equidistant": 1 - np.eye(6),
    "tied": make_random_matrix(1, 9).round(0),
    "many": make_random_matrix(2, 15),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("clusterer", MATRIX_CLUSTERERS)
@pytest.mark.parametrize("case", EDGE_CASES)
@pytest.mark.slow
def test_clusterer_produces_every_area_count(clusterer, case):
    distances = make_distances(EDGE_CASES[case])
    for area_count in range(1, len(distances.sites) + 1):
        result = cd.cluster(distances, areas=area_count, clusterer=clusterer)
        assert set(result.assignment) == set(range(area_count))
        assert "".join(result.render("json")) and str(result)


def test_tree_with_inversion_is_cut_in_merge_order():
    result = cd.cluster(make_distances(INVERSION_MATRIX), areas=2, clusterer="centroid")
    assert result.tree.heights[1] < result.tree.heights[0]
    assert result.assignment.tolist() == [0, 0, 1]


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted", "ward"])
def test_linkage_partition_matches_scipy(linkage):
    matrix = make_random_matrix(3, 40)
    result = cd.cluster(make_distances(matrix), areas=5, clusterer=linkage)
    merges = hierarchy.linkage(squareform(matrix), linkage)
    assert adjusted_rand_score(result.assignment, hierarchy.fcluster(merges, 5, "maxclust")) == 1
    assert result.method == linkage
    assert list(result.cophenetic) == list(LINKAGES)
    assert result.cophenetic[linkage] == pytest.approx(
        hierarchy.cophenet(merges, squareform(matrix))[0]
    )


def test_published_correlation_uses_square_matrix_of_truncated_tree():
    matrix = make_random_matrix(4, 25)
    result = cd.cluster(make_distances(matrix), areas=4, clusterer="cophenetic-published")
    for linkage in LINKAGES:
        power = 2 if linkage in ("centroid", "median", "ward") else 1
        merges = hierarchy.linkage(squareform(matrix) ** (1 / power), linkage)
        merges[:-3, 2] = 0
        heights = squareform(hierarchy.cophenet(merges)) ** power
        assert result.cophenetic[linkage] == pytest.approx(
            np.corrcoef(heights.flat, matrix.flat)[0, 1]
        )
    assert result.method == max(result.cophenetic, key=result.cophenetic.get)


@pytest.mark.parametrize("seed", range(5))
def test_default_partitions_are_nested_with_stable_indices(seed):
    distances = make_distances(make_random_matrix(seed, 50) ** 3)
    partitions = cd.cluster(distances).partitions
    for area_count in range(2, 13):
        moved = partitions[area_count] != partitions[area_count - 1]
        assert set(partitions[area_count][moved]) == {area_count - 1}
        assert len(set(partitions[area_count - 1][moved])) == 1
    assert (cd.cluster(distances, areas=7).assignment == partitions[7]).all()


def test_isolated_site_is_outlier_rather_than_area():
    points = np.array([0, 0.1, 0.2, 0.3, 5, 5.1, 5.2, 40])[:, None]
    distances = make_distances(cdist(points, points))
    result = cd.cluster(distances, areas=2)
    assert result.assignment.tolist() == [0, 0, 0, 0, 1, 1, 1, 1]
    assert result.to_dict()["outliers"] == ["s007"]
    assert cd.cluster(distances, areas=2, clusterer="average").sizes.tolist() == [7, 1]
    with_singleton = cd.cluster(distances, areas=5)
    assert with_singleton.sizes[with_singleton.assignment[7]] == 1
    assert not with_singleton.outliers[7]


def test_area_count_maximises_silhouette():
    distances = simulate_distances("areas", 0)
    result = cd.cluster(distances, gold="Truth")
    assert (len(result.labels), result.gold.agreement.ari) == (3, 1)
    for area_count, value in result.silhouettes.items():
        labels = result.partitions[area_count]
        assert value == pytest.approx(
            silhouette_score(distances.matrix, labels, metric="precomputed")
        )


@pytest.mark.parametrize("clusterer", MATRIX_CLUSTERERS)
@pytest.mark.slow
def test_output_is_independent_of_row_order_with_ties(clusterer, tmp_path, cli):
    matrix, outputs = (3 * make_random_matrix(5, 14)).round(0), set()
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(14)
        rows = [["", *(f"s{s}" for s in order)], *([f"s{s}", *matrix[s, order]] for s in order)]
        (tmp_path / "d.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        outcome = cli("cluster", tmp_path / "d.tsv", "--clusterer", clusterer, "--format", "json")
        outputs.add((outcome.status, outcome.out))
    assert [status for status, _ in outputs] == [0]


@pytest.mark.parametrize("features", ["correspondences", "variants"])
def test_bipartite_spectral_finds_the_areas_and_their_features(features):
    coordinates, area, variants = simulate_variants("areas", 1, sites=30, concepts=60, noise=0.02)
    variants[:, :45] = (area == 2)[:, None]
    atlas = make_atlas(coordinates, area, variants)
    result = cd.cluster(atlas, areas=2, clusterer=f"bipartite-spectral:features={features}")
    assert adjusted_rand_score(area == 2, result.assignment) == 1
    label = result.labels[result.assignment[area == 2][0]]
    top_row = next(row for row in result.tables["features"].to_records() if row["Area"] == label)
    assert "θ" in top_row["Feature"] and top_row["RateInside"] > top_row["RateOutside"]


def test_bipartite_spectral_produces_every_area_count():
    coordinates, area, variants = simulate_variants("areas", 2, sites=8, concepts=6, noise=0)
    atlas = make_atlas(coordinates, area, variants)
    for area_count in range(1, 9):
        assert (
            len(set(cd.cluster(atlas, areas=area_count, clusterer="bipartite-spectral").assignment))
            == area_count
        )


@dataclass
class StubClusterer:
    name = "mine"
    make_partition: object

    def cluster(self, data):
        return [self.make_partition(len(data.sites), area_count) for area_count in data.area_counts]


def test_unregistered_object_is_accepted_as_clusterer():
    result = cd.cluster(
        make_distances(make_random_matrix(0, 6)),
        areas=3,
        clusterer=StubClusterer(lambda n, k: np.arange(n) % k),
    )
    assert (result.method, result.sizes.tolist()) == ("mine", [2, 2, 2])
    with pytest.raises(cd.DialectError, match="does not produce a tree"):
        result.to_newick()


@pytest.mark.parametrize(
    ("partition", "message"),
    [
        (lambda n, k: np.zeros(n, int), "exactly the areas 0 to 1"),
        (lambda n, k: np.arange(n + 1) % k, "6 values"),
        (lambda n, k: cd.Partition(np.arange(n) % k, support=np.ones(99)), "support"),
        (lambda n, k: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_invalid_clusterer_output_raises_plugin_error(partition, message):
    with pytest.raises(cd.PluginError, match=f'clusterer "mine".*{message}'):
        cd.cluster(make_distances(make_random_matrix(0, 6)), clusterer=StubClusterer(partition))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"areas": 7}, "exceeds the 6 sites"),
        ({"areas": 0}, "at least 1"),
        ({"subsamples": 3}, "`gold`"),
        ({"clusterer": "bootstrap"}, "per-concept distances"),
        ({"clusterer": "bipartite-spectral"}, "requires a wordlist"),
        ({"clusterer": "noisy:keep=0.3"}, "keep must be"),
        ({"factors": 2}, "requires a wordlist"),
        ({"mds": "best"}, "classical, metric, nonmetric"),
        ({"table": "loadings"}, "sites, areas"),
    ],
)
def test_invalid_options_raise_dialect_error(options, message):
    with pytest.raises(cd.DialectError, match=message):
        cd.cluster(make_distances(make_random_matrix(0, 6)), **options)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("standard", {"t for t": [0.5, 0, 0], "θ for t": [0.5, 1, 1], "a for a": [1, 1, 1]}),
        (None, {"t for θ": [0.5, 0, 0, 1], "θ for θ": [0.5, 1, 1, 0], "a for a": [1, 1, 1, 1]}),
    ],
)
def test_correspondence_features_use_reference_site_or_modal_segment(reference, expected):
    forms = {"a": ["a t a", "a θ a"], "b": ["a θ a"], "c": ["a θ a"], "standard": ["a t a"]}
    atlas = make_wordlist([(site, "x", form) for site in forms for form in forms[site]])
    data = DistanceClusterInput(
        cd.distances(atlas, reference=reference), (2,), cd.ExecutionConfig()
    )
    names, values, _ = data.correspondences
    assert dict(zip(names, values.T.tolist(), strict=True)) == expected
