import json

import numpy as np
import pytest

import cldfdialect as cd


def test_cophenetic_published_reproduces_bartelds_and_wieling(cli, data):
    directory = data / "gtrp-audio"
    arguments = [directory / "transcription-distances.tsv", "--sites", directory / "sites.csv"]
    arguments += ["--gold", "Group", "--areas", 4, "--format", "json"]
    published = json.loads(cli("cluster", *arguments, "--clusterer", "cophenetic-published").out)
    assert published["method"] == "average"
    assert published["cdistance"] == pytest.approx(0.4606, abs=5e-5)
    default = json.loads(cli("cluster", *arguments).out)
    correlations = [
        default["cophenetic"][name] for name in ("single", "complete", "average", "weighted")
    ]
    assert correlations == pytest.approx([0.679, 0.802, 0.825, 0.796], abs=5e-4)
    assert default["geography_alone"]["cdistance"] == pytest.approx(0.36, abs=0.005)


def test_lamsas_is_consistent_and_splits_north_from_south(data):
    directory = data / "gabmap"
    distances = cd.distances(directory / "LAMSAS483-Loman.txt", sites=directory / "LAMSAS483.kml")
    assert cd.evaluate(distances, borrowings=0).alpha >= 0.96
    result = cd.cluster(distances, mds="nonmetric")
    south, north = sorted(
        (result.sites.latitude[result.assignment == a] for a in (0, 1)), key=np.mean
    )
    assert len(result.labels) == 2 and min(len(south), len(north)) > 100
    assert np.quantile(south, 0.9) < 39 and np.quantile(north, 0.2) > 38.5
    assert result.scaling.explained[2] > 0.85


def test_logarithmic_r2_exceeds_linear_r2_on_dutch_data(data):
    result = cd.evaluate(data / "gabmap/Dutch613.txt", sites=data / "gabmap/Dutch613.kml")
    fits = result.measures[0].geography
    assert fits.logarithmic.r2 > fits.linear.r2 > 0.2


def test_tuscan_partitions_are_nested_and_agree_with_gold(alt, data):
    result = cd.cluster(alt, gold=data / "tuscan/areas.tsv")
    assert len(result.labels) == 2 and result.sizes.min() > 90
    for count in range(2, 13):
        assert (
            len(set(zip(result.partitions[count], result.partitions[count - 1], strict=True)))
            == count
        )
    assert result.gold.agreement.ari > 0.15


def test_evaluate_handles_colocated_sites(data):
    result = cd.evaluate(data / "lexibank/cals")
    assert result.alpha > 0.9 and 0 < result.local_incoherence < np.inf
    assert any("lie at 5 places" in note for note in result.provenance.notes)


def test_bipartite_spectral_finds_the_gorgia(alt):
    result = cd.cluster(alt, areas=2, clusterer="bipartite-spectral", reference="225_italiano")
    florence = result.labels[result.assignment[result.sites.index["55_peretola"]]]
    features = [
        row["Feature"] for row in result.tables["features"].to_records() if row["Area"] == florence
    ]
    assert {"θ for t", "ɸ for p", "h for k"} <= set(features[:5])
