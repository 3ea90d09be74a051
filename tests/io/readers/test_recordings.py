import unicodedata

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.io.readers.recordings.names import map_takes_to_items, split_names
from support.audio import RATE, synthesise_atlas, write_atlas, write_audio


def compute_mfcc_distances(dataset, **options):
    return cd.distances(dataset, acoustic="dtw:model=mfcc", **options)


@pytest.fixture(scope="module")
def expected_distances(tmp_path_factory):
    return compute_mfcc_distances(write_atlas(tmp_path_factory.mktemp("clean")))


def assert_distances_equal(result, expected):
    assert result.sites.ids == expected.sites.ids
    np.testing.assert_allclose(result.matrix, expected.matrix, atol=1e-6)


def write_long_files(directory, tiers=("words",), format="long_textgrid"):
    """Write one audio file and TextGrid per site, and return the manifest rows of their words."""
    from praatio import textgrid

    rows, words = [], synthesise_atlas()
    for site in sorted({site for site, _ in words}):
        audio, entries = np.zeros(RATE // 2, np.float32), []
        for item in ("two", "one", "three"):
            start, audio = len(audio) / RATE, np.append(audio, words[site, item])
            entries.append((start, len(audio) / RATE, item))
            audio = np.pad(audio, (0, RATE // 3))
        write_audio(directory / f"{site}.wav", audio)
        rows += [(site, item, f"{site}.wav", start, end) for start, end, item in entries]
        grid = textgrid.Textgrid()
        for tier in tiers:
            labels = entries if tier != "notes" else [(0, 1, "cough")]
            grid.addTier(textgrid.IntervalTier(tier, labels, 0, len(audio) / RATE))
        grid.save(str(directory / f"{site}.TextGrid"), format, includeBlankSpaces=True)
    return rows


@pytest.mark.parametrize(
    "name",
    [
        "{site}/{item}.wav",
        "{site}/{site}_{item}.flac",
        "wav/{site}_{item}.WAV",
        "{site}/f/{item}.wav",
    ],
)
def test_directory_layouts_give_equal_distances(name, tmp_path, expected_distances):
    directory = write_atlas(tmp_path / "Côte d'Or", name=name)
    (directory / "._east0_one.wav").write_bytes(b"resource fork")
    (directory / "notes.txt").write_text("recorded in May")
    assert_distances_equal(compute_mfcc_distances(directory), expected_distances)


@pytest.mark.parametrize(
    ("sites", "items"),
    [
        (["Aalten", "Den_Haag", "Den_Helder"], ["arms", "ice_cream", "ice"]),
        (["001_Aalten", "002_Echt"], ["1_one", "2_two", "3_three"]),
        (["site_1", "site_2", "site_3"], ["1", "2", "12"]),
        (["A", "B"], ["word"]),
    ],
)
def test_sites_and_items_may_contain_underscores(sites, items):
    expected = {f"{site}_{item}": (site, item) for site in sites for item in items}
    assert split_names(expected, ()) == expected


def test_known_sites_disambiguate_names_and_speakers_have_no_item():
    assert split_names(["a_m_one", "a_m_two"], ["A", "a_m"])["a_m_one"] == ("a_m", "one")
    assert split_names(["spk_01", "spk_02"], ()) == {
        "spk_01": ("spk_01", ""),
        "spk_02": ("spk_02", ""),
    }


def test_take_numbers_are_stripped_from_items():
    names = ["A_one", "A_one_2", "A_two", "B_one", "B_two_1", "B_two_2"]
    assert {site for site, _ in split_names(names, ()).values()} == {"A", "B"}
    item_by_name = map_takes_to_items(["one", "one_2", "one (3)", "word_1", "word_2", "1", "1_2"])
    assert set(item_by_name.values()) == {"one", "word_1", "word_2", "1", "1_2"}


def test_case_distinguishes_items_only_within_a_site(tmp_path):
    rows = ["A,Arm", "B,ARM", "C,Arm", "A,Essen", "A,essen", "B,essen"]
    write_audio(tmp_path / "a.wav", np.zeros(9))
    (tmp_path / "m.csv").write_text("Site,Item,File\n" + "".join(f"{row},a.wav\n" for row in rows))
    words = cd.load(tmp_path / "m.csv").words
    assert {item: len(recordings) for item, recordings in words.items()} == {
        "Arm": 3,
        "Essen": 1,
        "essen": 2,
    }


def test_nfd_file_names_are_normalized(tmp_path):
    write_audio(tmp_path / unicodedata.normalize("NFD", "Liège_été.wav"), np.zeros(9))
    write_audio(tmp_path / "Namur_été.wav", np.zeros(9))
    recordings = cd.load(tmp_path)
    assert (recordings.sites.ids, list(recordings.words)) == (("Liège", "Namur"), ["été"])


def test_unsupported_formats_are_reported(tmp_path):
    (tmp_path / "east9_one.m4a").write_bytes(b"x")
    with pytest.raises(cd.DialectError, match=r"east9_one\.m4a.*Convert"):
        cd.load(tmp_path)
    assert "east9_one.m4a" in cd.load(write_atlas(tmp_path)).provenance.notes[0]


@pytest.mark.parametrize("format", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("tiers", [("Mary",), ("notes", "Words")])
def test_textgrid_intervals_match_separate_files(tiers, format, tmp_path, expected_distances):
    write_long_files(tmp_path, tiers, format)
    path = tmp_path / "east0.TextGrid"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert_distances_equal(compute_mfcc_distances(tmp_path), expected_distances)


def test_ambiguous_tier_requires_manifest(tmp_path, expected_distances):
    sites = {row[0] for row in write_long_files(tmp_path, ("notes", "Mary"))}
    with pytest.raises(cd.DialectError, match='several interval tiers: "notes", "Mary"'):
        cd.load(tmp_path)
    (tmp_path / "m.csv").write_text(
        "Site,File,Tier\n" + "".join(f"{s},{s}.wav,mary\n" for s in sites)
    )
    assert_distances_equal(compute_mfcc_distances(tmp_path / "m.csv"), expected_distances)


@pytest.mark.parametrize("kept_fraction", [0.1, 0.7])
def test_truncated_textgrid_is_rejected(kept_fraction, tmp_path):
    write_long_files(tmp_path)
    path = tmp_path / "west1.TextGrid"
    text = path.read_text()
    path.write_text(
        text[
            : text.rindex("intervals [", 0, int(len(text) * kept_fraction))
            if kept_fraction > 0.5
            else 90
        ]
    )
    with pytest.raises(cd.DialectError, match=r"west1\.TextGrid"):
        cd.load(tmp_path)


def test_manifest_accepts_intervals_with_decimal_commas(tmp_path, expected_distances):
    rows = write_long_files(tmp_path / "audio")
    lines = [
        f"{site};{item};audio\\{file};{start};{end}".replace(".", ",").replace(",wav", ".wav")
        for site, item, file, start, end in rows
    ]
    (tmp_path / "m.csv").write_text("\n".join(["SITE;Concept;audio;Start;End", *lines[::-1]]))
    assert_distances_equal(compute_mfcc_distances(tmp_path / "m.csv"), expected_distances)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A,one,absent.wav,,", "row 3: there is no file"),
        ("A,one,a.wav,1:30,99", 'row 3: "1:30" is not a time'),
        ("A,one,a.wav,2,1", "row 3: the recording ends before"),
        ("A,one,a.wav,,1", "row 3: specify both Start and End"),
        (",one,a.wav,,", "row 3: the row has no site"),
    ],
)
def test_invalid_manifest_is_rejected(row, message, tmp_path):
    write_audio(tmp_path / "a.wav", np.zeros(9))
    (tmp_path / "m.csv").write_text(f"Site,Item,File,Start,End\nB,one,a.wav,0,1\n{row}\n")
    with pytest.raises(cd.DialectError, match=message):
        cd.load(tmp_path / "m.csv")
