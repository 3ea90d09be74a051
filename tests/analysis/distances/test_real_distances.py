import numpy as np
import pandas
import pytest
from scipy.stats import pearsonr

import cldfdialect as cd


@pytest.fixture(scope="module")
def dutch(data):
    return cd.load(data / "gabmap" / "Dutch613.txt")


def test_gabmap_plain_preset_matches_gabmap_output(data):
    actual = cd.distances(data / "gabmap" / "PA-fon.txt", preset="gabmap-plain").to_pandas()
    expected = pandas.read_table(data / "gabmap" / "PA-diff-tbl.txt", index_col=0)
    assert expected.shape == actual.shape == (67, 67)
    assert np.abs(actual - expected).to_numpy().max() < 0.001


def test_pmi_costs_correlate_with_feature_costs(dutch):
    learned, features = (cd.distances(dutch, segment_distance=s).costs for s in ("pmi", "features"))
    is_frequent = [dutch.frequencies[dutch.inventory.index(s)] >= 1000 for s in learned.segments]
    pairs = np.triu(np.outer(is_frequent, is_frequent), 1) & np.isfinite(learned.matrix)
    assert pearsonr(learned.matrix[pairs], features.matrix[pairs]).statistic > 0.45
    table = pandas.DataFrame(learned.matrix, learned.segments, learned.segments).loc[is_frequent]
    nearest = {segment: table[segment].drop(segment).idxmin() for segment in "tvɛ"}
    assert nearest == {"t": "d", "v": "f", "ɛ": "æ"}


def test_sampled_pmi_matches_full_pmi(dutch):
    upper = np.triu_indices(613, 1)
    sampled, full = (cd.distances(dutch, segment_distance=s).matrix for s in ("pmi", "pmi:pairs=0"))
    assert pearsonr(sampled[upper], full[upper]).statistic > 0.999
