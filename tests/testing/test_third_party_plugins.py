"""Third-party plugins: the examples of the manual, installed outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def read_code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def install_distribution(directory, target):
    """Install the distribution in `directory` to `target`, and return a function that runs
    commands with it.
    """
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target]
    subprocess.run([*pip, directory], check=True, capture_output=True)

    def run_command(line):
        program, *arguments = shlex.split(line)
        process = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            env=os.environ | {"PYTHONPATH": str(target)},
            cwd=target,
            capture_output=True,
            encoding="utf-8",
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    return run_command


@pytest.fixture(scope="module")
def tutorial_runner(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tutorial")
    (source,) = read_code_blocks("plugin-tutorial.md", "python")
    assert len(source.splitlines()) <= 25
    (directory / "word_count.py").write_text(source)
    (directory / "pyproject.toml").write_text(*read_code_blocks("plugin-tutorial.md", "toml"))
    return install_distribution(directory, tmp_path_factory.mktemp("site"))


def test_tutorial_commands_succeed(tutorial_runner):
    _install, *commands = read_code_blocks("plugin-tutorial.md", "sh")[0].splitlines()
    help_output, check_output, table = map(tutorial_runner, commands)
    assert "penalty" in help_output
    assert "conforms" in check_output
    assert "ø : o" in table


def test_tutorial_metric_ranks_alt_correspondences(tutorial_runner, data):
    alt = shlex.quote(str(data / "lexibank" / "alt"))
    assert "θ : t" in tutorial_runner(
        f"cldfbench dialect.correspondences {alt} --metric word-count"
    )


def test_plugin_reference_examples_run(tmp_path, monkeypatch):
    examples = read_code_blocks("plugins.md", "python")
    assert sum("check_plugin(" in example for example in examples) == 6
    (tmp_path / "manual_examples.py").write_text("\n".join(examples), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("manual_examples")


def test_example_distribution_works_in_all_commands(tmp_path):
    directory = shutil.copytree(ROOT / "plugins" / "example", tmp_path / "example")
    run_command = install_distribution(directory, tmp_path / "site")
    assert "2 passed" in run_command(f"pytest -q {shlex.quote(str(directory / 'tests'))}")
    assert "regularity\tcldfdialect-regularity" in run_command(
        "cldfbench dialect.plugins --format tsv"
    )
    table = run_command("cldfbench dialect.correspondences demo --metric regularity --resamples 50")
    assert "95% interval" in table
    assert "ø : o" in table
    run_command(
        "cldfbench dialect.map demo --kind correspondences --metric regularity --output pairs.png"
    )
    run_command("cldfbench dialect.report demo --metric regularity --output report.html")
    assert (tmp_path / "site" / "pairs.png").stat().st_size > 10_000
    assert "regularity" in (tmp_path / "site" / "report.html").read_text(encoding="utf-8")
