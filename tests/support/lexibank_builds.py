"""Run `cldfbench lexibank.makecldf` against minimal stubs of its three catalogues.

As a script, it rebuilds the demo: `python tests/support/lexibank_builds.py .venv-lexibank/bin`.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DEMO_DIRECTORY = Path(__file__).parents[2] / "datasets" / "demo"
DEMO_SOURCES = ("lexibank_demo.py", "metadata.json", "NOTES.md")
# Excludes the package and settings lists, and the reports that require the real catalogues.
DEMO_OUTPUTS = ("README.md", "etc/*.svg", "cldf/*.csv", "cldf/*-metadata.json", "cldf/dialect/*")

# Each entry is a segment, its Dolgopolsky class, and its features.
CONSONANTS = """
    p P voiceless bilabial stop; b P voiced bilabial stop; t T voiceless alveolar stop;
    d T voiced alveolar stop; k K voiceless velar stop; g K voiced velar stop;
    f P voiceless labio-dental fricative; v W voiced labio-dental fricative;
    θ T voiceless dental fricative; s S voiceless alveolar fricative;
    ʃ S voiceless post-alveolar fricative; x K voiceless velar fricative;
    ɣ K voiced velar fricative; m M voiced bilabial nasal; n N voiced alveolar nasal;
    l R voiced alveolar approximant; r R voiced alveolar trill
"""
VOWELS = """
    a V unrounded open front; e V unrounded close-mid front; i V unrounded close front;
    o V rounded close-mid back; u V rounded close back; ø V rounded close-mid front;
    ɔ V rounded open-mid back; ɛ V unrounded open-mid front
"""


def write_catalogues(directory):
    """Write the stub catalogues to `directory`, and return the `makecldf` options for them."""
    for name in ("glottolog/languoids/tree", "glottolog/references", "concepticon"):
        (directory / name).mkdir(parents=True)
    consonants, vowels = ([row.split() for row in text.split(";")] for text in (CONSONANTS, VOWELS))
    tables = {
        "consonants": ("GRAPHEME PHONATION PLACE MANNER", [[s, *f] for s, _, *f in consonants]),
        "vowels": ("GRAPHEME ROUNDEDNESS HEIGHT CENTRALITY", [[s, *f] for s, _, *f in vowels]),
        "tones": ("GRAPHEME", []),
        "markers": ("GRAPHEME", [["+"]]),
        "diacritics": ("GRAPHEME", []),
        "normalize": ("SOURCE TARGET", []),
    }
    systems = directory / "clts" / "pkg" / "transcriptionsystems"
    table_specs = []
    for name, (header, rows) in tables.items():
        _write_tsv(systems / "bipa" / f"{name}.tsv", [header.split(), *rows])
        columns = [{"name": column} for column in header.split()]
        table_specs.append({"url": f"{name}.tsv", "tableSchema": {"columns": columns}})
    metadata = {"dialect": {"delimiter": "\t"}, "tables": table_specs}
    (systems / "transcription-system-metadata.json").write_text(json.dumps(metadata))

    models = ["sca", "cv", "art", "dolgo", "asjp", "color"]
    classes = [
        [" ".join([*features, kind]), sound, *[label] * len(models)]
        for kind, rows in (("consonant", consonants), ("vowel", vowels))
        for sound, label, *features in rows
    ]
    header = ["CLTS_NAME", "BIPA_GRAPHEME", *models]
    _write_tsv(directory / "clts" / "pkg" / "soundclasses" / "lingpy.tsv", [header, *classes])
    return [f"--{name}={directory / name}" for name in ("glottolog", "concepticon", "clts")]


def _write_tsv(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def run_makecldf(bin_directory, module, catalogues):
    command = [
        Path(bin_directory, "cldfbench"),
        "--no-config",
        "lexibank.makecldf",
        module,
        *catalogues,
    ]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def copy_demo(directory):
    directory.mkdir()
    for name in DEMO_SOURCES:
        shutil.copy(DEMO_DIRECTORY / name, directory)
    return directory / DEMO_SOURCES[0]


def rebuild_demo(bin_directory):
    with tempfile.TemporaryDirectory() as temporary_directory:
        module = copy_demo(Path(temporary_directory, "demo"))
        process = run_makecldf(bin_directory, module, write_catalogues(Path(temporary_directory)))
        if process.returncode:
            sys.exit(process.stderr)
        for pattern in DEMO_OUTPUTS:
            for old_file in DEMO_DIRECTORY.glob(pattern):
                old_file.unlink()
            for new_file in module.parent.glob(pattern):
                target = DEMO_DIRECTORY / new_file.relative_to(module.parent)
                target.parent.mkdir(exist_ok=True)
                shutil.copy(new_file, target)


if __name__ == "__main__":
    rebuild_demo(sys.argv[1])
