"""Projects, uploads and jobs, through the API of a running server."""

import io
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile

import cldfdialect as cd
from support.app_server import ProjectClient, run_app_server

pytestmark = pytest.mark.slow
LONG_JOB = {"clusterer": "bootstrap:runs=10000"}


def test_forms_cover_every_command_and_plugin(server):
    configuration = server.send_request("GET", "configuration").json()
    modules = {path.stem for path in (Path(cd.__file__).parent / "commands").glob("[a-z]*.py")}
    assert configuration["commands"].keys() == modules - {"import", "plugins", "serve"}
    for name, command in configuration["commands"].items():
        expected = set(getattr(cd, name).options_class.get_names()) - {
            "scheduler",
            "output",
            "cldf",
        }
        assert {field["name"] for field in command["fields"]} == expected
    plugins = {plugin["name"]: plugin for plugin in configuration["plugins"]["segment_distance"]}
    assert [(f["name"], f["control"]) for f in plugins["table"]["fields"]] == [("file", "file")]


def test_commands_reproduce_downloads(project, monkeypatch, cli):
    state = project.run_job("cluster", areas=3, exclude="west0,east1", clusterer="ward")
    commands = {file["name"]: shlex.split(file["command"]) for file in state["result"]["files"]}
    assert {"cluster.xlsx", "cluster.nwk", "cluster.svg"} <= commands.keys()
    monkeypatch.chdir(project.directory)
    assert cli("cluster", *commands["cluster.tsv"][2:]).status == 0
    subprocess.run([sys.executable, *commands["cluster.png"][1:]], check=True)
    for name in ("cluster.tsv", "cluster.png"):
        response = project.send_request("GET", f"/jobs/{state['id']}/files/{name}")
        assert response.content == Path(name).read_bytes()
        assert response.headers["Content-Security-Policy"].startswith("sandbox")


def test_failed_and_cancelled_jobs_leave_project_unchanged(server, project, snapshot):
    expected = snapshot(project.directory) | {".cache": None}
    state = project.run_job("cluster", exclude="nowhere")
    assert (state["status"], 'there is no site "nowhere"' in state["error"]) == ("failed", True)

    job_id = project.start_job("cluster", **LONG_JOB).json()["id"]
    states = project.iter_states(job_id)
    assert next(state for state in states if state["progress"].get("completed"))["progress"][
        "total"
    ]
    assert project.send_request("PATCH", json={"name": "Busy"}).status_code == 400
    project.send_request("POST", f"/jobs/{job_id}/cancel")
    assert list(states)[-1]["status"] == "cancelled"
    assert not psutil.Process(server.process.pid).children()
    assert snapshot(project.directory) == expected


def test_project_survives_restart_and_killed_server_leaves_no_worker(server, project):
    state = project.run_job("align", pair=["west0", "east0"])
    with run_app_server(server.root) as restarted:
        reopened = ProjectClient(restarted, project.name)
        assert next(reopened.iter_states(state["id"]))["result"] == state["result"]
        job_id = reopened.start_job("cluster", **LONG_JOB).json()["id"]
        assert job_id == "2-cluster"
        next(s for s in reopened.iter_states(job_id) if s["progress"].get("completed"))
        (worker,) = psutil.Process(restarted.process.pid).children()
        restarted.process.kill()
        # An orphan remains a zombie if process 1 does not reap it, as in a container.
        _, remaining = psutil.wait_procs([worker], timeout=2)
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in remaining)


def test_rename_and_delete(server, project):
    other = server.create_project("Other")
    assert "in use" in project.send_request("PATCH", json={"name": other.name}).json()["error"]
    project.send_request("PATCH", json={"name": "Zuid #1 100%"})
    renamed = ProjectClient(server, "Zuid #1 100%")
    assert project.send_request("GET").status_code == 404
    assert renamed.send_request("GET").json()["settings"]["dataset"] == "data/valley.tsv"
    renamed.send_request("DELETE", "/files/data/places.tsv")
    assert renamed.send_request("GET").json()["settings"]["options"] == {}
    renamed.send_request("DELETE")
    assert (renamed.directory.exists(), other.directory.exists()) == (False, True)


def test_zipped_cldf_dataset_is_detected(server, atlas_paths, tmp_path):
    cd.to_cldf(atlas_paths[0], tmp_path / "cldf", sites=atlas_paths[1])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("__MACOSX/._valley-main", "")
        for path in (tmp_path / "cldf").iterdir():
            archive.write(path, f"valley-main/cldf/{path.name}")
    project = server.create_project("Zipped")
    project.upload_file("valley.zip", buffer.getvalue())
    inspection = project.inspect_dataset(assign=True)["result"]
    assert inspection["settings"] == {"dataset": "data/valley", "options": {}}
    assert (inspection["summary"]["sites"], len(inspection["map"]["points"])) == (30, 30)
    form = inspection["preview"]["rows"][1][1]
    assert dict(inspection["segments"])[form] == " ".join(form)


def test_recordings_are_previewed_by_site_and_word(server):
    project = server.create_project("Recordings")
    for site, frequency in (("Arlo", 0.1), ("Bemi", 0.2)):
        for word in ("house", "tree"):
            samples, buffer = np.sin(np.arange(8000) * frequency) / 2, io.BytesIO()
            soundfile.write(buffer, samples, 16000, format="WAV")
            project.upload_file(f"recordings/{site}_{word}.wav", buffer.getvalue())
    rows = project.inspect_dataset(assign=True)["result"]["preview"]["rows"]
    assert rows[:2] == [["Site", "house", "tree"], ["Arlo", "Arlo_house.wav", "Arlo_tree.wav"]]


def test_port_in_use_is_reported(server, cli, tmp_path):
    port = server.address.split(":")[2].partition("/")[0]
    result = cli("serve", "--port", port, "--projects", tmp_path, "--no-browser")
    assert (result.status, f"Cannot listen on --port {port}" in result.err) == (1, True)
