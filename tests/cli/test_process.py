"""Full disks, closed pipes, SIGINT and usage errors cause no data loss and no traceback."""

import os
import signal
import subprocess
import sys

import pytest

import cldfdialect as cd
from cldfdialect.io.writers.formats import map_suffixes_to_formats

resource = pytest.importorskip("resource")
termios = pytest.importorskip("termios")


@pytest.fixture(autouse=True)
def disable_bytecode(monkeypatch):
    """Under the file size limit, Python would write a truncated .pyc file and fail on it later."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


def read_until(stream, expected_bytes):
    output = b""
    while expected_bytes not in output:
        chunk = stream.read(1024)
        assert chunk, output
        output += chunk


def start_command(command, *arguments, **popen_options):
    argv = [sys.executable, "-m", "cldfbench", "--no-config", f"dialect.{command}", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(argv, **(pipes | popen_options), encoding="utf-8")


@pytest.mark.parametrize("name", ["old.tsv", "old.xlsx"])
@pytest.mark.slow
def test_write_failure_preserves_existing_file(tmp_path, monkeypatch, name):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    output = tmp_path / name
    output.write_text("old")
    process = start_command("distances", "demo", "--output", output, preexec_fn=limit_file_size)
    assert process.communicate()[1].endswith(f"Error: Cannot write {output}: File too large.\n")
    assert (process.returncode, output.read_text(), list(tmp_path.iterdir())) == (
        1,
        "old",
        [output],
    )


@pytest.mark.slow
def test_broken_pipe_exits_without_error_message():
    with start_command("distances", "demo", "--table", "concepts", "--format", "tsv") as process:
        process.stdout.readline()
        process.stdout.close()
        assert "Error" not in process.stderr.read()
    assert process.returncode == 141


@pytest.mark.slow
def test_sigint_exits_with_status_130_and_no_output(tmp_path):
    def restore_sigint_handler():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = ("--clusterer", "noisy:runs=1000000", "--output", tmp_path / "areas.tsv")
    master_descriptor, slave_descriptor = os.openpty()
    termios.tcsetwinsize(slave_descriptor, (24, 80))
    popen_options = {"stderr": slave_descriptor, "preexec_fn": restore_sigint_handler}
    with (
        os.fdopen(master_descriptor, "rb", buffering=0) as terminal,
        start_command("cluster", "demo", *arguments, **popen_options) as process,
    ):
        os.close(slave_descriptor)
        read_until(terminal, b"it/s")  # Wait for the progress bar.
        process.send_signal(signal.SIGINT)
        read_until(terminal, b"Interrupted.\r\n")
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


@pytest.mark.parametrize("option", ["--exclude", "--reference", "--group", "--concepts"])
def test_repeated_list_option_is_rejected(cli, option):
    status, _, message = cli("correspondences", "demo", option, "Kuba", option, "Tulu")
    assert status == 2
    assert f"{option} is given twice" in message


@pytest.mark.parametrize("command", ["align", "cluster", "distances", "map"])
def test_unknown_output_suffix_is_rejected_before_loading(cli, command):
    status, _, message = cli(command, "no-such-atlas", "--output", "result.doc")
    listed_suffixes = message.partition("one of ")[2].partition(". See")[0].split()
    assert status == 2
    writers = getattr(cd, command)("demo").get_writers()
    assert set(listed_suffixes) == set(map_suffixes_to_formats(writers))


@pytest.mark.slow
def test_output_file_is_written_with_closed_stdout(tmp_path):
    process = start_command(
        "cluster", "demo", "--output", tmp_path / "a.tsv", preexec_fn=lambda: os.close(1)
    )
    assert "Error" not in process.communicate()[1]
    assert (process.returncode, (tmp_path / "a.tsv").exists()) == (0, True)


def test_site_file_without_at_prefix_suggests_prefix(cli, tmp_path):
    (tmp_path / "north").write_text("Kuba\n")
    assert f"write @{tmp_path}" in cli("cluster", "demo", "--exclude", tmp_path / "north").err


@pytest.mark.slow
def test_unwritable_or_corrupt_numba_cache_triggers_recompilation(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    script = tmp_path / "kernel.py"
    script.write_text(
        "from cldfdialect.kernels.compiled import compiled\nprint(compiled(lambda x: x + 1)(1))\n"
    )

    def run_script(**popen_options):
        return subprocess.run([sys.executable, script], capture_output=True, **popen_options).stdout

    assert run_script(preexec_fn=limit_file_size) == run_script() == b"2\n"
    (cache_file,) = tmp_path.rglob("*.nbc")
    cache_file.write_bytes(cache_file.read_bytes()[:100])
    assert run_script() == b"2\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
@pytest.mark.slow
def test_job_exceeding_memory_limit_is_rejected_early(tmp_path):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9, 3 * 10**9))

    atlas = tmp_path / "atlas.csv"
    atlas.write_text(",x\n" + "".join(f"s{n},{'ae'[n % 2]}\n" for n in range(20_000)))
    single_thread_environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    process = start_command(
        "cluster", atlas, "--jobs", "1", preexec_fn=limit_memory, env=single_thread_environment
    )
    assert "this machine allows 3 GB" in process.communicate()[1]


def test_tilde_expands_to_home_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "weights.csv").write_text("Concept,Weight\nhorse,2\n")
    cd.distances("demo", weights="~/weights.csv").write("~/distances.tsv")
    assert (tmp_path / "distances.tsv").is_file()


def test_file_name_may_start_with_tilde(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("cluster", "demo", "--output", "~areas.tsv").status == 0
    assert (tmp_path / "~areas.tsv").is_file()
