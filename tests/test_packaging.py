"""The contents of the wheel, and the package as installed from it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
SOURCE_DIRECTORIES = ("src", "plugins", "datasets")
IGNORE_PATTERNS = shutil.ignore_patterns("__pycache__", "*.egg-info", "example")


@pytest.fixture(scope="module")
def source_tree(tmp_path_factory):
    copy = tmp_path_factory.mktemp("tree")
    for directory in SOURCE_DIRECTORIES:
        shutil.copytree(ROOT / directory, copy / directory, ignore=IGNORE_PATTERNS)
    for file in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source_tree, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", output_directory, source_tree],
        check=True,
        capture_output=True,
    )
    return next(output_directory.glob("*.whl"))


def test_wheel_contains_every_source_file(source_tree, wheel):
    prefix_by_root = {
        source_tree / "src": "",
        source_tree / "plugins": "",
        source_tree / "datasets" / "demo": "cldfdialect_demo/",
    }
    expected = {
        prefix + path.relative_to(root).as_posix()
        for root, prefix in prefix_by_root.items()
        for path in root.rglob("*")
        if path.is_file() and ".egg-info" not in str(path) and not path.name.startswith(".")
    }
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_demo_runs_from_wheel(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    program = "import cldfdialect as cd; print(cd.__file__); print(cd.correspondences('demo'))"
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    process = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, encoding="utf-8"
    )
    assert process.stdout.startswith(str(tmp_path)), process.stderr
    assert "θ : t" in process.stdout
