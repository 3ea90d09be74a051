"""Results in format 1, as version 0.1.0 wrote them from `atlas.csv`.

Never regenerate these files: a later format version gets its own directory.
"""

from pathlib import Path

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.io.readers.partition import resolve_partition

FORMAT_1_DIRECTORY = Path(__file__).with_name("format_1")
SITES = ("Berg", "Dorf", "Eck", "Furt", "St. Cyr", "Älv")
SOUTH = {"Berg", "St. Cyr", "Älv"}


def read_tsv_rows(name):
    return [
        line.split("\t")
        for line in (FORMAT_1_DIRECTORY / name).read_text(encoding="utf-8").splitlines()[1:]
    ]


@pytest.mark.parametrize(
    "name",
    [
        *(f"distances.{extension}" for extension in ("json", "tsv", "xlsx", "l04", "phy")),
        "results",
        "results/structure-metadata.json",
    ],
)
def test_distances_load(name):
    distances = cd.distances(FORMAT_1_DIRECTORY / name)
    # PHYLIP's labels have no spaces.
    assert tuple(site.replace("_", " ") for site in distances.sites.ids) == SITES
    expected = np.array([row[1:] for row in read_tsv_rows("distances.tsv")], float)
    assert expected.any() and np.allclose(distances.matrix, expected, atol=1e-6)


@pytest.mark.parametrize("name", ["areas.json", "areas.tsv", "results"])
def test_areas_load(name):
    areas = resolve_partition(cd.Sites.from_ids(SITES), FORMAT_1_DIRECTORY / name, "groups")
    assert set(areas.sites.get_ids(areas.assignment == areas.assignment[0])) == SOUTH
    assert areas.sizes.tolist() == [3, 3]


def test_alignments_load():
    aligned = cd.align(FORMAT_1_DIRECTORY / "results").to_table().rows
    assert [list(map(str, row)) for row in aligned] == read_tsv_rows("alignments.tsv")


@pytest.mark.parametrize("name", ["imported", "results", "alignments.tsv"])
def test_forms_load(name):
    atlas = cd.load(FORMAT_1_DIRECTORY / name)
    assert atlas.sites.ids == SITES and len(atlas.responses) == 24
    forms = {
        (site, concept, form.replace("ˈ", "")) for site, concept, _, form in atlas.to_table().rows
    }
    assert ("Eck", "water", "v o t ə") in forms


def test_embeddings_load():
    embeddings = cd.load(FORMAT_1_DIRECTORY / "embeddings.npz")
    assert embeddings.sites.ids == ("Berg", "Älv")
    assert embeddings.vectors.tolist() == [[0.25, 3, 4], [0.5, 1, -2]]
