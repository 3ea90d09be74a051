"""Fuzz tests: mutated options and input files yield a result or a `DialectError`."""

import contextlib
import random

import pytest

import cldfdialect as cd

ATLAS = """,house,ice,make
Arni,huːs,iːs,maːkən
"B, east",hus,is / ys,mɔːkən
24_C,haus,ais,maxən
D,hɔus,ɛis,maxə
"""
FUZZ_TOKENS = [*' \t\n,;:="#@[]/_>-.*%\\ʃ́∅', "->", "\r\n", "1e999", "nan", "-1", "0", "9" * 30, "²"]
FILES = {
    "rules": ("ə n > m / [p k] _ #\n# x\nV > ∅ / C _ C\n", "measure", "dialectality:rules={}"),
    "costs": ("First,Second,Cost\nu,a,0.5\nə,-,1\n", "segment_distance", "table:file={}"),
    "square costs": (",-,a,u\n-,0,1,1\na,1,0,.5\nu,1,.5,0\n", "segment_distance", "table:file={}"),
    "weights": ("Concept,Weight\nhouse,2\nice,0\n", "weights", "{}"),
    "concepts": ("house,ice\n# x\nmake\n", "concepts", "@{}"),
    "profile": ("Grapheme\tIPA\nau\taʊ\n^h\tNULL\ns$\tz s\n", "profile", "{}"),
    "sites": ("Arni\nB, east\n", "exclude", "@{}"),
    "gold": ("Site,Area\nArni,1\n24,2\nD,2\n", "gold", "{}"),
}
OPTIONS = {
    "measure": "levenshtein:swap=1,normalisation=sum,bigrams=max",
    "segment_distance": "unit:indel=1,substitution=2",
    "clusterer": "cophenetic:least=0.1",
    "exclude": "Name=Arni,D",
    "group": "B, east,24",
    "concepts": "house,ice",
    "evidence": "u::a",
    "metric": "log-odds",
}


@pytest.fixture
def atlas(tmp_path):
    path = tmp_path / "atlas.csv"
    path.write_text(ATLAS, "utf-8")
    return path


def generate_mutations(text, count=150):
    rng = random.Random(text)
    for _ in range(count):
        mutated = text
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(mutated) + 1)
            stop = start + rng.choice([0, 0, 1, 1, 4, 20])
            mutated = mutated[:start] + rng.choice(["", *FUZZ_TOKENS]) + mutated[stop:]
        yield mutated


@contextlib.contextmanager
def allow_input_error():
    try:
        yield
    except cd.DialectError as error:
        assert " failed: " not in str(error)  # This text marks a wrapped plugin exception.


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", FILES)
def test_mutated_files_raise_only_dialect_error(atlas, kind):
    sample, option, value = FILES[kind]
    path = atlas.with_name("small.txt")

    def run_cluster(text):
        path.write_text(text, "utf-8")
        reference = "D" if kind == "rules" else None
        str(cd.cluster(atlas, reference=reference, **{option: value.format(path)}))

    run_cluster(sample)
    for text in generate_mutations(sample):
        with allow_input_error():
            run_cluster(text)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("option", OPTIONS)
def test_mutated_options_raise_only_dialect_error(atlas, option):
    str(cd.correspondences(atlas, **{option: OPTIONS[option]}))
    for text in generate_mutations(OPTIONS[option]):
        with allow_input_error():
            str(cd.correspondences(atlas, **{option: text}))
