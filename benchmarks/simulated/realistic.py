"""A simulated atlas with the irregularity of a large real one.

It has tones, rare diacritics, lexical variants, regional sound changes, missing cells and
multiple responses, so a concept has hundreds of distinct forms.
"""

import numpy as np

from simulated.inputs import CONSONANTS, DIACRITICS, VOWELS, write_tsv

TONES = [f"{start}{end}" for start in "¹²³⁴⁵" for end in "¹²³⁴⁵"]
SYMBOLS = np.array([*CONSONANTS, *VOWELS, *TONES], object)
#: The range of indices into `SYMBOLS` for the onset, the nucleus and the tone of a syllable.
SLOT_BOUNDS = np.cumsum([0, len(CONSONANTS), len(VOWELS), len(TONES)])
SOUND_CHANGE_COUNT = 120
LEXICAL_EXCEPTION_RATE, DIACRITIC_RATE = 0.1, 0.015
MISSING_RATE, SECOND_RESPONSE_RATE = 0.08, 0.1


def write_realistic_atlas(output_directory, site_count=2500, concept_count=200, speaker_count=20):
    """Write atlas.tsv, sites.tsv, and speakers.tsv with `speaker_count` held-out sites."""
    rng = np.random.default_rng(0)
    coordinates = rng.random((site_count + speaker_count, 2))
    reflexes = _simulate_reflexes(coordinates, rng)
    columns = [_simulate_concept(coordinates, reflexes, rng) for _ in range(concept_count)]
    names = [f"site {index}" for index in range(len(coordinates))]
    header = ["Site", *(f"concept {index}" for index in range(concept_count))]
    rows = list(zip(names, *columns, strict=True))
    output_directory.mkdir()
    write_tsv(output_directory / "atlas.tsv", [header, *rows[:site_count]])
    write_tsv(output_directory / "speakers.tsv", [header, *rows[site_count:]])
    east, north = coordinates.T
    areas, ages = (3 * east).astype(int), rng.integers(20, 90, len(names))
    sites = list(zip(names, 22 + 10 * north, 104 + 12 * east, areas, ages, strict=True))
    site_header = ("ID", "Latitude", "Longitude", "Area", "Age")
    write_tsv(output_directory / "sites.tsv", [site_header, *sites[:site_count]])


def _simulate_reflexes(coordinates, rng):
    """Return each site's reflex of each symbol, after sound changes that each cover a disc."""
    reflexes = np.tile(np.arange(len(SYMBOLS)), (len(coordinates), 1))
    for slot in rng.integers(3, size=SOUND_CHANGE_COUNT):
        source, target = rng.integers(SLOT_BOUNDS[slot], SLOT_BOUNDS[slot + 1], 2)
        distances = np.linalg.norm(coordinates - rng.random(2), axis=1)
        is_inside = distances + rng.normal(0, 0.04, len(distances)) < rng.uniform(0.1, 0.5)
        reflexes[is_inside[:, None] & (reflexes == source)] = target
    return reflexes


def _simulate_concept(coordinates, reflexes, rng):
    """Return the cell of each site, for a concept with up to eight regional lexemes."""
    lexeme_count, slots = rng.integers(1, 9), np.tile([0, 1, 2], rng.integers(1, 4))
    lexemes = rng.integers(SLOT_BOUNDS[slots], SLOT_BOUNDS[slots + 1], (lexeme_count, len(slots)))
    distances = np.linalg.norm(coordinates[:, None] - rng.random((lexeme_count, 2)), axis=2)

    def simulate_responses():
        roots = lexemes[(distances + rng.normal(0, 0.08, distances.shape)).argmin(axis=1)]
        is_exception = rng.random(roots.shape) < LEXICAL_EXCEPTION_RATE
        segments = SYMBOLS[np.where(is_exception, roots, np.take_along_axis(reflexes, roots, 1))]
        is_marked = (rng.random(roots.shape) < DIACRITIC_RATE) & (slots < 2)
        marks = rng.choice(np.array(DIACRITICS[:10], object), (2, is_marked.sum()))
        segments[is_marked] += marks.sum(axis=0)
        return segments.sum(axis=1)

    cells = simulate_responses()
    has_second = rng.random(len(cells)) < SECOND_RESPONSE_RATE
    cells[has_second] += " / " + simulate_responses()[has_second]
    cells[rng.random(len(cells)) < MISSING_RATE] = ""
    return cells
