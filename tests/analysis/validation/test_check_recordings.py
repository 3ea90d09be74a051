import numpy as np
import soundfile

import cldfdialect as cd

SAMPLE_RATE = 8000


def write_noise(path, seconds, amplitude=0.1):
    soundfile.write(
        path,
        amplitude * np.random.default_rng(0).normal(size=int(seconds * SAMPLE_RATE)),
        SAMPLE_RATE,
    )


def test_long_recordings_are_counted_and_skipped(tmp_path):
    for speaker in "ab":
        write_noise(tmp_path / f"{speaker}.wav", 61)
    result = cd.check(tmp_path)
    assert result.summary["recordings"] == 2
    assert not result.findings
    assert "2 recordings over 60 s" in result.provenance.notes[-1]


def test_silent_recording_is_reported(tmp_path):
    write_noise(tmp_path / "a_hus.wav", 0.5, amplitude=0)
    write_noise(tmp_path / "b_hus.wav", 0.5)
    write_noise(tmp_path / "c_hus.wav", 61)
    assert "\n  Left out as silent: 1 recording" in str(cd.check(tmp_path))


def test_only_silent_recordings_yield_finding_instead_of_error(tmp_path):
    for speaker in "ab":
        write_noise(tmp_path / f"{speaker}_hus.wav", 0.5, amplitude=0)
    assert "Left out as silent: 2 recordings" in str(cd.check(tmp_path))
