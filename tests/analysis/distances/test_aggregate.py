"""Site distances depend neither on the row block size nor on the cache of cell distances."""

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.distances import aggregate


@pytest.fixture
def atlas_path(tmp_path):
    """Write 23 sites and 5 concepts, with 4 responses in most cells and none in the others."""
    rng = np.random.default_rng(0)
    forms = ["pata", "bata", "paθa", "pat", "fada", "patak"]
    lines = ["Site\tone\ttwo\tthree\tfour\tfive"]
    for site in range(23):
        cells = [" / ".join(rng.choice(forms, 4 * (rng.random() < 0.8))) for _ in range(5)]
        lines.append("\t".join([f"Site {site}", *cells]))
    path = tmp_path / "atlas.tsv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_matrix_is_independent_of_sites_per_block(atlas_path, monkeypatch):
    expected = cd.distances(atlas_path).matrix
    monkeypatch.setattr(aggregate, "SITES_PER_BLOCK", 5)
    np.testing.assert_array_equal(cd.distances(atlas_path).matrix, expected)


def test_cached_items_equal_recomputed_items(atlas_path, monkeypatch):
    cached = cd.distances(atlas_path)
    monkeypatch.setattr(aggregate, "MAX_CACHED_CELL_PAIRS", 0)
    recomputed = cd.distances(atlas_path)
    assert cached.items.comparison.cached_items is not None
    assert recomputed.items.comparison.cached_items is None
    np.testing.assert_array_equal(cached.matrix, recomputed.matrix)
    mask = np.array([False, True, False, True, True])
    subset, expected_subset = cached.take_items(mask), recomputed.take_items(mask)
    np.testing.assert_array_equal(subset.matrix, expected_subset.matrix)
    for item, expected in zip(subset.items, expected_subset.items, strict=True):
        assert item.item == expected.item
        np.testing.assert_array_equal(item.matrix, expected.matrix)
