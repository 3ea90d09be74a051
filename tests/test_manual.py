"""The manual's links resolve, and its examples run and give the output shown."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# The tests of the plugin kit run the first two, and `make gallery` draws the last.
EXCLUDED_PAGES = {"plugin-tutorial.md", "plugins.md", "gallery.md"}


def extract_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def extract_examples(page, dataset):
    """Return the commands on `dataset` in each shell block, with the output shown below it."""
    examples = []
    pattern = r"```sh\n([^`]*)```\n(?:\n```(?:text)?\n(.*?)```)?"
    for source, expected_output in re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL):
        lines = [
            shlex.split(line, comments=True) for line in source.replace("\\\n", " ").splitlines()
        ]
        commands = [
            words for words in lines if words[:1] == ["cldfbench"] and words[2:3] == [dataset]
        ]
        if commands:
            examples.append((commands, expected_output))
    return examples


def parametrize_pages(dataset):
    pages = [
        page
        for page in PAGES
        if page.name not in EXCLUDED_PAGES and extract_examples(page, dataset)
    ]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def assert_output_contains(output, expected_output):
    """Assert that each expected line is in `output`. "…" stands for omitted text."""
    for fragment in re.split(r"[\n…]", expected_output):
        assert " ".join(fragment.split()) in " ".join(output.split()), output


def run_page_commands(cli, page, dataset):
    for commands, expected_output in extract_examples(page, dataset):
        output = ""
        for _, command, *arguments in commands:
            result = cli(command.removeprefix("dialect."), *arguments)
            assert result.status == 0, (command, arguments, result.err)
            output += result.out + result.err
        assert_output_contains(output, expected_output)


@pytest.mark.slow
def test_study_gives_the_output_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page, namespace = ROOT / "docs" / "study.md", {}
    for block in extract_code_blocks(page, "python"):
        exec(block, namespace)
    assert_output_contains(capsys.readouterr().out, "".join(extract_code_blocks(page, "text")))
    assert (tmp_path / "figure-1.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
@parametrize_pages("demo")
def test_demo_commands_succeed(cli, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page_commands(cli, page, "demo")


@parametrize_pages("lexibank/ALT")
def test_tuscan_commands_succeed(cli, page, data, tmp_path, monkeypatch):
    monkeypatch.setenv("CLDFDIALECT_DATA", str(data))
    monkeypatch.chdir(tmp_path)
    for group in (data / "tuscan" / "groups").iterdir():
        (tmp_path / group.name).write_bytes(group.read_bytes())
    run_page_commands(cli, page, "lexibank/ALT")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        p
        for p in PAGES
        if p.name not in EXCLUDED_PAGES and '"demo"' in "".join(extract_code_blocks(p, "python"))
    ],
    ids=lambda page: page.name,
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in extract_code_blocks(page, "python"):
        if '"demo"' in block:
            exec(block, namespace)
    assert "cd" in namespace


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target in re.findall(
        r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', page.read_text(encoding="utf-8")
    ):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, target
