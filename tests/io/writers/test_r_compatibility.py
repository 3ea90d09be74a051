"""Trees against R: ape reads their files, and hclust builds the unsquared Ward tree."""

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import cldfdialect as cd
from cldfdialect.kernels.trees import compute_cophenetic_distances
from support.r_programs import run_r
from support.simulation import make_distances, make_random_matrix

# Site ID, then ape's label from Newick and from NEXUS.
LABELS = [
    ("'s-Hertogenbosch", "_s-Hertogenbosch", "s-Hertogenbosch"),
    ("2", "2", "2"),
    ("7_sillano", "7_sillano", "7_sillano"),
    ("Bergen (NH)", "Bergen__NH_", "Bergen (NH)"),
    ("Den Haag", "Den_Haag", "Den Haag"),
    ("Köln", "Köln", "Köln"),
    ("a;[b]", "a__b_", "a__b_"),
    ("北京", "北京", "北京"),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suffix", "reader", "column"), [("nwk", "read.tree", 1), ("nex", "read.nexus", 2)]
)
def test_ape_reads_labels_and_path_lengths(suffix, reader, column, tmp_path):
    distances = make_distances(make_random_matrix(0, len(LABELS)), [row[0] for row in LABELS])
    result = cd.cluster(distances, clusterer="noisy:runs=10")
    result.write(path := tmp_path / f"tree.{suffix}")
    output = run_r(
        f'write.table(cophenetic(ape::{reader}("{path.as_posix()}")), quote=F,sep="|",col.names=F)'
    )
    rows = [line.split("|") for line in output.splitlines()]
    order = [[row[column] for row in LABELS].index(row[0]) for row in rows]
    expected = squareform(compute_cophenetic_distances(result.tree))[np.ix_(order, order)]
    assert np.array([row[1:] for row in rows], float) == pytest.approx(expected)


def test_unsquared_ward_updates_the_distances_as_given():
    matrix = squareform([1.0, 4, 9, 5, 8, 7])
    tree = cd.cluster(
        make_distances(matrix, list("abcd")), clusterer="ward-unsquared", areas=2
    ).tree
    # d(ab, c) = (2 * 4 + 2 * 5 - 1) / 3, d(ab, d) = 11, d(abc, d) = (3 * 11 + 2 * 7 - 17 / 3) / 4
    assert tree.heights == pytest.approx([1, 17 / 3, 31 / 3])


@pytest.mark.slow
def test_unsquared_ward_equals_hclust(tmp_path):
    distances = make_distances(make_random_matrix(1, 20), [f"s{n:02}" for n in range(20)])
    np.savetxt(path := tmp_path / "d.txt", distances.matrix)
    output = run_r(f'cat(cophenetic(hclust(as.dist(read.table("{path.as_posix()}")), "ward.D")))')
    tree = cd.cluster(distances, clusterer="ward-unsquared").tree
    assert compute_cophenetic_distances(tree) == pytest.approx(np.array(output.split(), float))
