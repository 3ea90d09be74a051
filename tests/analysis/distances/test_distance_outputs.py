import io
import json

import numpy as np
import pandas
import pytest
from commonnexus import Nexus

import cldfdialect as cd
from support.builders import generate_random_rows, make_wordlist

SITES = ["#1 Łódź", "nan", "Sant'Anna (Pisa)"]


@pytest.fixture
def complete():
    return cd.distances(make_wordlist(zip(SITES, "xxx", ["p a t", "p i t", "t i"], strict=True)))


@pytest.fixture
def incomplete():
    rows = [("a", "x", "p a t"), ("b", "y", "t a"), ("c", "x", "p i t"), ("c", "y", "t a")]
    return cd.distances(make_wordlist(rows))


def write_and_read(result, path):
    result.write(path)
    return path.read_text(encoding="utf-8")


def test_tsv_is_a_square_with_an_empty_corner_and_empty_missing_cells(incomplete, tmp_path):
    assert write_and_read(incomplete, tmp_path / "d.tsv") == (
        "\ta\tb\tc\na\t0\t\t0.3333333\nb\t\t0\t0\nc\t0.3333333\t0\t0\n"
    )


def test_json_has_null_for_missing_distances_and_records_method(incomplete, tmp_path):
    document = json.loads(write_and_read(incomplete, tmp_path / "d.json"))
    assert (document["sites"], document["matrix"][1]) == (["a", "b", "c"], [None, 0, 0])
    step = document["provenance"]["steps"]["distances"]
    assert step["measure"] == "levenshtein:normalisation=alignment"
    assert step["compared"] == "all responses to a concept"


@pytest.mark.parametrize("extension", ["tsv", "json", "xlsx", "l04"])
def test_output_round_trips(complete, incomplete, tmp_path, extension):
    for result in (complete, incomplete):
        result.write(tmp_path / f"d.{extension}")
        restored = cd.distances(tmp_path / f"d.{extension}")
        assert restored.sites.ids == result.sites.ids
        assert restored.matrix == pytest.approx(result.matrix, nan_ok=True)


def test_l04_has_the_lower_triangle_by_rows(incomplete, tmp_path):
    assert write_and_read(incomplete, tmp_path / "d.l04").split("\n")[1:] == [
        *"3abc",
        "NA",
        "0.3333333",
        "0",
        "",
    ]


def test_nexus_is_read_by_commonnexus(complete, incomplete, tmp_path):
    rows = Nexus(write_and_read(complete, tmp_path / "d.nex")).DISTANCES.get_matrix()
    assert tuple(rows) == complete.sites.ids
    matrix = np.array([list(row.values()) for row in rows.values()], float)
    assert matrix == pytest.approx(complete.matrix)
    with pytest.raises(cd.DialectError, match="missing distance between a and b"):
        incomplete.write(tmp_path / "incomplete.nex")


def test_phylip_labels_are_single_words(complete, tmp_path):
    count, *rows = (
        line.split() for line in write_and_read(complete, tmp_path / "d.phy").splitlines()
    )
    assert (count, [row[0] for row in rows]) == (["3"], ["#1_Łódź", "Sant_Anna__Pisa_", "nan"])
    assert np.array([row[1:] for row in rows], float) == pytest.approx(complete.matrix)


def test_phylip_rejects_missing_distances_and_label_collisions(incomplete, tmp_path):
    with pytest.raises(cd.DialectError, match="between a and b"):
        incomplete.write(tmp_path / "d.phy")
    with pytest.raises(cd.DialectError, match="same PHYLIP label a_b"):
        cd.distances(make_wordlist([("a b", "x", "p"), ("a_b", "x", "t")])).write(
            tmp_path / "d.phy"
        )
    assert not list(tmp_path.iterdir())


def test_the_table_of_concepts_averages_to_the_matrix():
    result = cd.distances(make_wordlist(generate_random_rows(1)))
    part = result.part("concepts")
    for table in (part.to_pandas(), pandas.read_table(io.StringIO("".join(part.render("tsv"))))):
        means = table.groupby(["First", "Second"]).Distance.mean()
        assert means.to_numpy() == pytest.approx(result.matrix[np.triu_indices(8, 1)])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"measure": "goebl"},
        {"segment_distance": "pmi", "responses": "bilbao", "weights": {"c1": 3}},
        {"measure": "levenshtein:swap=1,bigrams=mean", "segment_distance": "features"},
        {"preset": "gabmap"},
    ],
)
def test_pair_distance_equals_matrix_entry(options):
    wordlist = make_wordlist(generate_random_rows(2))
    pair = cd.align(wordlist, pair=["s5", "S1"], **options)
    assert pair.distance == pytest.approx(cd.distances(wordlist, **options).matrix[1, 5])
    assert f"s5 – s1: {pair.distance:.4f}" in str(pair)
    if not options:
        for row in pair.to_table().to_records():
            assert np.mean([float(c) for c in row["Costs"].split()]) == pytest.approx(
                row["Distance"]
            )


def test_cli_prints_distances_and_pair_alignments(cli, tmp_path):
    atlas = tmp_path / "atlas.tsv"
    atlas.write_text("\tx\ty\nArni\tpata\t\nButi\t\tkasa\nCune\tpita\tkasa\n")
    status, out, err = cli("distances", atlas, "--format", "tsv")
    assert (status, out.splitlines()[1]) == (0, "Arni\t0\t\t0.25")
    assert "Arni – Buti" in err
    assert "Compared: all responses" in cli("distances", atlas).out
    assert (
        "x\tArni\tCune\t0.25"
        in cli("distances", atlas, "--table", "concepts", "--format", "tsv").out
    )
    assert "p  a  t  a" in cli("align", atlas, "--pair", "Arni", "Cune").out
    failure = cli("align", atlas, "--pair", "Arni", "Buti")
    assert failure.status == 1
    assert "share no concept" in failure.err


def test_large_matrix_prints_summary():
    result = cd.distances(make_wordlist(generate_random_rows(3, sites=30)))
    central = result.to_pandas().sum().idxmin()
    assert str(result).split("Most central")[1].splitlines()[1].split()[0] == central
