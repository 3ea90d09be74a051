"""A seeded generator of simulated atlases with known ground truth.

Sound changes spread over fictitious sites, with exceptions, transcription errors, missing
responses and synonyms. The data represent no real language.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Structure = Literal["areas", "continuum", "none"]

CONSONANTS = "p t k b d g s m n l r v".split()
FINAL_CONSONANTS = "t k s n r".split()
VOWELS = "a e i o u".split()
GLOSSES = """
    apple ash axe barley barn basket bean bee bell belt birch bird boat bone bread bridge broom
    butter calf cart cat cheese chimney cloud cow cradle crow dew dog door dough duck ear egg elbow
    feather fence field fire fish flax flour fog fox frog frost goat goose grass hail hammer hand
    hare hay hedge hen hill honey hoof horse house ice kettle knee knife ladder lamb leaf loft
    meadow milk mill moon mouse mud nail needle nest nettle oak oats oven owl path pig plough pond
    rain rake river roof root rope rye sack salt scythe seed sheep shovel sickle sieve smoke snail
    snow spoon star stone straw sun thorn thread thunder wasp water well wheel willow wind wool
""".split()
CENTRES = {"North": (0.5, 0.9), "West": (0.12, 0.22), "East": (0.88, 0.22)}

REGULARITY = 0.92
TRANSCRIPTION_ERROR_RATE = 0.012
MISSING_RATE = 0.05
REGIONAL_WORD_RATE = 0.12
SYNONYM_RATE = 0.2


class Change(NamedTuple):
    """`source` becomes `target` (`-` is loss) in an environment such as `V_V`, or anywhere."""

    area: str
    source: str
    target: str
    environment: str = "_"


CHANGES = (
    Change("North", "t", "θ", "V_V"),
    Change("North", "o", "ø"),
    Change("North", "g", "ɣ"),
    Change("West", "s", "ʃ", "#_"),
    Change("West", "a", "ɔ"),
    Change("West", "n", "-", "_#"),
    Change("East", "k", "x", "V_"),
    Change("East", "e", "ɛ"),
    Change("East", "p", "f"),
)


class Site(NamedTuple):
    name: str
    east: float
    north: float
    area: str

    @property
    def latitude(self) -> float:
        return round(23 + 2 * self.north, 3)

    @property
    def longitude(self) -> float:
        return round(11 + 2.4 * self.east, 3)


class Form(NamedTuple):
    site: str
    concept: str
    segments: tuple[str, ...]
    cognate_set: str


@dataclass(frozen=True)
class Atlas:
    sites: list[Site]
    concepts: list[str]
    forms: list[Form]


def simulate_atlas(
    seed: int = 1,
    sites: int = 60,
    concepts: int = len(GLOSSES),
    structure: Structure = "areas",
    changes: Sequence[Change] = CHANGES,
) -> Atlas:
    """Generate an atlas with `sites` sites and `concepts` concepts from `seed`.

    `structure` sets the distribution of `changes`: within their "areas", decaying with distance
    in a "continuum", or uniform for "none".
    """
    rng = random.Random(seed)
    generated_sites = _generate_sites(rng, sites)
    glosses = [*GLOSSES, *(f"word{n}" for n in range(len(GLOSSES), concepts))][:concepts]
    forms = []
    for concept in glosses:
        roots = [_generate_root(rng), _generate_root(rng)]
        innovation_centre = (
            rng.choice(generated_sites) if rng.random() < REGIONAL_WORD_RATE else None
        )
        for site in generated_sites:
            if rng.random() < MISSING_RATE:
                continue
            root_indices = [0]
            if innovation_centre and _is_in_region(rng, site, innovation_centre, structure):
                root_indices = [0, 1] if rng.random() < SYNONYM_RATE else [1]
            rates = [(change, _compute_change_rate(change, site, structure)) for change in changes]
            for root_index in root_indices:
                segments = tuple(_apply_changes(rng, roots[root_index], rates))
                forms.append(Form(site.name, concept, segments, f"{concept}-{root_index + 1}"))
    return Atlas(generated_sites, glosses, forms)


def _generate_sites(rng: random.Random, count: int) -> list[Site]:
    """Generate `count` sites on a jittered grid, each in the area with the nearest centre."""
    side = math.ceil(math.sqrt(count))
    site_by_name: dict[str, Site] = {}
    for cell in rng.sample(range(side**2), count):
        east, north = ((step + rng.uniform(0.15, 0.85)) / side for step in divmod(cell, side))
        while (name := "".join(_generate_root(rng)).capitalize()) in site_by_name:
            continue
        area = min(CENTRES, key=lambda area: math.dist(CENTRES[area], (east, north)))
        site_by_name[name] = Site(name, east, north, area)
    return sorted(site_by_name.values())


def _generate_root(rng: random.Random) -> list[str]:
    syllables = [(rng.choice(CONSONANTS), rng.choice(VOWELS)) for _ in range(rng.choice((2, 2, 3)))]
    ending = [rng.choice(FINAL_CONSONANTS)] if rng.random() < 0.5 else []
    return [sound for syllable in syllables for sound in syllable] + ending


def _is_in_region(rng: random.Random, site: Site, centre: Site, structure: Structure) -> bool:
    if structure == "none":
        return rng.random() < 0.25
    return math.dist((site.east, site.north), (centre.east, centre.north)) < 0.3


def _compute_change_rate(change: Change, site: Site, structure: Structure) -> float:
    if structure == "areas":
        return REGULARITY if site.area == change.area else 0.01
    if structure == "continuum":
        return max(0, 1 - math.dist(CENTRES[change.area], (site.east, site.north)))
    return 0.3


def _apply_changes(
    rng: random.Random, root: list[str], rates: list[tuple[Change, float]]
) -> Iterator[str]:
    """Yield the segments of `root` after applying the changes in `rates` and transcription
    errors.
    """
    cv_pattern = "#" + "".join("V" if sound in VOWELS else "C" for sound in root) + "#"
    for index, sound in enumerate(root):
        output_sound = sound
        for change, rate in rates:
            if change.source == sound and rng.random() < rate:
                before, after = change.environment.split("_")
                if before in ("", cv_pattern[index]) and after in ("", cv_pattern[index + 2]):
                    output_sound = change.target
        if rng.random() < TRANSCRIPTION_ERROR_RATE:
            output_sound = rng.choice(VOWELS if sound in VOWELS else CONSONANTS)
        if output_sound != "-":
            yield output_sound
