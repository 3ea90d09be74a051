"""`locate` on recordings and on real atlases."""

import shutil

import pytest

import cldfdialect as cd
from support.audio import write_atlas, write_sites


@pytest.mark.slow
def test_recorded_speakers_are_located(tmp_path):
    directory = write_atlas(tmp_path / "atlas", sites_per_dialect=7)
    write_sites(tmp_path / "sites.csv", 6)
    (tmp_path / "new").mkdir()
    for path in directory.glob("*6_*.wav"):
        shutil.move(path, tmp_path / "new")
    result = cd.locate(
        directory,
        sites=tmp_path / "sites.csv",
        speakers=tmp_path / "new",
        acoustic="dtw:model=mfcc",
    )
    assert [row.speaker for row in result.rows] == ["east6", "west6"]
    assert [row.longitude for row in result.rows] == pytest.approx([8, 5], abs=0.5)


@pytest.mark.slow
def test_tuscan_cross_validation(alt):
    summary = cd.locate(alt, cross_validate=True).to_dict()["summary"]
    assert summary["mean_error"] < 35  # The most similar site is 51 km away on average.
    assert 0.85 <= summary["coverage"] <= 0.95
