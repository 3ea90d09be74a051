"""The registry of file formats agrees with what the results write."""

import subprocess
import sys

import pytest

import cldfdialect as cd
from cldfdialect.io.writers.formats import get_suffixes, map_suffixes_to_formats
from support.builders import simulate_wordlist


@pytest.fixture(scope="module")
def atlas():
    return simulate_wordlist(sites=8, concepts=15)


@pytest.mark.parametrize("command", ["align", "check", "cluster", "distances", "map"])
def test_command_suffixes_match_result_writers(command, atlas):
    writers = getattr(cd, command)(atlas).get_writers()
    assert set(get_suffixes(command)) == set(map_suffixes_to_formats(writers))


def test_suffix_is_case_insensitive(atlas, tmp_path):
    cd.distances(atlas).write(tmp_path / "distances.DST")
    assert (tmp_path / "distances.DST").read_text(encoding="utf-8").startswith("8\n")


def test_suffix_of_another_result_type_raises(atlas, tmp_path):
    with pytest.raises(cd.DialectError, match=r"Unsupported file suffix.*\.phy"):
        cd.distances(atlas).write(tmp_path / "distances.nwk")
    assert not list(tmp_path.iterdir())


def test_importing_registry_does_not_import_numpy():
    program = "import sys, cldfdialect.io.writers.formats; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
