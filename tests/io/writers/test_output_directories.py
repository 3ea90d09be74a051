"""Writing to an output directory again loses neither files nor edits."""

import json
import shutil
from pathlib import Path

import pytest

import cldfdialect as cd

FORMAT_1_DIRECTORY = Path(__file__).with_name("format_1")


@pytest.fixture(params=["imported", "results"])
def kind(request):
    return request.param


@pytest.fixture
def result(kind):
    return (cd.load if kind == "imported" else cd.distances)(FORMAT_1_DIRECTORY / "atlas.csv")


def add_license(path):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"dc:license": "CC0"}))


@pytest.mark.parametrize("filename", ["forms.csv", "cldf-metadata.json"])
def test_edited_file_is_named_and_kept(filename, result, tmp_path, snapshot):
    result.to_cldf(tmp_path)
    path = tmp_path / filename
    if filename == "forms.csv":
        path.write_bytes(path.read_bytes().replace(b"a", b"e", 5))
    else:
        add_license(path)
    before = snapshot(tmp_path)
    with pytest.raises(cd.DialectError, match=rf"edits that would be lost: {filename}\."):
        result.to_cldf(tmp_path)
    assert snapshot(tmp_path) == before


def test_hidden_files_and_converted_line_ends_do_not_block(result, tmp_path, snapshot, write):
    for name in (".DS_Store", "Thumbs.db", ".git/HEAD"):
        write(name, "kept")
    result.to_cldf(tmp_path)
    expected = snapshot(tmp_path)
    write(".k3_x9a0b/staging/forms.csv", "left by a killed run")
    write("forms.csv", expected["forms.csv"].replace(b"\r\n", b"\n"))
    result.to_cldf(tmp_path)
    assert snapshot(tmp_path) == expected and expected[".git/HEAD"] == b"kept"


def test_output_without_checksums_is_backed_up_once(kind, result, tmp_path, snapshot, caplog):
    directory = Path(shutil.copytree(FORMAT_1_DIRECTORY / kind, tmp_path / "out"))
    add_license(directory / "cldf-metadata.json")
    before = snapshot(directory)
    for _ in range(2):
        result.to_cldf(directory)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "out.backup1"]
    assert snapshot(tmp_path / "out.backup1") == before != snapshot(directory)
    assert "out.backup1" in caplog.text
