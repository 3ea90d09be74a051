"""Small generated datasets for the conformance checks, each available in two sort orders."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from cldfdialect.model.arrays import Column
from cldfdialect.model.build import build_concepts, build_wordlist
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.recordings import Recording, Recordings
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import Transcription
from cldfdialect.model.wordlist import DataKind, Wordlist

Row = tuple[int, int, str]
"""A site, a concept, and segments with spaces between them."""

AREA_COUNT = 3
_SOUND_CHANGES = (
    {"t": "θ", "o": "ø"},
    {"a": "ɔ", "k": "x", "n": ""},
    {"p": "f", "e": "ɛ", "s": "ʃ"},
)
_SAMPLE_RATE = 16_000


@dataclass(frozen=True, eq=False)
class Sample:
    """A dataset in which site `n` is in area `n % AREA_COUNT`. With `reversed`, IDs sort in
    reverse.
    """

    rows: tuple[Row, ...]
    directory: Path
    reversed: bool = False

    def format_id(self, number: int) -> str:
        return str(999 - number if self.reversed else 100 + number)

    def parse_id(self, name: str) -> int:
        return 999 - int(name) if self.reversed else int(name) - 100

    def reverse_order(self) -> Sample:
        return replace(self, reversed=True)

    @cached_property
    def sites(self) -> Sites:
        numbers = sorted({site for site, _, _ in self.rows})
        return Sites.from_ids(
            [self.format_id(site) for site in numbers],
            latitude=[40 + site % AREA_COUNT + site / 97 for site in numbers],
            longitude=[(site * site % 11) / 7 for site in numbers],
            columns={"Area": [str(site % AREA_COUNT) for site in numbers]},
        )

    def make_wordlist(self, kind: DataKind = "transcriptions") -> Wordlist:
        site, concept, text = (Column.from_rows(column) for column in zip(*self.rows, strict=True))
        if kind == "numbers":
            text = text.map(lambda form: str(sum(map(ord, form)) % 97))
        concepts = concept.map(self.format_id)
        return build_wordlist(
            self.sites,
            build_concepts(dict.fromkeys(concepts.values, "")),
            site=site.map(self.format_id),
            concept=concepts,
            transcription=text.map(lambda form: Transcription(tuple(form.split()))),
            spelling=text.map(lambda form: form.replace(" ", "")),
            kind=kind,
            provenance=Provenance("the sample"),
        )

    def make_recordings(self) -> Recordings:
        """Write the first three concepts as audio, with a short chord for each segment."""
        import soundfile

        takes, time = [], np.arange(_SAMPLE_RATE // 6) / _SAMPLE_RATE
        for take, (site, concept, form) in enumerate(self.rows):
            if concept < 3:
                pitches = [200 + 37 * (ord(segment[0]) % 61) for segment in form.split()]
                chords = [np.sin(2 * np.pi * pitch * np.outer((1, 2.3), time)) for pitch in pitches]
                path = self.directory / f"{hash(self.rows):x}-{take}.wav"
                soundfile.write(path, np.concatenate(chords, axis=1).sum(axis=0) / 4, _SAMPLE_RATE)
                takes.append(Recording(self.format_id(site), self.format_id(concept), str(path)))
        return Recordings.from_takes(takes, Provenance("the sample"), self.sites)

    def make_embeddings(self) -> Embeddings:
        """Return one vector for each site, well separated between the areas."""
        numbers = [self.parse_id(site) for site in self.sites.ids]
        vectors = [
            np.random.default_rng(n).normal(size=4 * AREA_COUNT)
            + 9 * (np.arange(4 * AREA_COUNT) % AREA_COUNT == n % AREA_COUNT)
            for n in numbers
        ]
        return Embeddings.of(self.sites, np.array(vectors), Provenance("the sample"))


def make_typical_rows(site_count: int = 24, concept_count: int = 24) -> tuple[Row, ...]:
    """Return three well-separated areas, with noise, missing cells and multiple responses."""
    rng = np.random.default_rng(0)
    rows = []
    for concept in range(concept_count):
        shape = [list("ptksnm"), list("aeoi")] * int(rng.integers(2, 4))
        root = [str(rng.choice(sounds)) for sounds in shape]
        for site in range(site_count):
            for _ in range(rng.choice(3, p=(0.05, 0.9, 0.05))):
                form = [_SOUND_CHANGES[site % AREA_COUNT].get(sound, sound) for sound in root]
                if rng.random() < 0.2:
                    form[rng.integers(len(form))] = str(rng.choice(list("rlu")))
                rows.append((site, concept, " ".join(filter(None, form))))
    return tuple(rows)


def make_edge_case_rows() -> dict[str, tuple[Row, ...]]:
    unusual_forms = ("t a ⁵⁵ + m i ²¹", "☃", "a", "ⁿd ã ☃ ³", "t a " * 30, "m a")
    return {
        "identical sites": tuple((s, c, "t a m"[: 1 + 2 * c]) for s in range(6) for c in range(3)),
        "two sites and one concept": ((0, 0, "t a"), (1, 0, "d a n")),
        "tones, boundaries, unknown symbols, very short and very long forms": tuple(
            (site, concept, unusual_forms[(site + concept) % len(unusual_forms)])
            for site in range(6)
            for concept in range(2)
        ),
        "a concept that only one site has": (*make_typical_rows(6, 3), (0, 3, "ʘ u")),
    }
