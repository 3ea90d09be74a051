"""The `DialectAnalyses` hook under real pylexibank, and the files that it publishes."""

import pycldf
import pytest

import cldfdialect as cd
from cldfdialect.lexibank.publishing import publish_analyses
from cldfdialect.lexibank.summary import format_section
from support.builders import simulate_wordlist, write_cldf
from support.lexibank_builds import DEMO_DIRECTORY, copy_demo, run_makecldf, write_catalogues

HOOK_BASE_CLASS = "cldfdialect.DialectAnalyses, "
# pylexibank writes the time, and the commit of each editable package, into these files.
NONDETERMINISTIC_FILES = ("cldf/lingpy-rcParams.json", "cldf/requirements.txt")


@pytest.fixture(scope="module")
def build(programs, tmp_path_factory, snapshot):
    """Return a function that builds the demo in one fixed directory, with `old` replaced by
    `new`.
    """
    directory = tmp_path_factory.mktemp("lexibank")
    module, catalogues = copy_demo(directory / "demo"), write_catalogues(directory)
    source = module.read_text(encoding="utf-8")

    def run_build(old="", new=""):
        assert old in source
        module.write_text(source.replace(old, new), encoding="utf-8")
        process = run_makecldf(programs, module, catalogues)
        files = snapshot(module.parent)
        return process, {
            name: files[name]
            for name in files
            if name not in (module.name, *NONDETERMINISTIC_FILES)
        }

    return run_build


@pytest.fixture(scope="module")
def builds(build):
    """Return the files built without the hook and with the hook."""
    outcomes = [build(HOOK_BASE_CLASS), build()]
    for process, _ in outcomes:
        assert process.returncode == 0, process.stderr
    return [files for _, files in outcomes]


def test_hook_adds_only_a_directory_and_a_readme_section(builds):
    without_hook, with_hook = builds
    assert all(name.startswith("cldf/dialect") for name in with_hook.keys() - without_hook.keys())
    assert [name for name in without_hook if without_hook[name] != with_hook[name]] == ["README.md"]
    section = format_section(with_hook["cldf/dialect/README.md"].decode(), "cldf/dialect")
    assert "](cldf/dialect/areas.png)" in section and "θ : t" in section
    assert (
        with_hook["README.md"].decode().replace(f"\n\n{section}", "")
        == without_hook["README.md"].decode()
    )
    assert with_hook["cldf/dialect/areas.png"].startswith(b"\x89PNG")


def test_build_is_reproducible(builds, build):
    assert build()[1] == builds[1]


def test_failed_analysis_leaves_dataset_unchanged(builds, build):
    process, files = build('"context": True', '"exclude": "Atlantis"')
    assert process.returncode == 1
    assert 'no site "Atlantis"' in process.stderr and "Traceback" not in process.stderr
    assert files == builds[1]


def test_committed_demo_matches_pylexibank_build(builds):
    for path in (DEMO_DIRECTORY / "cldf").glob("*.csv"):
        assert path.read_bytes().splitlines() == builds[1][f"cldf/{path.name}"].splitlines()


@pytest.mark.slow
def test_committed_demo_is_valid_and_its_results_load():
    assert pycldf.Dataset.from_metadata(
        DEMO_DIRECTORY / "cldf/dialect/structure-metadata.json"
    ).validate()
    assert cd.cluster("demo", gold=DEMO_DIRECTORY / "cldf" / "dialect").gold.agreement.ari == 1
    assert "simulated" in (DEMO_DIRECTORY / "README.md").read_text(encoding="utf-8").splitlines()[0]


def test_hook_must_be_first_base_class():
    base = type("Dataset", (), {"__module__": "pylexibank.dataset"})
    with pytest.raises(cd.DialectError, match="first base class"):
        type("ExampleDataset", (base, cd.DialectAnalyses), {})


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"areas": 2, "measure": "seguy", "aligner": "progressive", "resamples": 20, "top": 2},
        {"groups": "Area", "segment_distance": "pmi", "concepts": ["ash", "axe", "bee", "bird"]},
        {"group": "Area=North", "against": "Area=East", "reference": "Area=West"},
    ],
)
def test_publish_accepts_options_of_correspondences(options, tmp_path):
    metadata = cd.to_cldf(simulate_wordlist(sites=16, concepts=30), tmp_path / "cldf")
    directory = tmp_path / "cldf" / "dialect"
    publish_analyses(metadata, "example", directory, options)
    dataset = pycldf.Dataset.from_metadata(directory / "structure-metadata.json")
    assert dataset.validate() and dataset.properties["dc:title"] == "Dialectometry of example"
    expected = cd.correspondences(metadata, **options).to_table().to_records()
    scores = [row["Characteristicness"] for row in dataset["correspondences.csv"]]
    assert scores == [row["Characteristicness"] for row in expected] != []


@pytest.mark.slow
def test_summary_without_coordinates_has_tree_and_escaped_labels(tmp_path):
    words = ["a t a", "o t e", "i t u", "u t a", "e t i"]
    forms = [
        (f"s{site}", f"c{number}", word.replace("t", "θ") if site < 4 else word)
        for site in range(8)
        for number, word in enumerate(words)
    ]
    sites = [{"ID": f"s{site}", "Name": f"<b>[x](y)|{site}"} for site in range(8)]
    publish_analyses(
        write_cldf(tmp_path / "cldf", forms, languages=sites), "example", tmp_path / "out", {}
    )
    section = format_section(
        (tmp_path / "out" / "README.md").read_text(encoding="utf-8"), "results"
    )
    assert "![Tree of the areas](results/areas.png)" in section
    assert r"\<b\>\[x\]\(y)\|0" in section


def test_unknown_option_raises(tmp_path):
    with pytest.raises(cd.DialectError, match="Unknown option 'area'"):
        publish_analyses(DEMO_DIRECTORY / "cldf", "demo", tmp_path, {"area": 2})
