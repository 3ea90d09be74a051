import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.registry.discovery import get_registry
from cldfdialect.registry.kinds import METHOD_BY_KIND
from cldfdialect.registry.options import format_options, parse_options

METRIC_SOURCE = """
import cldfdialect as cd

class RawCounts:
    '''Raw counts.'''
    name = {name!r}
    def score(self, counts):
        return counts.cross

@cd.hookimpl
def dialect_plugins():
    return [RawCounts]
"""


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Return a function that adds a distribution with one plugin module to `sys.path`."""

    def install_distribution(package, source):
        dist_info = tmp_path / f"{package}-1.dist-info"
        dist_info.mkdir()
        (dist_info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
        (dist_info / "entry_points.txt").write_text(f"[cldfdialect.plugins]\nnpmi = {package}\n")
        (tmp_path / f"{package}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, package, raising=False)
        get_registry.cache_clear()

    yield install_distribution
    get_registry.cache_clear()


def test_entry_points_provide_builtins_of_all_kinds(cli):
    result = cli("plugins", "--format", "tsv")
    header, *rows = (line.split("\t") for line in result.out.splitlines())
    assert header == ["Kind", "Name", "Package", "Summary"]
    assert {row[0] for row in rows if row[2] == "cldfdialect"} == METHOD_BY_KIND.keys()
    assert all(row[3] for row in rows)
    assert result.err == ""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "no @hookimpl"),
        (METRIC_SOURCE.format(name="x").replace("plugins():", "plugins(what):"), "what"),
        (METRIC_SOURCE.format(name="x").replace("score", "scores"), "exactly one of the methods"),
        (METRIC_SOURCE.format(name="a b"), "class attribute `name`"),
    ],
)
def test_broken_plugin_does_not_disable_others(install_plugin, cli, source, message):
    install_plugin("a_broken", source)
    install_plugin("b_valid", METRIC_SOURCE.format(name="raw"))
    result = cli("correspondences", "demo", "--groups", "Area", "--metric", "raw", "--top", 1)
    assert result.status == 0
    assert "a_broken" in result.err
    assert message in result.err


def test_name_conflict_warns_and_prefers_builtin(install_plugin, caplog):
    install_plugin("a_conflicting", METRIC_SOURCE.format(name="npmi"))
    assert get_registry().get_plugin("metric", "npmi").package == "cldfdialect"
    assert get_registry().get_plugin("metric", "a_conflicting/npmi").package == "a_conflicting"
    assert 'both offer the metric "npmi"' in caplog.text


def test_third_party_name_conflict_requires_qualified_name(install_plugin):
    install_plugin("one", METRIC_SOURCE.format(name="raw"))
    install_plugin("two", METRIC_SOURCE.format(name="raw"))
    with pytest.raises(cd.DialectError, match="Specify one/raw or two/raw"):
        get_registry().get_plugin("metric", "raw")


@dataclass
class Options:
    name: ClassVar[str] = "options"
    count: int = 1
    real: float | None = 0.5
    flag: bool = False
    mode: Literal["a", "none"] = "a"
    layer: int | str = "auto"
    some_file: Path | None = None


def test_options_are_converted_by_their_types():
    text = "count=3, real=none,flag=YES,mode=none,layer=9,some-file=C:/a,b.tsv"
    options = Options(**parse_options(Options, text, "It"))
    assert options == Options(3, None, True, "none", 9, Path("C:/a,b.tsv"))
    assert Options(**parse_options(Options, format_options(options), "It")) == options


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count=1.5", "count must be a whole number"),
        ("real=nan", "real must be a number"),
        ("mode=c", "must be a or none"),
        ("cont=1", "Did you mean count"),
        ("count", "key=value"),
        ("count=1,count=2", "twice"),
    ],
)
def test_invalid_options_raise_descriptive_errors(text, message):
    with pytest.raises(cd.DialectError, match=message):
        parse_options(Options, text, "It")


def test_arbitrary_option_text_raises_only_dialect_error():
    rng, outcomes = random.Random(0), set()
    pieces = [
        "count",
        "real",
        "flag",
        "layer",
        "=",
        "=",
        ",",
        ":",
        " ",
        "1",
        "-",
        "1e999",
        "none",
        "²",
    ]
    for _ in range(3000):
        try:
            outcomes.add(type(parse_options(Options, "".join(rng.choices(pieces, k=4)), "It")))
        except cd.DialectError as error:
            outcomes.add(type(error))
    assert outcomes == {dict, cd.DialectError}


class Faulty:
    def __init__(self, method, function):
        setattr(self, method, function)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"metric": Faulty("score", lambda counts: 1 / 0)},
            'metric "Faulty" failed: ZeroDivisionError',
        ),
        (
            {"metric": Faulty("score", lambda counts: np.ones(3))},
            'metric "Faulty" returned scores that',
        ),
        ({"metric": Faulty("score", lambda counts: counts.cross * np.nan)}, "returned nan for"),
        ({"aligner": Faulty("align", lambda sets: [])}, 'aligner "Faulty" returned a result that'),
        (
            {"aligner": Faulty("align", lambda sets: [np.ones((len(f), 2)) for f in sets.forms])},
            "rows that are not the forms",
        ),
    ],
)
def test_plugin_failure_raises_error_naming_the_plugin(options, message):
    with pytest.raises(cd.PluginError, match=message):
        cd.correspondences("demo", groups="Area", **options)


@pytest.mark.parametrize(
    ("program", "forbidden_modules"),
    [
        (
            "from cldfbench.__main__ import main; main([])",
            "cldfdialect.model.wordlist cldfdialect.kernels numba",
        ),
        ("import cldfdialect as cd; cd.plugins()", "numba scipy lingpy pandas matplotlib torch"),
        (
            "import cldfdialect as cd; cd.correspondences('demo')",
            "lingpy pandas matplotlib scipy.spatial torch",
        ),
    ],
)
@pytest.mark.slow
def test_heavy_modules_are_imported_lazily(program, forbidden_modules):
    imported = f"sys.modules.keys() & {forbidden_modules.split()}"
    check = f"{program}; import sys; sys.exit(' '.join({imported}) or 0)"
    process = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr


def test_every_public_name_exists():
    assert all(getattr(cd, name) is not None for name in cd.__all__)
