import csv
import json

import numpy as np
import pytest

import cldfdialect as cd

NORTH, SOUTH = ["n1", "n2", "n3", "n4"], ["s1", "s2", "s3", "s4"]
WORDS = {
    "house": "hus hus hus hus haus haus haus haus",
    "make": "makən makən makən maxən maxən maxən maxən maxən",
    "hand": "hant hand hant hand hant hand hant hand",
    "fish": "fɪʃ fɪʃ fɪʃ fɪʃ fɪʃ fɪʃ fɪʃ fɪʃ",
    "time": "tit tit tit tit tsait tsait tsait tsaɪt",
}


@pytest.fixture
def atlas(tmp_path):
    columns = [["", *NORTH, *SOUTH], *([word, *forms.split()] for word, forms in WORDS.items())]
    path = tmp_path / "atlas.tsv"
    path.write_text("\n".join(map("\t".join, zip(*columns, strict=True))), encoding="utf-8")
    return path


def test_command_lists_shibboleths_of_clustered_areas(cli, atlas):
    outcome = cli("shibboleths", atlas, "--areas", 2, "--top", 1)
    assert outcome.status == 0
    assert "Area 1: 4 sites against 4" in outcome.out
    assert all(f"{form} ‘house’" in outcome.out for form in ("hus", "haus"))


def test_tsv_and_json_contain_same_rows(cli, atlas):
    arguments = ("shibboleths", atlas, "--group", ",".join(NORTH), "--top", 0, "--format")
    rows = list(csv.DictReader(cli(*arguments, "tsv").out.splitlines(), delimiter="\t"))
    document = json.loads(cli(*arguments, "json").out)
    assert document["groups"] == [{"label": "n1+3", "sites": NORTH, "against": SOUTH}]
    for kind in ("word", "variant"):
        assert [(r["Form"], float(r["Score"])) for r in rows if r["Kind"] == kind] == [
            (r["Form"], pytest.approx(r["Score"])) for r in document[f"{kind}s"]
        ]
    assert [(v["Form"], v["Score"]) for v in document["variants"]] == [
        ("hus", 1),
        ("tit", 1),
        ("makən", 0.875),
    ]
    assert {word["Concept"] for word in document["words"]} == set(WORDS) - {"fish"}
    assert (document["words"][-1]["Concept"], document["words"][-1]["Caution"]) == (
        "hand",
        "untested",
    )


def test_against_equals_excluding_other_sites(atlas):
    against = cd.shibboleths(atlas, group=NORTH, against=SOUTH[:3]).by_group[0]
    excluded = cd.shibboleths(atlas, group=NORTH, exclude=SOUTH[3:]).by_group[0]
    assert against.variants == excluded.variants
    assert [w.score for w in against.words] == pytest.approx([w.score for w in excluded.words])


def test_distances_and_areas_are_accepted_as_dataset(atlas):
    groups = {site: site[0] for site in NORTH + SOUTH}
    distances = cd.distances(atlas, exclude="s4")
    expected = cd.shibboleths(atlas, groups=groups, exclude="s4").to_table()
    assert cd.shibboleths(distances, groups=groups).to_table() == expected
    areas = cd.cluster(distances, areas=2)
    assert (
        cd.shibboleths(areas).to_table() == cd.shibboleths(atlas, areas=2, exclude="s4").to_table()
    )
    assert cd.shibboleths(areas, groups=groups).to_table() == expected


def test_numeric_data_has_word_scores_but_no_variants(tmp_path):
    path = tmp_path / "numbers.tsv"
    rows = ["\tsplit\tmixed", "a\t1\t1", "b\t1.1\t9", "c\t5\t2", "d\t5.2\t8"]
    path.write_text("\n".join(rows))
    (group,) = cd.shibboleths(path, data="numbers", group="a,b").by_group
    assert [(w.concept, w.score > 0, w.form_inside) for w in group.words] == [
        ("split", True, None),
        ("mixed", False, None),
    ]
    assert group.variants == ()


def test_recordings_have_word_scores(tmp_path):
    soundfile = pytest.importorskip("soundfile")
    rng, time = np.random.default_rng(1), np.arange(8000) / 16000
    for site in NORTH + SOUTH:
        for word in ("alike", "differs"):
            pitches = (300, 2000) if word == "alike" or site in NORTH else (2000, 300)
            wave = np.sin(2 * np.pi * np.where(time < 0.25, *pitches) * time) / 2
            soundfile.write(tmp_path / f"{site}_{word}.wav", rng.normal(wave, 0.01), 16000)
    (group,) = cd.shibboleths(tmp_path, acoustic="dtw:model=mfcc,refine=none", group=NORTH).by_group
    assert [word.name for word in group.words] == ["differs", "alike"]
    assert group.words[0].score > 1.5


def test_distance_matrix_is_rejected(cli, atlas, tmp_path):
    cd.distances(atlas).write(tmp_path / "distances.tsv")
    outcome = cli("shibboleths", tmp_path / "distances.tsv")
    assert outcome.status == 1
    assert "require per-word distances" in outcome.err


def test_central_tuscan_shibboleths_contain_gorgia(alt, data):
    group = f"@{data / 'tuscan' / 'groups' / 'gianelli_savoia_1.txt'}"
    result = cd.shibboleths(alt, group=group, exclude="225_italiano", top=5).by_group[0]
    assert all(set(word.form_inside) & set("θɸh") for word in result.words)
    assert all(set(variant.form) & set("θɸh") for variant in result.variants[:2])
    assert result.words[-1].score > 2 * result.word_chance
