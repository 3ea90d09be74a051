import base64
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pycldf
import pytest

import cldfdialect as cd
from support.audio import synthesise_atlas, write_atlas

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
DTW = "dtw:model=mfcc"


@pytest.fixture
def audio(tmp_path, monkeypatch):
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    directory = write_atlas(tmp_path / "my audio")
    shutil.make_archive(tmp_path / "audio", "zip", directory)
    return directory


@pytest.fixture
def server(tmp_path):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            http.requested_paths.append(self.path)

        def copyfile(self, source, output):
            output.write(source.read(100 if self.path in http.truncated_paths else -1))

    http = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    http.requested_paths, http.truncated_paths, http.url = (
        [],
        [],
        f"http://127.0.0.1:{http.server_port}",
    )
    threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
    yield http
    http.shutdown()
    http.server_close()


def write_dataset(directory, get_media_cells, link="formReference"):
    """Write a wordlist of placeholder forms. `get_media_cells` maps a file name to its media
    row.
    """
    dataset = pycldf.Wordlist.in_dir(directory)
    dataset.add_component("MediaTable")
    linking_table = "MediaTable" if link == "formReference" else "FormTable"
    dataset.add_columns(linking_table, {"name": "Link", "propertyUrl": TERMS + link})
    rows = [(site, item, f"{site}_{item}") for site, item in synthesise_atlas()]
    dataset.write(
        FormTable=[
            {"ID": name, "Language_ID": site, "Parameter_ID": item, "Form": "►", "Link": name}
            for site, item, name in rows
        ],
        MediaTable=[
            {
                "ID": name,
                "Media_Type": "audio/x-wav",
                "Link": name,
                **get_media_cells(f"{name}.wav"),
            }
            for _, _, name in rows
        ],
    )
    return directory / "Wordlist-metadata.json"


@pytest.mark.slow
@pytest.mark.parametrize("link", ["formReference", "mediaReference"])
@pytest.mark.parametrize("kind", ["local", "zipped", "url", "zipped url", "data"])
def test_media_table_distances_equal_directory_distances(kind, link, audio, server, tmp_path):
    def get_media_cells(name):
        encoded = base64.b64encode((audio / name).read_bytes()).decode()
        return {
            "local": {"Download_URL": f"my%20audio/{name}"},
            "zipped": {"Download_URL": "file:audio.zip", "Path_In_Zip": name},
            "url": {"Download_URL": f"{server.url}/my%20audio/{name}"},
            "zipped url": {"Download_URL": f"{server.url}/audio.zip", "Path_In_Zip": name},
            "data": {"Download_URL": f"data:audio/x-wav;base64,{encoded}"},
        }[kind]

    metadata = write_dataset(tmp_path, get_media_cells, link)
    expected = cd.distances(audio, acoustic=DTW).matrix
    for _ in range(2):
        np.testing.assert_array_equal(cd.distances(metadata, acoustic=DTW).matrix, expected)
    assert len(server.requested_paths) == {"url": 18, "zipped url": 1}.get(kind, 0)


@pytest.mark.slow
def test_remote_media_are_relative_to_the_metadata(audio, server, tmp_path):
    metadata = write_dataset(tmp_path, lambda name: {"Download_URL": f"my%20audio/{name}"})
    metadata.write_text(metadata.read_text().replace("media.csv", "tables/media.csv"))
    (tmp_path / "tables").mkdir()
    (tmp_path / "media.csv").rename(tmp_path / "tables" / "media.csv")
    remote = cd.distances(f"{server.url}/{metadata.name}", acoustic=DTW)
    np.testing.assert_array_equal(remote.matrix, cd.distances(audio, acoustic=DTW).matrix)


@pytest.mark.slow
def test_truncated_download_raises_and_missing_file_warns(audio, server, tmp_path):
    metadata = write_dataset(tmp_path, lambda n: {"Download_URL": f"{server.url}/my%20audio/{n}"})
    server.truncated_paths.append("/my%20audio/west1_two.wav")
    with pytest.raises(cd.DialectError, match=r"west1_two\.wav"):
        cd.distances(metadata, acoustic=DTW, exclude="east0")
    server.truncated_paths.clear()
    (audio / "east1_one.wav").rename(audio / "east1_one.bak")
    shutil.rmtree(tmp_path / "cache")
    result = cd.distances(metadata, acoustic=DTW, exclude="east0")
    assert any("not on the server" in n and "east1_one.wav" in n for n in result.provenance.notes)
    assert not any("east0" in path for path in server.requested_paths)


@pytest.mark.slow
def test_truncated_download_is_not_cached(audio, server, tmp_path):
    metadata = write_dataset(tmp_path, lambda n: {"Download_URL": f"{server.url}/my%20audio/{n}"})
    server.truncated_paths.append("/my%20audio/west1_two.wav")
    with pytest.raises(cd.DialectError):
        cd.distances(metadata, acoustic=DTW)
    server.truncated_paths.clear()
    expected = cd.distances(audio, acoustic=DTW).matrix
    np.testing.assert_array_equal(cd.distances(metadata, acoustic=DTW).matrix, expected)


def test_wordlist_without_media_table_is_rejected(cli):
    status, _, err = cli("distances", "demo", "--acoustic", DTW)
    assert status == 1
    assert "no MediaTable" in err


def test_lexibank_dataset_loads_one_encoding_per_take(data):
    recordings = cd.load(data / "lexibank" / "mixezoqueanvoices", data="recordings")
    with (data / "lexibank" / "mixezoqueanvoices" / "cldf" / "media.csv").open() as media:
        wav_count = sum(".wav," in line for line in media)
    assert len(recordings.takes) == wav_count > 3000
    assert all(take.source.endswith(".wav") for take in recordings.takes)
