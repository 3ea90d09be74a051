"""A CLDF result directory is equivalent to the in-memory result as the input of later commands."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

import cldfdialect as cd
from support.builders import generate_random_rows, make_wordlist, simulate_wordlist, write_cldf


@pytest.fixture(scope="module")
def atlas():
    return simulate_wordlist(sites=20, concepts=40)


def render_tsv(result):
    return "".join(result.render("tsv"))


def replace_in_file(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@dataclass(frozen=True)
class RightJustifiedAligner:
    """A right-justifying aligner that no installed plugin can reproduce."""

    name = "flush-right"

    def align(self, sets):
        for first, last in zip(sets.set_starts[:-1], sets.set_starts[1:], strict=True):
            starts = sets.form_starts[first : last + 1]
            forms = np.split(sets.segments[starts[0] : starts[-1]], starts[1:-1] - starts[0])
            width = max(map(len, forms))
            yield np.array([np.pad(form, (width - len(form), 0)) for form in forms])


@pytest.mark.parametrize("cognates", ["concept", "auto"])
@pytest.mark.parametrize("seed", range(3))
def test_alignments_are_loaded_without_realigning(seed, cognates, tmp_path):
    wordlist = make_wordlist(generate_random_rows(seed))
    aligned = cd.align(wordlist, aligner=RightJustifiedAligner(), cognates=cognates, cldf=tmp_path)
    reloaded = cd.align(tmp_path)
    assert (
        render_tsv(reloaded)
        == render_tsv(aligned)
        != render_tsv(cd.align(wordlist, cognates=cognates))
    )
    assert reloaded.provenance.steps["align"] == aligned.provenance.steps["align"]
    options = {"group": "s0,s1,s2", "min_frequency": 1}
    assert render_tsv(cd.correspondences(tmp_path, **options)) == render_tsv(
        cd.correspondences(aligned, **options)
    )
    assert render_tsv(cd.align(tmp_path, cognates=cognates)) == render_tsv(
        cd.align(wordlist, cognates=cognates)
    )


def test_partial_cognates_and_stress_round_trip(tmp_path):
    forms = [("a", "c", "m ˈa + t o n"), ("b", "c", "t u + m a s"), ("c", "c", "t ˈo")]
    parts = [(1, "m", "1"), (1, "t", "2"), (2, "t", "1"), (2, "m", "2"), (3, "t", "1")]
    aligned = cd.align(write_cldf(tmp_path / "in", forms, parts), cldf=tmp_path / "out")
    assert render_tsv(cd.align(tmp_path / "out")) == render_tsv(aligned)
    assert ",1:2,m ˈa -\n" in (tmp_path / "out" / "cognates.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "options",
    [
        {"segment_distance": "pmi"},
        {"preset": "gabmap"},
        {"measure": "seguy", "exclude": "Area=West"},
        {"weights": {"ash": 3, "axe": 0}, "responses": "min", "only": "vowels"},
        {"concepts": ["ash", "axe", "bee"], "cognates": "auto"},
    ],
)
def test_distances_round_trip_with_per_concept_values(options, atlas, tmp_path, caplog):
    distances = cd.distances(atlas, **options, cldf=tmp_path)
    caplog.clear()
    reloaded = cd.distances(tmp_path)
    assert "saved" not in caplog.text
    assert reloaded.sites.ids == distances.sites.ids
    assert np.array_equal(reloaded.matrix, distances.matrix, equal_nan=True)
    assert reloaded.provenance.steps["distances"] == json.loads(
        json.dumps(distances.provenance.steps["distances"])
    )
    assert cd.evaluate(tmp_path).alpha == cd.evaluate(distances).alpha > 0


def test_measure_option_recomputes_distances(atlas, tmp_path):
    cd.distances(atlas, measure="seguy", cldf=tmp_path)
    assert render_tsv(cd.distances(tmp_path, measure="levenshtein")) == render_tsv(
        cd.distances(atlas)
    )
    options = {"reference": atlas.sites.ids[0], "table": "dialectality"}
    assert render_tsv(cd.distances(tmp_path, **options)) == render_tsv(
        cd.distances(atlas, measure="seguy", **options)
    )
    assert render_tsv(cd.distances(tmp_path, merge="Area")) == render_tsv(
        cd.distances(atlas, merge="Area")
    )


def test_saved_matrix_is_used_if_plugin_is_missing(atlas, tmp_path, caplog):
    distances = cd.distances(atlas, measure="seguy", cldf=tmp_path)
    replace_in_file(tmp_path / "cldf-metadata.json", '"seguy', '"uninstalled')
    assert (cd.distances(tmp_path).matrix == distances.matrix).all()
    assert "taken as it is" in caplog.text


def test_matrix_round_trips_with_nan_and_coordinates(tmp_path):
    (tmp_path / "d.tsv").write_text(
        "\ta b\té\tc\na b\t0\t0.1\t\né\t0.1\t0\t3\nc\t\t3\t0\n", "utf-8"
    )
    (tmp_path / "s.csv").write_text("Site,Latitude,Longitude\na b,1,2\né,3,4\nc,5,6\n", "utf-8")
    distances = cd.distances(tmp_path / "d.tsv", sites=tmp_path / "s.csv", cldf=tmp_path / "out")
    reloaded = cd.distances(tmp_path / "out")
    assert np.array_equal(reloaded.matrix, distances.matrix, equal_nan=True)
    assert reloaded.sites.ids == ("a b", "c", "é") and reloaded.sites.latitude.tolist() == [1, 5, 3]


@pytest.mark.parametrize("options", [{"exclude": "Area=West"}, {"merge": "Area"}])
def test_site_selection_on_existing_distances_is_saved(options, atlas, tmp_path):
    distances = cd.distances(cd.distances(atlas), **options, cldf=tmp_path)
    assert render_tsv(cd.distances(tmp_path)) == render_tsv(distances)


@pytest.mark.parametrize("kind", ["categories", "numbers"])
def test_categories_and_numbers_round_trip(kind, tmp_path):
    (tmp_path / "t.csv").write_text("Site,x,y\na,1,2\nb,1,5\nc,3,7\nd,4,7\n")
    result = cd.cluster(tmp_path / "t.csv", data=kind, cldf=tmp_path / "out")
    assert cd.load(tmp_path / "out").kind == kind
    assert render_tsv(cd.distances(tmp_path / "out")) == render_tsv(cd.distances(result.distances))


def test_result_directory_is_accepted_as_groups(non_ascii_atlas, tmp_path, cli):
    output_directory = tmp_path / "out"
    result = cd.cluster(non_ascii_atlas, areas=3, exclude="007", cldf=output_directory)
    expected = render_tsv(cd.shibboleths(non_ascii_atlas, groups=result, exclude="007"))
    for groups in (
        output_directory,
        output_directory / "structure-metadata.json",
        output_directory / "cldf-metadata.json",
    ):
        options = ["--groups", groups, "--exclude", "007", "--format", "tsv"]
        assert cli("shibboleths", non_ascii_atlas, *options).out == expected
    assert render_tsv(cd.shibboleths(output_directory)) == expected
    assert (
        cd.cluster(
            non_ascii_atlas, areas=3, exclude="007", gold=output_directory
        ).gold.agreement.ari
        == 1
    )


@pytest.mark.slow
def test_saved_areas_are_reused_unless_options_change(atlas, tmp_path):
    result = cd.correspondences(atlas, areas=5, clusterer="ward", cldf=tmp_path)
    reloaded = cd.correspondences(tmp_path)
    assert render_tsv(reloaded) == render_tsv(result) and reloaded.groups.is_clustered
    assert [g.typical_sites for g in reloaded.groups.members] == [
        g.typical_sites for g in result.groups.members
    ]
    assert render_tsv(cd.map(tmp_path)) == render_tsv(cd.map(result.groups.areas))
    for options in ({"areas": 2}, {"measure": "seguy"}, {"exclude": atlas.sites.ids[0]}):
        expected = cd.correspondences(atlas, **options)
        assert render_tsv(cd.correspondences(tmp_path, **options)) == render_tsv(expected)


def test_user_defined_groups_round_trip(atlas, tmp_path):
    labels = {site: "?" if n % 2 else "a/b" for n, site in enumerate(atlas.sites.ids)}
    result = cd.shibboleths(atlas, groups=labels, cldf=tmp_path)
    reloaded = cd.shibboleths(tmp_path)
    assert render_tsv(reloaded) == render_tsv(result) and not reloaded.groups.is_clustered

    result = cd.correspondences(atlas, group="Area=North", against="Area=East", cldf=tmp_path)
    rows = [[row[1:] for row in r.to_table().rows] for r in (result, cd.correspondences(tmp_path))]
    assert rows[0] == rows[1] != []


@pytest.mark.parametrize(
    ("filename", "old", "new", "message"),
    [
        ("cldf-metadata.json", '"format_version": 1', '"format_version": 2', "Update cldfdialect"),
        ("cldf-metadata.json", '"steps"', '"stops"', "is damaged"),
        ("distances.csv", "\n1,12,", "\n1,008,", 'line 2: the site "008" is not in'),
        ("distances.csv", ",0.", ",x.", "line 2: the distance .* is not a number"),
        ("distances.csv", ",0.", ",-0.", "is negative"),
        ("distances.csv", "\n2,", "\n0,007,Cele,1\n2,", "one for each pair"),
        ("cognates.csv", "a θ i + m o n -\n", "a θ i + m o - n\n", "in two ways"),
        ("cognates.csv", "s u θ e s", "s u f e s", "no alignment in the set"),
    ],
)
def test_corrupt_result_directory_raises(filename, old, new, message, non_ascii_atlas, tmp_path):
    cd.correspondences(non_ascii_atlas, cognates="concept", cldf=tmp_path / "out")
    replace_in_file(tmp_path / "out" / filename, old, new)
    with pytest.raises(cd.DialectError, match=message):
        cd.correspondences(tmp_path / "out")


def test_groups_directory_without_areas_raises(atlas, tmp_path):
    cd.distances(atlas, cldf=tmp_path)
    with pytest.raises(cd.DialectError, match="contains no areas"):
        cd.correspondences(atlas, groups=tmp_path)
