"""Seeded benchmark inputs: a typical shape, and shapes that each stress one dimension."""

from itertools import product
from typing import NamedTuple

import numpy as np
import soundfile

CONSONANTS, VOWELS = "ptkbdgsmnlrvfzʃʒxɣθðŋɲ", "aeiouɛɔəyø"
DIACRITICS = ("", *map(chr, [*range(0x318, 0x321), 0x324, 0x325, 0x32A, 0x32C, 0x330, 0x339]))


class Shape(NamedTuple):
    site_count: int
    concept_count: int
    max_variant_count: int = 40
    """The maximum number of variants per concept."""
    form_length: int = 6
    response_count: int = 1
    segment_count: int = 32


SHAPES = {
    "tiny": Shape(30, 10, max_variant_count=4),
    "usual": Shape(200, 200),
    "10x sites": Shape(2000, 200, max_variant_count=100),
    "10x concepts": Shape(200, 2000),
    "many sites": Shape(3000, 10),
    "many concepts": Shape(12, 10_000, max_variant_count=8),
    "few repeats": Shape(2000, 12, max_variant_count=20_000, form_length=10),
    "phrases": Shape(100, 6, max_variant_count=100, form_length=200),
    "20 responses": Shape(300, 12, max_variant_count=200, response_count=20),
    "3,000 sounds": Shape(300, 100, max_variant_count=150, segment_count=3000),
}


def write_atlas(shape, output_directory):
    """Write atlas.tsv and sites.tsv, with three areas that prefer different variants."""
    rng = np.random.default_rng(0)
    coordinates = rng.random((shape.site_count, 2))
    area = (coordinates[:, 0] * 3).astype(int)
    columns = []
    for _ in range(shape.concept_count):
        variants = _generate_variants(shape, rng)
        variant_indices = (
            rng.integers(len(variants) // 3, size=(shape.site_count, shape.response_count)) * 3
        )
        is_noise = rng.random(variant_indices.shape) < 0.3
        variant_indices += np.where(
            is_noise, rng.integers(3, size=variant_indices.shape), area[:, None]
        )
        columns.append([" / ".join(forms) for forms in variants[variant_indices]])
    names = [f"site {index}" for index in range(shape.site_count)]
    header = ["", *(f"concept {index}" for index in range(shape.concept_count))]
    output_directory.mkdir()
    write_tsv(output_directory / "atlas.tsv", [header, *zip(names, *columns, strict=True)])
    sites = zip(names, 50 + 3 * coordinates[:, 1], 4 + 4 * coordinates[:, 0], area, strict=True)
    write_tsv(output_directory / "sites.tsv", [("ID", "Latitude", "Longitude", "Area"), *sites])


def write_numbers(shape, output_directory):
    values = np.random.default_rng(0).random((shape.site_count, shape.concept_count)).round(4)
    rows = [[f"site {index}", *row] for index, row in enumerate(values)]
    write_tsv(
        output_directory / "numbers.tsv",
        [["", *(f"item {n}" for n in range(shape.concept_count))], *rows],
    )


def write_recordings(shape, output_directory):
    """Write a 0.5 s chirp for each of ten words at a tenth of the sites."""
    rng, times = np.random.default_rng(0), np.arange(8000) / 16_000
    (output_directory / "wav").mkdir()
    for site, word in product(range(shape.site_count // 10), range(10)):
        tone = np.sin(rng.uniform(1000, 3000) * times * (1 + word * times))
        waveform = 0.3 * tone + rng.normal(0, 0.01, len(tone))
        soundfile.write(output_directory / "wav" / f"s{site}_w{word}.wav", waveform, 16_000)


def write_embeddings(shape, output_directory):
    """Write one random speaker embedding for each site of the atlas."""
    vectors = np.random.default_rng(0).normal(size=(shape.site_count, 512))
    speakers = [f"site {index}" for index in range(shape.site_count)]
    np.savez(output_directory / "vectors.npz", speakers=speakers, embeddings=vectors)


def write_costs(path):
    segments = "-" + CONSONANTS + VOWELS
    write_tsv(path, [["", *segments], *([a, *(int(a != b) for b in segments)] for a in segments)])


def _generate_variants(shape, rng):
    """Generate variants of a random CV root, with 20% substitutions and 4% deletions."""
    size, is_vowel = (shape.max_variant_count, shape.form_length), np.arange(shape.form_length) % 2
    inventory = _build_inventory(shape.segment_count)
    root = rng.integers(10, size=shape.form_length)
    substitutes = rng.integers(inventory.shape[1], size=size)
    segments = inventory[is_vowel, np.where(rng.random(size) < 0.2, substitutes, root)]
    segments[:, 1:][rng.random(size)[:, 1:] < 0.04] = ""
    return segments.sum(axis=1)


def _build_inventory(segment_count):
    """Return a row of consonants and a row of vowels, with diacritics to reach `segment_count`."""
    rows = (
        (
            letter + first + second
            for second, first, letter in product(DIACRITICS, DIACRITICS, letters)
        )
        for letters in (CONSONANTS, VOWELS)
    )
    return np.array([[next(row) for _ in range(segment_count // 2)] for row in rows], object)


def write_tsv(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
