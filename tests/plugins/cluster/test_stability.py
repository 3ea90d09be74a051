import numpy as np
import pytest
from cldfdialect_demo.generator import simulate_atlas
from scipy.spatial.distance import squareform

import cldfdialect as cd
from cldfdialect.analysis.clustering import resampling
from cldfdialect.kernels.trees import build_tree
from cldfdialect_cluster.stability import ClusterCounter, compute_stability
from support.builders import generate_random_rows, make_wordlist
from support.simulation import (
    make_atlas,
    make_distances,
    make_random_matrix,
    simulate_distances,
    simulate_variants,
)


def classify_simulations(kind, **options):
    return [cd.cluster(simulate_distances(kind, seed, **options)).structure for seed in range(20)]


@pytest.mark.parametrize("sites", [30, 60, 150])
@pytest.mark.parametrize("noise", [0.02, 0.15])
@pytest.mark.slow
class TestStructure:
    def test_areas_are_distinct(self, sites, noise):
        assert classify_simulations("areas", sites=sites, noise=noise).count("distinct") >= 19

    @pytest.mark.parametrize("kind", ["line", "plane"])
    def test_continuum_is_not_classified_as_distinct(self, kind, sites, noise):
        result = classify_simulations(kind, sites=sites, noise=noise)
        assert "distinct" not in result and result.count("continuum") >= 18

    def test_noise_has_no_structure(self, sites, noise):
        assert classify_simulations("none", sites=sites, noise=noise).count("none") >= 19


def test_continuum_returns_areas_with_warning():
    result = cd.cluster(simulate_distances("plane", 0))
    assert len(result.labels) >= 2 and not result.sharp.any()
    assert "continuum" in result.provenance.notes[0]
    assert not cd.cluster(simulate_distances("areas", 0)).provenance.notes


def test_structure_is_independent_of_clusterer_and_area_count():
    distances = simulate_distances("areas", 0)
    assert cd.cluster(distances, areas=9, clusterer="single").structure == "distinct"


@pytest.mark.parametrize("clusterer", ["noisy:runs=30", "bootstrap:runs=30"])
def test_support_is_high_for_areas_and_lower_for_a_continuum(clusterer):
    discrete, continuous = (
        cd.cluster(
            make_atlas(*simulate_variants(kind, 3, sites=40, concepts=60)),
            areas=3,
            clusterer=clusterer,
        )
        for kind in ("areas", "plane")
    )
    assert discrete.support.min() > 0.99 and discrete.certainty.min() > 0.99
    assert continuous.support.mean() < 0.9 and continuous.certainty.min() < 0.8
    stable = {row["Sites"] for row in discrete.tables["clusters"].to_records()}
    assert {"; ".join(discrete.sites.get_ids(discrete.assignment == a)) for a in range(3)} <= stable
    assert min(row["Support"] for row in discrete.tables["clusters"].to_records()) >= 0.6


def test_intermediate_site_has_lowest_certainty():
    coordinates, area, variants = simulate_variants("areas", 4, sites=30, concepts=80, noise=0.02)
    first, second = (variants[area == a][-1] for a in (0, 1))
    differing = np.flatnonzero(first != second)
    variants[0] = first
    variants[0, differing[::2]] = second[differing[::2]]
    result = cd.cluster(make_atlas(coordinates, area, variants), areas=3, clusterer="bootstrap")
    assert result.certainty[0] < 0.85 < result.certainty[1:].min()


def test_support_depends_on_seed_but_not_on_jobs():
    atlas = make_atlas(*simulate_variants("plane", 5, sites=20, concepts=30))

    def compute_support(**options):
        return cd.cluster(atlas, clusterer="bootstrap:runs=10", **options).tree.support.tolist()

    assert compute_support(jobs=1) == compute_support(jobs=3) != compute_support(seed=2)


@pytest.mark.parametrize("low_memory", [False, True])
def test_resampled_distances_are_means_over_sampled_concepts(low_memory, monkeypatch):
    if low_memory:
        for limit in ("MAX_SUM_BYTES", "MAX_ITEM_BYTES", "PAIRS_PER_BAND"):
            monkeypatch.setattr(resampling, limit, 2000 if limit == "MAX_SUM_BYTES" else 1)
    distances = cd.distances(
        make_wordlist(generate_random_rows(0, sites=20, concepts=4)), weights={"c1": 3}
    )
    a, b = np.triu_indices(20, 1)
    by_concept = np.array([item.between(a, b) for item in distances.items], float)
    draws = cd.ExecutionConfig().random().multinomial(4, [0.25] * 4, 6) * distances.items.weights
    for weights, pairs in zip(
        draws, resampling.resample_distances(distances, 6, cd.ExecutionConfig()), strict=True
    ):
        total_weights = weights @ ~np.isnan(by_concept)
        means = weights @ np.nan_to_num(by_concept) / np.maximum(total_weights, 1)
        expected = np.where(total_weights > 0, means, distances.matrix[a, b])
        assert pairs == pytest.approx(expected, abs=1e-6, nan_ok=True)


def test_cluster_support_counts_sets_of_sites():
    ids = make_distances(np.zeros((12, 12))).sites.ids
    base = squareform(make_random_matrix(0, 12))
    trees = [
        build_tree(ids, base + squareform(make_random_matrix(s, 12)) / 4, "average")
        for s in range(20)
    ]
    clades = [[frozenset(np.concatenate(t.get_child_leaves(m))) for m in range(11)] for t in trees]
    counter = ClusterCounter(12)
    for tree in trees:
        counter.add_tree(tree)
    expected = [np.mean([clade in run for run in clades]) for clade in clades[0]]
    assert counter.compute_support(trees[0]).tolist() == expected and min(expected) < 1


def test_stability_is_invariant_to_area_numbering():
    runs = [np.array([1, 1, 1, 0, 0]), np.array([0, 0, 1, 1, 1])]
    support, certainty = compute_stability(np.array([0, 0, 0, 1, 1]), runs)
    assert support == pytest.approx([5 / 6, 5 / 6])
    assert certainty.tolist() == [1, 1, 0.5, 1, 1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("structure", "expected"), [("areas", "distinct"), ("continuum", "continuum"), ("none", "none")]
)
@pytest.mark.slow
def test_structure_of_simulated_sound_changes_is_recovered(structure, expected, seed):
    forms = simulate_atlas(seed, sites=40, structure=structure).forms
    atlas = make_wordlist([(form.site, form.concept, " ".join(form.segments)) for form in forms])
    assert cd.cluster(atlas).structure == expected


def test_small_two_dimensional_continuum_is_not_classified_as_noise(data):
    assert cd.cluster(data / "led-a" / "NorwegianNOS.xlsx").structure == "continuum"
