import numpy as np
import pytest

import cldfdialect as cd

SPEAKERS = ["NA", "007", "é"]
VECTORS = np.array([[0.5, -1.25, 3, 1e-5], [1, 2.5, -3, 4], [-0.5, 0, 0.25, 8]], np.float32)
HEADER = "Speaker,e0,e1,e2,e3\n"


def format_vectors(template, separator):
    cells = (separator.join(map(str, vector)) for vector in VECTORS)
    return "".join(map(template.format, SPEAKERS, cells, strict=False))


KALDI, ROWS = format_vectors("{}  [ {} ]\n", " "), format_vectors("{},{}\n", ",")


def assert_equals_sample(loaded):
    assert loaded.sites.ids == ("007", "NA", "é")
    assert np.array_equal(loaded.vectors, VECTORS[[1, 0, 2]])


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("v.txt", KALDI, "utf-8"),
        ("v.txt", "# vectors\r\n\r\n" + KALDI.replace("\n", "\r\n"), "utf-16"),
        ("v.ark", format_vectors("{}\t[{}]\n", "\t") * 2, "utf-8-sig"),
        ("v.csv", HEADER + ROWS, "utf-8"),
        ("v.csv", ROWS, "utf-8"),
        ("v.csv", "Title\n\n" + (",0,1,2,3\n" + ROWS).replace(",", ";").replace(".", ","), "utf-8"),
        ("v.tsv", (HEADER + ROWS).replace(",", "\t"), "utf-16"),
    ],
)
def test_text_formats_are_read(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert_equals_sample(cd.load(tmp_path / name))


def test_extra_columns_become_speaker_metadata(tmp_path):
    (tmp_path / "v.csv").write_text("Age,e1,ID,e2,e3,e4\n30,.5,b,1,2,3\n41,.1,a,1,2,3\n")
    loaded = cd.load(tmp_path / "v.csv")
    assert loaded.sites.columns == {"Age": ("41", "30")}
    assert loaded.vectors[:, 0] == pytest.approx([0.1, 0.5])


def test_explicit_data_kind_accepts_any_numeric_columns(tmp_path):
    (tmp_path / "v.csv").write_text("Speaker,a,b,c,d\n" + ROWS, encoding="utf-8")
    assert_equals_sample(cd.load(tmp_path / "v.csv", data="embeddings"))


@pytest.mark.parametrize("prefix", ["", "s"])
def test_distance_matrix_of_numbered_sites_is_not_read_as_embeddings(tmp_path, prefix):
    rows = [f"{prefix}{a}," + ",".join(str(abs(a - b) / 8) for b in range(5)) for a in range(5)]
    header = "".join(f",{prefix}{a}" for a in range(5))
    (tmp_path / "d.csv").write_text("\n".join([header, *rows]))
    assert isinstance(cd.load(tmp_path / "d.csv"), cd.Distances)


@pytest.mark.parametrize(
    "arrays",
    [
        {"speakers": SPEAKERS, "embeddings": VECTORS, "genders": ["F", "M", "F"]},
        {"who": np.char.encode(SPEAKERS, "utf-8"), "what": VECTORS.astype(float)},
        dict(zip(SPEAKERS, VECTORS, strict=True)),
    ],
)
def test_npz_layouts_are_read(tmp_path, arrays):
    np.savez(tmp_path / "v.npz", **arrays)
    assert_equals_sample(cd.load(tmp_path / "v.npz"))


def test_directory_of_utterance_matrices_is_averaged(tmp_path):
    for speaker, vector in zip(SPEAKERS, VECTORS, strict=True):
        np.save(tmp_path / f"{speaker}.npy", [0 * vector, 2 * vector])
    assert_equals_sample(cd.load(tmp_path))


def test_site_table_provides_matrix_row_names(tmp_path):
    np.save(tmp_path / "v.npy", VECTORS)
    table = tmp_path / "speakers.csv"
    table.write_text("ID,Region\nNA,x\n007,y\né,x\n", encoding="utf-8")
    assert_equals_sample(cd.load(tmp_path / "v.npy", sites=table))
    with pytest.raises(cd.DialectError, match="does not name its speakers"):
        cd.load(tmp_path / "v.npy")
    table.write_text("ID,Region\nNA,x\n007,y\n")
    with pytest.raises(cd.DialectError, match=r"3 rows, but .* lists 2 speakers"):
        cd.load(tmp_path / "v.npy", sites=table)


def test_utterances_merge_into_speakers(tmp_path):
    rows = "u1,a,1,2,3,.5\nu2,b,1,1,1,1\nu3,a,3,4,5,1.5\n"
    (tmp_path / "v.csv").write_text("ID,Who,e0,e1,e2,e3\n" + rows)
    assert cd.load(tmp_path / "v.csv", merge="Who").vectors.tolist() == [[2, 3, 4, 1], [1] * 4]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("v.txt", KALDI + "x [ 1 2 ]\n", 'line 4: "x" has 2 numbers, but there are 4'),
        ("v.txt", KALDI + "x [ 1 2", "line 4: expected a complete vector"),
        ("v.txt", KALDI + "x [ 1 2 nan 4 ]", "embeddings of x have NaN"),
        ("v.txt", KALDI + "NA [ 1 2 3 4 ]", 'line 4: speaker "NA" is also in .*line 1'),
        ("v.ark", "x \0BFV \4", "binary Kaldi archive"),
        ("v.csv", HEADER + "x,1,,3,4\n" + ROWS, 'row 2, column "e1": "" is not a number'),
        ("v.csv", HEADER + ",1,2,3,4\n" + ROWS, "row 2: the vector has no speaker"),
        ("v.npy", "", "not a valid NumPy file"),
        ("v.npz", "PK\3\4 cut short", "not a valid NumPy file"),
    ],
)
def test_invalid_file_is_rejected(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(cd.DialectError, match=message):
        cd.load(tmp_path / name)


def test_pickled_arrays_are_rejected(tmp_path):
    np.savez(tmp_path / "v.npz", speakers=np.array(SPEAKERS, object), embeddings=VECTORS)
    with pytest.raises(cd.DialectError, match="pickled"):
        cd.load(tmp_path / "v.npz")


def test_summary_rows_are_skipped(tmp_path):
    path = tmp_path / "vectors.csv"
    rows = ["a,0.1,0.2,0.3,0.4", "b,0.3,0.2,0.1,0.2", "Total,0.4,0.4,0.4,0.6", "Mean:,,,,"]
    path.write_text("\n".join(["ID,e0,e1,e2,e3", *rows]))
    loaded = cd.load(path)
    assert loaded.sites.ids == ("a", "b")
    assert "row 4 sums up the others" in loaded.provenance.notes[0]
