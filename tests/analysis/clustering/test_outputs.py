import json

import newick
import pytest
from commonnexus import Nexus
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import cldfdialect as cd
from support.simulation import make_distances, make_random_matrix, simulate_distances

LABELS = ["Bergen, Noord (NH)", "'s-Hertogenbosch", "a_b", "a b", "x:1;", "[y]", "007", "Åre", "Ee"]


@pytest.mark.parametrize("suffix", [".nwk", ".nex"])
def test_tree_labels_and_heights_round_trip(suffix, tmp_path):
    result = cd.cluster(make_distances(make_random_matrix(0, 9), LABELS), clusterer="noisy:runs=10")
    path = tmp_path / f"tree{suffix}"
    result.write(path)
    if suffix == ".nex":
        nexus = Nexus.from_file(path)
        labels = [*LABELS[:4], "x:1_", "_y_", *LABELS[6:]]
        assert sorted(nexus.taxa) == sorted(labels)
        root = nexus.TREES.translate(nexus.TREES.trees[0])
    else:
        root = newick.NewickString(path.read_text(encoding="utf-8").strip()[:-1]).to_node()
        labels = [
            "Bergen__Noord__NH_",
            "_s-Hertogenbosch",
            "a_b",
            "a_b_",
            "x_1_",
            "_y_",
            *LABELS[6:],
        ]
    assert sorted(leaf.unquoted_name for leaf in root.get_leaves()) == sorted(labels)
    index = {label: result.sites.index[site] for label, site in zip(labels, LABELS, strict=True)}

    def get_height(node):
        return 0 if node.is_leaf else node.descendants[0].length + get_height(node.descendants[0])

    heights = squareform(hierarchy.cophenet(result.tree.merges))
    internal_nodes = [node for node in root.walk() if not node.is_leaf]
    for node in internal_nodes:
        a, b = (index[side.get_leaves()[0].unquoted_name] for side in node.descendants)
        assert 2 * get_height(node) == pytest.approx(heights[a, b])
    assert sorted(float(node.name) for node in internal_nodes) == sorted(result.tree.support)


def test_inversion_produces_no_negative_branch_length():
    distances = make_distances([[0, 1, 1.05], [1, 0, 1.05], [1.05, 1.05, 0]], list("ABC"))
    assert cd.cluster(distances, clusterer="centroid").to_newick() == "(C:0.5,(A:0.5,B:0.5):0);"


@pytest.fixture
def matrix(tmp_path):
    cd.distances(simulate_distances("areas", 0, sites=20)).write(tmp_path / "d.tsv")
    return tmp_path / "d.tsv"


def test_text_output_includes_quality_statistics(cli, matrix):
    output = cli("cluster", matrix, "--clusterer", "noisy", "--mds", "metric").out
    for expected in (
        "3 areas",
        "distinct",
        "centroid",
        "best silhouette",
        "Outliers",
        "Support",
        "MDS",
    ):
        assert expected in output


@pytest.mark.parametrize("suffix", [".tsv", ".json", ".xlsx"])
def test_saved_areas_are_accepted_as_gold(cli, matrix, suffix):
    saved = matrix.with_name(f"areas{suffix}")
    assert cli("cluster", matrix, "--mds", "classical", "--output", saved).status == 0
    document = json.loads(cli("cluster", matrix, "--gold", saved, "--format", "json").out)
    assert (document["ari"], len(document["areas"]), len(document["cophenetic"])) == (1, 20, 7)


def test_table_option_selects_table(cli, matrix):
    lines = cli("cluster", matrix, "--table", "linkages", "--format", "tsv").out.splitlines()
    assert (lines[0], len(lines)) == ("Linkage\tCophenetic", 8)


def test_evaluate_accepts_matrix_file(cli, matrix):
    outcome = cli("evaluate", matrix, "--mantel", matrix, "--compare", matrix, "--format", "json")
    document = json.loads(outcome.out)
    assert document["alpha"] is document["local_incoherence"] is None
    assert document["mantel"]["r"] == document["compared"][0]["with_first"]["r"] == pytest.approx(1)
    assert "needs the distances for each concept" in cli("evaluate", matrix).out


def test_output_cannot_overwrite_mantel_matrix(matrix):
    result = cd.evaluate(simulate_distances("areas", 1, sites=20), mantel=matrix)
    with pytest.raises(cd.DialectError, match="is an input"):
        result.write(matrix)
