import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import cldfdialect as cd
from cldfdialect_sca.lingpy_import import import_lingpy
from support.builders import make_wordlist

BASE_COLUMNS = (
    "Group Inside Outside Distinctiveness Representativeness Characteristicness Concepts "
    "RateInside RateOutside"
).split()
CLDFBENCH = Path(sys.executable).with_name("cldfbench")


@pytest.mark.slow
def test_tsv_has_base_columns_and_is_sorted_by_score(cli):
    options = "--groups", "Area", "--format", "tsv", "--top", 4, "--resamples", 20, "--context"
    header, *rows = (
        line.split("\t") for line in cli("correspondences", "demo", *options).out.splitlines()
    )
    assert header[:13] == [*BASE_COLUMNS, "P", "Low", "High", "Context"]
    assert [row[0] for row in rows] == ["East"] * 4 + ["North"] * 4 + ["West"] * 4
    scores = [float(row[5]) for row in rows[:4] if not row[header.index("Caution")]]
    assert len(scores) > 1
    assert scores == sorted(scores, reverse=True)


def test_json_includes_provenance(cli, tmp_path):
    assert cli("correspondences", "demo", "--output", tmp_path / "out.json", "--seed", 7).out == ""
    document = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
    assert document["format_version"] == 1
    assert document["provenance"]["steps"]["correspondences"]["seed"] == 7
    assert {"distances", "cluster", "align"} <= document["provenance"]["steps"].keys()
    assert sum(len(group["sites"]) for group in document["groups"]) == 60


@pytest.mark.slow
def test_lingpy_reads_alignment_output(cli, tmp_path):
    cli("align", "demo", "--output", tmp_path / "aligned.tsv")
    with import_lingpy() as lingpy:
        alignments = lingpy.Alignments(str(tmp_path / "aligned.tsv"), ref="cogid")
        assert (alignments.width, alignments.height) == (60, 120)
        assert all(
            len({*map(len, msa["alignment"])}) == 1 for msa in alignments.msa["cogid"].values()
        )


def test_sca_aligns_symbols_unknown_to_lingpy():
    rows = [("a", "x", "☃"), ("b", "x", "☃ a"), ("c", "x", "t a")]
    table = cd.align(make_wordlist(rows), aligner="sca", cognates="concept").to_pandas()
    assert [cells.replace("-", "").split() for cells in table.ALIGNMENT] == [
        r[2].split() for r in rows
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--group", "Nowhere"], 'no site "Nowhere"'),
        (["--group", ","], "--group is empty"),
        (["--group", "Area=North", "--exclude", "Area=North"], "all its sites are excluded"),
        (["--group", "Area=North,West,East"], "all the sites"),
        (["--group", "Area=North", "--against", "Area=North,West"], "overlap"),
        (["--against", "Area=North"], "Pass --group too"),
        (["--group", "Area=North", "--areas", "2"], "Pass only one of them"),
        (["--group", "Area=North", "--measure", "seguy"], "affects distances"),
        (["--groups", "Aera"], "Did you mean Area?"),
        (["--areas", "61"], "exceeds the 60 sites"),
        (["--areas", "1"], "all the sites"),
        (["--metric", "nmpi"], "Known: contrast, log-odds, npmi"),
        (["--metric", "log-odds:pior=2"], "Did you mean prior?"),
        (["--top", "-1"], "at least 0"),
        (["--top", "many"], "invalid int value"),
        (["--resamples", "10000000"], "at most 100,000"),
        (["--evidence", "θ"], "is not a sound pattern"),
        (["--evidence", "ʘ:t"], 'no segment "ʘ"'),
        (["--output", "no/such/output.tsv"], "no/such does not exist"),
    ],
)
def test_invalid_options_print_error_and_exit_nonzero(cli, options, message):
    outcome = cli("correspondences", "demo", *options)
    assert outcome.status != 0
    assert message in outcome.err.splitlines()[-1]
    assert outcome.out == ""


def test_output_cannot_overwrite_input(cli, tmp_path):
    group = tmp_path / "north.txt"
    group.write_text(cd.load("demo").sites.ids[0])
    assert (
        "is an input"
        in cli("correspondences", "demo", "--group", f"@{group}", "--output", group).err
    )
    with pytest.raises(cd.DialectError, match="is an input"):
        cd.correspondences("demo", group=group).write(group)


@pytest.mark.slow
def test_first_lingpy_import_prints_nothing_and_preserves_logging(tmp_path):
    program = (
        "import logging, cldfdialect as cd; logging.basicConfig(level='WARNING');"
        "root = logging.getLogger(); before = root.handlers[:], root.level;"
        "cd.align('demo', aligner='sca'); assert (root.handlers, root.level) == before"
    )
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    completed = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | home, capture_output=True
    )
    assert (completed.returncode, completed.stdout) == (0, b"")
    assert b"INFO" not in completed.stderr
    assert list(tmp_path.rglob("*lingpy*"))


@pytest.mark.slow
def test_output_is_utf8_in_c_locale_and_broken_pipe_prints_no_error():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [CLDFBENCH, "dialect.align", "demo", "--format", "tsv"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, env=ascii_only, **pipes) as process:
        assert "ɛ".encode() in process.stdout.read(20_000)
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_keyboard_interrupt_exits_with_status_130(cli, monkeypatch):
    def raise_interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("cldfdialect.analysis.groups.loading.resolve_groups", raise_interrupt)
    assert cli("correspondences", "demo") == (130, "", "Interrupted.\n")
