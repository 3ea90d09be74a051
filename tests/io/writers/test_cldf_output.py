"""The CLDF output is valid, has descriptions and foreign keys, and opens in other programs."""

import json
import logging
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pycldf
import pytest
from pycldf.trees import TreeTable

import cldfdialect as cd
from support.builders import simulate_wordlist, write_cldf

COMMAND_ARGUMENTS = {
    "align": [],
    "distances": ["--reference", "007"],
    "cluster": ["--clusterer", "bootstrap:runs=10", "--mds", "classical", "--factors", "1"],
    "correspondences": ["--context", "--resamples", "20", "--min-frequency", "1"],
    "rules": ["--areas", "2"],
    "shibboleths": ["--group", "Célé,Cele,北京"],
    "evaluate": ["--compare", "seguy", "--mantel", "geography", "--permutations", "9"],
}


def open_structure_dataset(directory):
    return pycldf.Dataset.from_metadata(directory / "structure-metadata.json")


def assert_valid_cldf(directory, caplog):
    """Run the checks of `cldf validate` and `cldf createdb` on each dataset in `directory`."""
    from pycldf.db import Database

    assert list(directory.glob("*-metadata.json"))
    for path in directory.glob("*-metadata.json"):
        dataset = pycldf.Dataset.from_metadata(path)
        caplog.clear()
        assert dataset.validate(log=logging.getLogger("validation"))
        assert not caplog.records
        Database(dataset, fname=directory.parent / f"{path.stem}.sqlite").write_from_tg()


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMAND_ARGUMENTS)
def test_each_command_writes_valid_cldf_with_descriptions(
    command, non_ascii_atlas, cli, tmp_path, caplog
):
    directory = tmp_path / "out"
    baseline = cli(command, non_ascii_atlas, *COMMAND_ARGUMENTS[command])
    assert (
        cli(command, non_ascii_atlas, *COMMAND_ARGUMENTS[command], "--cldf", directory) == baseline
    )
    assert baseline.status == 0
    assert_valid_cldf(directory, caplog)
    for path in directory.glob("*-metadata.json"):
        text = path.read_text(encoding="utf-8")
        assert str(tmp_path) not in text
        metadata = json.loads(text)
        (record,) = metadata["prov:wasGeneratedBy"]
        assert (record["format_version"], record["result"]) == (1, command)
        assert command in record["provenance"]["steps"]
        assert record["provenance"]["dataset"] == "atlas.csv"
        for table in metadata["tables"]:
            if "dc:conformsTo" not in table and table["url"] != "parameters.csv":
                assert "plugin" not in table["dc:description"]
                for column in table["tableSchema"]["columns"][1:]:
                    assert column["dc:description"] != column.get("titles", column["name"])


@pytest.mark.slow
def test_cldf_cli_validates_output_and_foreign_keys_join(tmp_path):
    result = cd.correspondences("demo", cldf=tmp_path / "out")
    program, metadata = Path(sys.executable).with_name("cldf"), result.to_cldf(tmp_path / "out")
    subprocess.run([program, "validate", metadata], check=True)
    subprocess.run([program, "createdb", metadata, tmp_path / "db"], check=True)
    query = """
        SELECT DISTINCT site.Area, concept.cldf_name FROM `correspondences.csv` AS pair
        JOIN ValueTable AS value ON value.cldf_codeReference = pair.`Group`
        JOIN LanguageTable AS site ON site.cldf_id = value.cldf_languageReference
        JOIN `parameters.csv` AS concept ON concept.cldf_id = pair.ExampleConcept
        WHERE pair.Inside = 'θ' AND pair.Outside = 't'
    """
    (row,) = (
        r for r in result.to_table().to_records() if (r["Inside"], r["Outside"]) == ("θ", "t")
    )
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        assert database.execute(query).fetchall() == [("North", row["ExampleConcept"])]


def test_pycldf_reads_distances_areas_and_tree(non_ascii_atlas, tmp_path):
    result = cd.cluster(non_ascii_atlas, clusterer="bootstrap:runs=10", cldf=tmp_path / "out")
    dataset = open_structure_dataset(tmp_path / "out")
    index_by_id = {row["ID"]: result.sites.index[row["Label"]] for row in dataset["LanguageTable"]}
    matrix = np.zeros((10, 10))
    for row in dataset["distances.csv"]:
        matrix[index_by_id[row["First"]], index_by_id[row["Second"]]] = row["Distance"]
    assert (matrix + matrix.T == result.distances.matrix).all()
    areas = {
        index_by_id[row["Language_ID"]]: row["Value"]
        for row in dataset["ValueTable"]
        if row["Parameter_ID"] == "area"
    }
    assert areas == {n: result.labels[area] for n, area in enumerate(result.assignment)}
    (tree,) = TreeTable(dataset)
    sides = {frozenset(map(index_by_id.get, n.get_leaf_names())) for n in tree.newick().descendants}
    assert sides == {frozenset(side.tolist()) for side in result.tree.get_child_leaves(8)}
    assert "support" in tree.newick().descendants[0].properties


@pytest.mark.slow
def test_lingpy_reads_alignments(tmp_path):
    aligned = cd.align(simulate_wordlist(sites=8, concepts=15), cldf=tmp_path)
    program = """if True:
        import json, sys, lingpy
        columns = "language_id concept_id form segments cogid_cognateset_id cogid_alignment".split()
        names = "doculect concept ipa tokens cogid alignment".split()
        forms = lingpy.Wordlist.from_cldf(sys.argv[1], columns, dict(zip(columns, names)))
        sets = lingpy.Alignments(forms, ref="cogid").msa["cogid"].values()
        print(json.dumps([[site, " ".join(row)] for s in sets
                          for site, row in zip(s["taxa"], s["alignment"])]))
    """
    command = [sys.executable, "-c", program, tmp_path / "cldf-metadata.json"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr[-2000:]
    rows = aligned.to_table().to_records()
    sets = [row["COGID"] for row in rows]
    expected = [[row["DOCULECT"], row["ALIGNMENT"]] for row in rows if sets.count(row["COGID"]) > 1]
    assert any("-" in alignment for _, alignment in expected)
    assert sorted(json.loads(process.stdout)) == sorted(expected)


def test_cldfviz_renders_areas_and_tree(programs, non_ascii_atlas, tmp_path):
    metadata = cd.cluster(non_ascii_atlas, clusterer="bootstrap:runs=10").to_cldf(tmp_path / "out")
    cldfbench = [programs / "cldfbench", "--no-config"]
    page, tree = tmp_path / "map.html", tmp_path / "tree.svg"
    area = ["--parameters", "area"]
    subprocess.run(
        [*cldfbench, "cldfviz.map", metadata, *area, "--no-open", "--output", page], check=True
    )
    datasets = ["--tree-dataset", metadata, "--tree-id", "areas", "--data-dataset", metadata]
    subprocess.run([*cldfbench, "cldfviz.tree", *datasets, *area, "--output", tree], check=True)
    assert page.read_text(encoding="utf-8").count('"Point"') == 10
    svg_text = tree.read_text(encoding="utf-8")
    assert all(
        f">{row['ID']}" in svg_text
        for row in open_structure_dataset(metadata.parent)["LanguageTable"]
    )


def test_plugin_table_round_trips_with_conflicting_names(tmp_path, caplog):
    table = cd.Table(
        ["ID", "Site", "naïve %", "id", "Fit"],
        [("x", "nowhere", 1.5, True, None), ("y", None, float("inf"), False, 2)],
    )
    distances = cd.distances(simulate_wordlist(sites=4, concepts=5))
    type(distances)(**vars(distances) | {"tables": {"values": table}}).to_cldf(tmp_path / "out")
    assert_valid_cldf(tmp_path / "out", caplog)
    rows = [
        list(row.values())[1:] for row in open_structure_dataset(tmp_path / "out")["values_.csv"]
    ]
    assert rows == [list(row) for row in table.rows]


def test_output_is_identical_across_runs_and_job_counts(tmp_path, snapshot):
    atlas = simulate_wordlist(sites=16, concepts=30)
    cd.correspondences(atlas, jobs=1, cldf=tmp_path)
    first = snapshot(tmp_path)
    cd.evaluate(atlas, cldf=tmp_path)
    assert "correspondences.csv" not in snapshot(tmp_path)
    cd.correspondences(atlas, jobs=3, cldf=tmp_path)
    assert snapshot(tmp_path) == first


@pytest.mark.slow
@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_failure_at_any_call_leaves_directory_unchanged(error, tmp_path, snapshot, monkeypatch):
    atlas = simulate_wordlist(sites=6, concepts=8)
    cd.align(atlas, cldf=tmp_path)
    before, distances, calls = snapshot(tmp_path), cd.distances(atlas), []

    def inject_failure(original):
        def wrapper(path, *arguments, **options):
            if path.is_relative_to(tmp_path):
                calls.append(path)
                if len(calls) == failing_call:
                    raise error
            return original(path, *arguments, **options)

        return wrapper

    for name in ("open", "rename"):
        monkeypatch.setattr(Path, name, inject_failure(getattr(Path, name)))
    for failing_call in range(1, 100):  # noqa: B007
        calls.clear()
        try:
            distances.to_cldf(tmp_path)
            break
        except cd.DialectError, KeyboardInterrupt:
            assert snapshot(tmp_path) == before
    assert 15 < failing_call < 99


def test_only_previous_result_directories_are_overwritten(non_ascii_atlas, cli, tmp_path, snapshot):
    cd.to_cldf(non_ascii_atlas, tmp_path / "imported")
    cd.align(non_ascii_atlas, cldf=tmp_path / "annotated")
    (tmp_path / "annotated" / "notes.txt").write_text("mine")
    cd.align(non_ascii_atlas, cldf=tmp_path / "input")
    before = snapshot(tmp_path)
    for directory, message in [
        ("imported", "contains other files"),
        ("annotated", "contains other files: notes.txt"),
        ("input", "contains an input"),
        ("atlas.csv", "is a file"),
    ]:
        outcome = cli("distances", tmp_path / "input", "--cldf", tmp_path / directory)
        assert outcome.status == 1 and message in outcome.err
    assert "contains other files" in cli("import", "demo", "--output", tmp_path / "input").err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "arguments_text",
    ["align --pair Basek Belon", "correspondences --evidence θ:t", "correspondences --decompose"],
)
def test_option_without_cldf_form_fails(arguments_text, cli, tmp_path):
    command, *options = arguments_text.split()
    outcome = cli(command, "demo", *options, "--cldf", tmp_path / "out")
    assert outcome.status == 1 and f"{options[0]} has no CLDF form" in outcome.err
    assert not (tmp_path / "out").exists()


def test_distance_table_is_omitted_above_site_limit(tmp_path, monkeypatch, caplog):
    for module in ("io.result", "analysis.distances.result"):
        monkeypatch.setattr(f"cldfdialect.{module}.MAX_DISTANCE_TABLE_SITE_COUNT", 5)
    atlas = simulate_wordlist(sites=9, concepts=20)
    with pytest.raises(cd.DialectError, match="up to 5 sites"):
        cd.distances(atlas, cldf=tmp_path / "out")
    cd.cluster(atlas, cldf=tmp_path / "out")
    assert "no table of distances" in caplog.text
    assert "distances.csv" not in open_structure_dataset(tmp_path / "out")


def test_alt_round_trips(alt, tmp_path):
    result = cd.correspondences(alt, exclude="225_italiano", cldf=tmp_path)
    assert cd.correspondences(tmp_path).to_table() == result.to_table()


@pytest.mark.parametrize(
    ("form", "morphemes", "parts"),
    [
        ("t a + m u", ["1", "2"], [["t", "a"], ["m", "u"]]),
        ("t a + m + u + k", ["1"], [["t", "a"]]),  # Its slice, 1:2, is also a valid morpheme range.
    ],
)
def test_pycldf_resolves_segment_slices(form, morphemes, parts, tmp_path):
    cognates = [(number, f"set{part}", part) for number in (1, 2) for part in morphemes]
    atlas = cd.load(write_cldf(tmp_path / "in", [("a", "x", form), ("b", "x", form)], cognates))
    dataset = pycldf.Dataset.from_metadata(atlas.to_cldf(tmp_path / "out"))
    assert [dataset.get_subsequence(row) for row in dataset["CognateTable"]] == parts * 2
    assert cd.load(tmp_path / "out").judgements.part.tolist() == atlas.judgements.part.tolist()
