"""Requests need the token, and neither options nor data reach beyond their project."""

import io
import json
import socket
import zipfile

import numpy as np
import pytest
import soundfile

import cldfdialect as cd

pytestmark = pytest.mark.slow
DENIAL = "outside the project"


@pytest.fixture
def listener():
    """A local socket that stands in for another host. A connection to it fails the test."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            listener.accept()


def create_archive(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_token_host_and_origin_are_required(server):
    origin, token, _ = server.address.rsplit("/", 2)
    assert origin.startswith("http://127.0.0.1:")
    for path in ("/", "/api/projects", f"/{token[:-1]}/", "/é/"):
        assert server.session.get(origin + path).status_code == 403
    for headers in ({"Host": "app.invalid"}, {"Origin": "http://app.invalid"}, {"Origin": "null"}):
        assert server.send_request("GET", "projects", headers=headers).status_code == 403
    assert server.send_request("GET", "projects", headers={"Origin": origin}).status_code == 200


@pytest.mark.parametrize("name", ["", "..", "../outside", ".hidden", "a\0b", "a\\b", "x" * 300, 1])
def test_invalid_project_name_is_rejected(server, name):
    response = server.send_request("POST", "projects", json={"name": name})
    assert "is not a valid name" in response.json()["error"]


def test_rejected_uploads_change_nothing(server, project, snapshot):
    expected = snapshot(server.root)
    for name, content, status in [
        ("valley.tsv", bytes(2_000_001), 413),
        ("valley.tsv", iter([bytes(1_000_000), bytes(1_000_001)]), 413),
        ("large.zip", create_archive({"zeros": bytes(3_000_000)}), 413),
        ("parent.zip", create_archive({"a.tsv": "a", "../../../b.tsv": "b"}), 400),
        ("absolute.zip", create_archive({str(server.root / "b.tsv"): "b"}), 400),
        ("damaged.zip", b"text", 400),
    ]:
        assert project.upload_file(name, content).status_code == status, name
    for path in ("data/..%2Fproject.json", "project.json"):
        assert project.send_request("PUT", f"/files/{path}", data=b"{}").status_code == 400
    assert snapshot(server.root) == expected


def test_options_with_outside_locations_are_rejected(project, atlas_paths, listener, tmp_path):
    (project.directory / "data" / "link.tsv").symlink_to(atlas_paths[1])
    for options in [
        {"scheduler": f"tcp://{listener}"},
        {"cldf": str(tmp_path)},
        {"sites": str(atlas_paths[1])},
        {"sites": "data/../project.json"},
        {"sites": "data/link.tsv"},
        {"acoustic": "classifier:speechbrain=data/model,trust=true"},
        {"areas": "3"},
    ]:
        assert project.start_job("cluster", **options).status_code == 400, options
    response = project.start_job("evaluate", compare=[f"scheduler=tcp://{listener}"])
    assert "only on the command line" in response.json()["error"]
    for dataset in (str(atlas_paths[0]), f"http://{listener}/metadata.json"):
        assert project.update_settings(dataset).status_code == 400


def test_paths_inside_option_values_are_confined(server, project):
    other = server.create_project("Private")
    other.upload_file("names.txt", b"confidential")
    path = f"../{other.name}/data/names.txt"
    for options in [{"exclude": f"@{path}"}, {"segment_distance": f"table:file={path}"}]:
        error = project.run_job("distances", **options)["error"]
        assert DENIAL in error
        assert "confidential" not in error


def test_cldf_metadata_is_confined(project, atlas_paths, listener, tmp_path):
    metadata_path = cd.to_cldf(atlas_paths[0], project.directory / "data" / "cldf")
    (metadata_path.parent / "forms.csv").rename(tmp_path / "forms.csv")
    template = metadata_path.read_text("utf-8")
    project.update_settings("data/cldf")
    for url, expected in [(tmp_path, DENIAL), (f"http://{listener}", "does not use the network")]:
        metadata = template.replace('"forms.csv"', json.dumps(f"{url}/forms.csv"))
        metadata_path.write_text(metadata, "utf-8")
        assert expected in project.run_job("check")["error"]


def test_manifest_is_confined(project, listener, tmp_path):
    soundfile.write(tmp_path / "word.wav", np.sin(np.arange(8000) / 10), 16000)
    for source, expected in [
        (tmp_path, DENIAL),
        (f"http://{listener}", "does not use the network"),
    ]:
        rows = [f"{site},house,{source}/word.wav" for site in "ABC"]
        project.upload_file("manifest.csv", "\n".join(["Site,Item,File", *rows]).encode())
        project.update_settings("data/manifest.csv")
        assert expected in project.run_job("check")["error"]
