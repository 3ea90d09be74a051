import numpy as np
import pytest
from sklearn.decomposition import NMF

import cldfdialect as cd
from cldfdialect.analysis.clustering.features import compute_variant_frequencies
from cldfdialect.kernels.factorisation import factorise
from cldfdialect_cluster.mixture import assign_sites
from support.simulation import make_distances, make_random_matrix, simulate_mixture


@pytest.mark.parametrize("missing", [0, 0.5])
def test_planted_shares_are_recovered(missing):
    atlas, expected = simulate_mixture(0, sites=60, missing=missing)
    result = cd.cluster(atlas, clusterer="mixture", areas=3)
    correlations = np.corrcoef(expected.T, result.shares.T)[:3, 3:]
    assert correlations.max(axis=1).min() > 0.95
    assert np.abs(result.shares[:, correlations.argmax(axis=1)] - expected).mean() < 0.07
    assert (result.shares.argmax(axis=1) == result.assignment).all()


def test_loss_is_the_squared_error_and_as_low_as_that_of_scikit_learn():
    atlas, shares = simulate_mixture(1, sites=40, concepts=50)
    variants = compute_variant_frequencies(cd.distances(atlas))
    matrix = np.zeros((40, len(variants.concept)))
    matrix[variants.site, variants.variant] = variants.frequency
    result = factorise(variants, np.eye(3)[shares.argmax(axis=1)])
    residuals = matrix - result.site_factors @ result.variant_factors.T
    assert result.loss == pytest.approx(np.sum(residuals**2))
    peer = NMF(3, random_state=0, max_iter=1000).fit(matrix)
    assert result.loss <= peer.reconstruction_err_**2 * (1 + 1e-5)


def test_outputs_have_shares_and_typical_variants(write):
    rows = [f"n{n},hus,is,mus" for n in range(3)] + [f"s{n},haus,ais,maus" for n in range(3)]
    path = write("atlas.csv", "\n".join(["Site,house,ice,mouse", *rows, "t,hus,ais,"]))
    result = cd.cluster(path, clusterer="mixture", areas=2)
    table = result.to_pandas().set_index("Site")
    assert table.loc["t", ["Share1", "Share2"]].tolist() == pytest.approx([0.5, 0.5], abs=0.01)
    assert result.to_dict()["shares"]["n0"].max() > 0.95
    north = table.loc["n0", "Area"]
    variants = {row[1] for row in result.tables["components"].rows if row[0] == north}
    assert variants == {"house: hus", "ice: is", "mouse: mus"}


def test_area_count_is_selected_automatically():
    result = cd.cluster(simulate_mixture(2, sites=40, concepts=80)[0], clusterer="mixture")
    assert result.shares.shape == (40, 3)


def test_every_component_gets_a_site():
    shares = np.array([[0.6, 0.3, 0.1], [0.5, 0.1, 0.4], [0.1, 0.8, 0.1]])
    assert assign_sites(shares).tolist() == [0, 2, 1]


def test_distance_matrix_is_refused():
    with pytest.raises(cd.DialectError, match="requires a wordlist"):
        cd.cluster(make_distances(make_random_matrix(0, 5)), clusterer="mixture")
