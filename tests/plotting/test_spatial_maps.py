from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import cldfdialect as cd
from cldfdialect.analysis.clustering.mds import compute_mds
from cldfdialect.kernels.geodesy import compute_great_circle_distances

STATISTICS = {
    "minimum": np.min,
    "maximum": np.max,
    "mean": np.mean,
    "standard-deviation": np.std,
    "skewness": stats.skew,
}


@pytest.fixture
def grid(tmp_path):
    """An atlas of 8 × 8 sites with a regional, a scattered and a narrowly transcribed concept."""
    rng, forms, sites = np.random.default_rng(0), ["Site,west,noise,narrow"], []
    for index, (x, y) in enumerate(np.ndindex(8, 8)):
        narrow = ("pat", "kulm")[x < 4] + "aeiou"[index % 5] + ("", "ː", "n", "s")[y % 4]
        forms.append(f"s{index},{'θa' if x < 4 else 'ta'},{rng.choice(['mi', 'mu'])},{narrow}")
        sites.append(f"s{index},{20 + x / 7},{47 + y / 10}")
    (tmp_path / "atlas.csv").write_text("\n".join(forms), encoding="utf-8")
    (tmp_path / "sites.csv").write_text("\n".join(["ID,Longitude,Latitude", *sites]))
    return cd.load(tmp_path / "atlas.csv", sites=tmp_path / "sites.csv")


@pytest.mark.parametrize("kind", [*STATISTICS, "correlative"])
def test_goebl_maps_summarise_rows_without_diagonal(kind, demo_areas):
    matrix, sites = demo_areas.distances.matrix, demo_areas.sites
    kilometres = compute_great_circle_distances(sites.latitude, sites.longitude)
    rows = [(np.delete(matrix[n], n), np.delete(kilometres[n], n)) for n in range(len(sites))]
    expected = [
        STATISTICS[kind](row) if kind in STATISTICS else stats.pearsonr(row, km).statistic
        for row, km in rows
    ]
    assert cd.map(demo_areas, kind).to_pandas().iloc[:, 4].tolist() == pytest.approx(expected)


def test_autocorrelation_separates_regional_from_scattered_variants(grid):
    table = cd.map(grid, "autocorrelation", jobs=1).to_pandas()
    assert table.equals(cd.map(grid, "autocorrelation", jobs=2).to_pandas())
    assert set(table.Variant[:2]) == {"θa", "ta"}
    assert (table.Q[:2] < 0.05).all()
    assert table.Q.tolist() == pytest.approx(stats.false_discovery_control(table.P))
    assert (table[table.Concept == "noise"].Q > 0.05).all()


def test_hot_spots_lie_where_the_variant_is_used(grid):
    result = cd.map(grid, "hotspots", concept="west", variant="θa")
    longitudes = result.to_pandas().groupby("Spot").Longitude
    assert longitudes.max()["hot"] < 20.5 < longitudes.min()["cold"]
    assert result.statistics["moran_i"] > 0.7


def test_smoothed_variant_shares_match_smoothed_rate(grid):
    shares = cd.map(grid, concept="west", bandwidth=15).to_pandas()
    rates = cd.map(grid, concept="west", variant="θa", bandwidth=15).to_pandas().Rate
    assert shares["Share of θa"].tolist() == pytest.approx(rates.tolist())
    assert rates.between(0.2, 0.8).sum() == 16


def test_smoothing_reports_unpredictable_variable(grid):
    assert cd.map(grid, concept="west", smooth=True).statistics["cross_validated_r2"] > 0.7
    assert cd.map(grid, concept="noise", smooth=True).statistics["cross_validated_r2"] < 0.1


def test_narrow_transcriptions_are_grouped_unless_disabled(grid):
    table = cd.map(grid, concept="narrow").to_pandas()
    assert table.Group.str[:3].tolist() == table.Variant.str[:3].tolist()
    assert table.Group.nunique() <= 10 < table.Variant.nunique()
    assert "Group" not in cd.map(grid, concept="narrow", group_variants=False).to_pandas()
    assert "Group" not in cd.map(grid, concept="west").to_pandas()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "hotspots"}, "requires `concept` or `correspondence`"),
        ({"kind": "areas", "smooth": True}, "does not accept `smooth`"),
        ({"concept": "west", "variant": "da"}, "is not one of: "),
        ({"concept": "west", "bandwidth": 0}, "`bandwidth` must be from"),
        ({"concept": "west", "bandwidth": float("nan")}, "`bandwidth` must be from"),
    ],
)
def test_invalid_spatial_options_are_rejected(options, message, grid):
    with pytest.raises(cd.DialectError, match=message):
        cd.map(grid, **options)


def test_variance_explained_does_not_fall_with_dimensions(demo_areas):
    points = np.random.default_rng(0).normal(size=(len(demo_areas.sites), 2))
    pairs = pdist(points) ** 0.9
    pairs[0] += 6  # The third dimension fits only this pair of sites.
    scaling = compute_mds(replace(demo_areas.distances, matrix=squareform(pairs)))
    r2_values = [np.corrcoef(pairs, pdist(scaling.coordinates[:, :n]))[0, 1] ** 2 for n in (2, 3)]
    assert r2_values[1] < r2_values[0] - 0.005
    assert scaling.explained[1:] == pytest.approx([r2_values[0]] * 2)


def test_gorgia_hot_spot_is_around_florence(alt):
    table = cd.map(alt, "hotspots", correspondence="θ:t", exclude="225_italiano").to_pandas()
    is_near = np.hypot(table.Longitude - 11.2, table.Latitude - 43.65) < 0.2
    assert set(table.Spot[is_near]) == {"hot"}
    assert "hot" not in set(table.Spot[table.Longitude > 11.9])


@pytest.mark.slow
def test_mixture_map_marks_sites_with_a_large_second_share(demo):
    areas = cd.cluster(demo, clusterer="mixture", areas=5)
    result = cd.map(areas)
    assert result.to_pandas().filter(like="Share").to_numpy() == pytest.approx(areas.shares)
    is_mixed = np.sort(areas.shares, axis=1)[:, -2] >= 0.25
    assert is_mixed.any()
    dots = result.figure.axes[0].collections[-1]
    assert np.array_equal(dots.get_offsets(), result.subject.layout.points[is_mixed])
