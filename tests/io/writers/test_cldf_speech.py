"""Results from speech have no forms, so their CLDF output is only a StructureDataset."""

import numpy as np
import pycldf
import pytest

import cldfdialect as cd
from support.audio import write_atlas

pytestmark = pytest.mark.slow


def assert_round_trip(directory, distances):
    (metadata,) = directory.glob("*-metadata.json")
    assert pycldf.Dataset.from_metadata(metadata).validate()
    reloaded = cd.distances(directory)
    assert reloaded.sites.ids == distances.sites.ids
    assert np.array_equal(reloaded.matrix, distances.matrix, equal_nan=True)


@pytest.mark.parametrize("command", ["cluster", "shibboleths", "evaluate"])
def test_results_from_word_recordings_round_trip(command, tmp_path):
    recordings = write_atlas(tmp_path / "wav")
    result = getattr(cd, command)(recordings, acoustic="dtw:model=mfcc", cldf=tmp_path / "out")
    assert_round_trip(tmp_path / "out", result.distances)


def test_classifier_regions_are_written_as_sites(tmp_path):
    vectors = np.random.default_rng(1).normal(size=(60, 4)) + np.arange(60)[:, None] % 3
    rows = [f"s{n},{'ABC'[n % 3]}," + ",".join(map(str, row)) for n, row in enumerate(vectors)]
    (tmp_path / "e.csv").write_text("\n".join(["Speaker,Region,e1,e2,e3,e4", *rows]))
    options = {"data": "embeddings", "acoustic": "classifier", "groups": "Region"}
    distances = cd.distances(tmp_path / "e.csv", **options, cldf=tmp_path / "out")
    assert_round_trip(tmp_path / "out", distances)
    assert (tmp_path / "out" / "accuracies.csv").is_file()
