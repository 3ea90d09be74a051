import pytest

from support.app_server import run_app_server
from support.report_atlas import write_atlas

pytest.importorskip("starlette", reason="needs the web extra")
pytest.importorskip("uvicorn", reason="needs the web extra")


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with run_app_server(tmp_path_factory.mktemp("projects"), "--max-upload", "2") as server:
        yield server


@pytest.fixture(scope="package")
def atlas_paths(tmp_path_factory):
    return write_atlas(tmp_path_factory.mktemp("atlas"))


@pytest.fixture
def project(server, atlas_paths):
    """A project with a table of 30 sites and their coordinates."""
    project = server.create_project("Valley")
    for path in atlas_paths:
        project.upload_file(path.name, path.read_bytes())
    project.update_settings("data/valley.tsv", sites="data/places.tsv")
    return project
