"""Builders of small atlases for tests."""

import numpy as np
import pycldf
from cldfdialect_demo.generator import simulate_atlas

from cldfdialect.model.arrays import Column
from cldfdialect.model.build import build_concepts, build_wordlist
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import Transcription


def make_wordlist(rows, sites=None, **options):
    """Build a Wordlist from `rows` of site, concept and space-separated segments."""
    site, concept, form = (Column.from_rows(column) for column in zip(*rows, strict=True))
    return build_wordlist(
        sites or Sites.from_ids(site.values),
        build_concepts(dict.fromkeys(concept.values, "")),
        site=site,
        concept=concept,
        transcription=form.map(lambda text: Transcription(tuple(text.split()))),
        spelling=form.map(lambda text: text.replace(" ", "")),
        provenance=Provenance("test"),
        **options,
    )


def generate_random_rows(seed, sites=8, concepts=12, sounds="p t k s m n r a e i o u"):
    """Generate rows of related forms with substitutions, deletions, missing cells and synonyms."""
    rng = np.random.default_rng(seed)
    sounds = sounds.split()
    rows = []
    for concept in range(concepts):
        root = rng.choice(sounds, rng.integers(2, 7))
        for site in range(sites):
            for _ in range(rng.choice([0, 1, 2, 3], p=[0.1, 0.7, 0.15, 0.05])):
                form = np.where(rng.random(len(root)) < 0.2, rng.choice(sounds, len(root)), root)
                remaining = form[rng.random(len(root)) > 0.1]
                rows.append(
                    (f"s{site}", f"c{concept}", " ".join(remaining if len(remaining) else form))
                )
    return rows


def simulate_wordlist(**options):
    """Simulate a Wordlist with the demo's generator, with coordinates and the true `Area`."""
    atlas = simulate_atlas(**options)
    sites = Sites.from_ids(
        [site.name for site in atlas.sites],
        latitude=[site.latitude for site in atlas.sites],
        longitude=[site.longitude for site in atlas.sites],
        columns={"Area": [site.area for site in atlas.sites]},
    )
    return make_wordlist([(f.site, f.concept, " ".join(f.segments)) for f in atlas.forms], sites)


def write_cldf(directory, forms, cognates=None, languages=None):
    """Write a CLDF Wordlist to `directory` with pycldf. `forms` are (site, concept, segments)."""
    directory.mkdir(parents=True, exist_ok=True)
    dataset = pycldf.Wordlist.in_dir(directory)
    tables = {
        "FormTable": [
            {
                "ID": str(number),
                "Language_ID": site,
                "Parameter_ID": concept,
                "Form": segments.replace(" ", "") or "spelling",
                "Segments": segments.split(),
            }
            for number, (site, concept, segments) in enumerate(forms, 1)
        ]
    }
    if cognates:
        dataset.add_component("CognateTable")
        tables["CognateTable"] = [
            {
                "ID": str(n),
                "Form_ID": str(form),
                "Cognateset_ID": label,
                "Segment_Slice": part.split(),
            }
            for n, (form, label, part) in enumerate(cognates)
        ]
    if languages:
        dataset.add_component("LanguageTable")
        tables["LanguageTable"] = languages
    dataset.write(**tables)
    return directory
