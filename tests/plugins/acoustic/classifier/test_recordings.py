"""The classifier on recordings, including the silence control and the probes."""

import sys
import tracemalloc
from importlib.util import find_spec

import numpy as np
import pytest

from support.corpora import (
    FORMANTS,
    RATE,
    get_accuracies,
    join_notes,
    run_classifier,
    save_speech,
    save_textgrid,
    synthesise_vowel,
)

soundfile = pytest.importorskip("soundfile")
pyloudnorm = pytest.importorskip("pyloudnorm")

import cldfdialect as cd  # noqa: E402
from cldfdialect_acoustic.classifier import speaker_features  # noqa: E402
from cldfdialect_acoustic.classifier.excerpts import segment_recordings  # noqa: E402
from cldfdialect_acoustic.classifier.measures import compute_voice_measures  # noqa: E402
from cldfdialect_acoustic.classifier.speakers import Speaker  # noqa: E402

PITCHES = np.r_[100:120:2, 200:240:4]
RATES = np.random.default_rng(0).uniform(8, 16, 20)
REGIONS = {f"s{n:02}": "low" if n < 10 else "high" for n in range(20)}

requires_praat = pytest.mark.skipif(not find_spec("parselmouth"), reason="requires Parselmouth")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    directory = tmp_path_factory.mktemp("speech")
    for speaker, pitch, rate in zip(REGIONS, PITCHES, RATES, strict=True):
        save_speech(directory / f"{speaker}.wav", pitch, rate)
    return directory


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["logistic", "network"])
@requires_praat
def test_probes_recover_pitch_and_rate(corpus, learner):
    result = run_classifier(corpus, f"model=mfcc,learner={learner},learning_rate=0.01", REGIONS)
    measures = result.tables["measures"].to_records()
    assert [row["F0Mean"] for row in measures] == pytest.approx(12 * np.log2(PITCHES / 75), abs=0.1)
    assert [row["Rate"] for row in measures] == pytest.approx(RATES, rel=1e-3)
    probes = {row["Measure"]: row for row in result.tables["probes"].to_records()}
    assert probes["F0Mean"]["InputR2"] > 0.8
    assert probes["Rate"]["InputR2"] > 0.8
    assert probes["F0Mean"]["HiddenR2"] > 0.7
    if learner == "logistic":  # The regions differ in pitch alone, so the rate is not predictive.
        assert probes["Rate"]["HiddenR2"] < 0.3
    assert get_accuracies(result)[0]["Accuracy"] >= 0.8


@pytest.mark.slow
def test_missing_parselmouth_is_an_error_only_with_explicit_probes(corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "parselmouth", None)
    # The model path is invalid, so its error would be raised if the model were loaded first.
    with pytest.raises(cd.DialectError, match=r'Python 3\.14.*"\.\[praat\]".*ten minutes'):
        run_classifier(corpus, f"model={corpus},probes=true", REGIONS)
    for options, note_count in (("", 1), (",probes=false", 0)):
        result = run_classifier(corpus, f"model=mfcc,controls=false{options}", REGIONS)
        assert list(result.tables) == ["accuracies"]
        assert sum(".[praat]" in note for note in result.provenance.notes) == note_count


@requires_praat
def test_pitch_and_formants_match_synthetic_vowel():
    semitones = 6 + 2 * np.sin(np.linspace(0, 4 * np.pi, 2 * RATE))
    mean, std, _, *formants = compute_voice_measures(
        synthesise_vowel(75 * 2 ** (semitones / 12), 2), RATE
    )
    assert (mean, std) == pytest.approx((6, 2 / np.sqrt(2)), abs=0.05)
    assert formants == pytest.approx(FORMANTS[:3], rel=0.05)


@requires_praat
def test_tilt_matches_synthetic_spectrum():
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=4 * RATE))
    kilohertz = np.linspace(0, RATE / 2000, len(spectrum))
    sound = np.fft.irfft(spectrum * 10 ** (-5 * kilohertz / 20))
    assert compute_voice_measures(sound, RATE)[2] == pytest.approx(-5, abs=0.2)


@pytest.mark.parametrize("gain", [1e-4, 1, 3])
def test_loudness_is_normalised_to_target(gain):
    for seconds in (0.1, 2):
        sound = speaker_features.normalise_loudness(
            (gain * synthesise_vowel(120, seconds)).astype(np.float32)
        )
        loudness = pyloudnorm.Meter(RATE).integrated_loudness(np.tile(sound, 10))
        assert loudness == pytest.approx(-23, abs=0.1)


@pytest.mark.slow
@requires_praat
def test_silence_control_detects_channel_differences(tmp_path):
    for number, (speaker, region) in enumerate(REGIONS.items()):
        path = tmp_path / region / speaker / "story.wav"
        save_speech(path, 100 + 7 * (number % 10), noise=1e-3, annotate=False)
        if region == "high":
            audio, _ = soundfile.read(path)
            soundfile.write(path, audio + 2e-3 * np.sin(np.arange(len(audio)) / 5), RATE)
    result = run_classifier(tmp_path, "model=mfcc", groups=None)
    assert result.sites.ids == ("high", "low")
    assert get_accuracies(result)[0]["Silence"] > 0.9
    assert "silence alone tells the regions apart" in join_notes(result)
    assert np.isnan([row["Rate"] for row in result.tables["measures"].to_records()]).all()


@pytest.mark.slow
def test_silence_control_excludes_speech(corpus):
    (row,) = get_accuracies(run_classifier(corpus, "model=mfcc,probes=false", REGIONS))
    assert row["Silence"] < 0.7 < row["Accuracy"]


@pytest.mark.slow
@requires_praat
def test_second_run_uses_cached_embeddings(corpus, monkeypatch):
    first = run_classifier(corpus, "model=mfcc", REGIONS)
    monkeypatch.setattr(speaker_features, "normalise_loudness", None)
    assert np.array_equal(run_classifier(corpus, "model=mfcc", REGIONS).matrix, first.matrix)


@pytest.mark.slow
def test_unusable_recordings_and_chunks_are_reported(tmp_path):
    for speaker, pitch in zip(REGIONS, PITCHES, strict=True):
        save_speech(tmp_path / f"{speaker}.wav", pitch, annotate=False)
    soundfile.write(tmp_path / "s00.wav", np.zeros(RATE), RATE)
    (tmp_path / "s01.wav").write_text("no audio")
    soundfile.write(tmp_path / "s02.wav", synthesise_vowel(100, 11), RATE)
    save_textgrid(tmp_path / "s03.wav", [(0, 2.25, "cut off"), (4.75, 5.75, "whole")], 7)
    notes = join_notes(run_classifier(tmp_path, "model=mfcc,probes=false", REGIONS))
    assert f"silent: {tmp_path / 's00.wav'}" in notes
    assert f"not readable as audio: {tmp_path / 's01.wav'}" in notes
    assert "1 of 35 chunks: longer than 10 s" in notes
    assert "1 of 35 chunks: the TextGrid leaves no silence" in notes
    assert "3 speakers with no chunk: s00, s01, s02" in notes


def test_chunks_exclude_turns_of_other_speakers(tmp_path):
    soundfile.write(tmp_path / "talk.wav", synthesise_vowel(120, 6), RATE)
    turns = [("a", 1, 2), ("interviewer", 2.2, 2.9), ("a", 3, 4)]
    takes = [
        cd.Recording(speaker, "text", str(tmp_path / "talk.wav"), "", *span)
        for speaker, *span in turns
    ]
    (segmentation,) = segment_recordings(
        [Speaker("a", 0, "A", (takes[0], takes[2]))], takes, cd.ExecutionConfig()
    )
    spans = [(chunk.span.start, chunk.span.end) for chunk in segmentation.chunks]
    assert np.ravel(spans) == pytest.approx([0.5, 2.2, 2.9, 4.5])


@pytest.mark.slow
def test_chunking_memory_is_a_fraction_of_file_size(tmp_path):
    cycle = np.concatenate([np.zeros(RATE), synthesise_vowel(120, 3), np.zeros(2 * RATE)])
    with soundfile.SoundFile(tmp_path / "hour.wav", "w", RATE, 1) as file:
        for _ in range(600):
            file.write(cycle)
    takes = (cd.Recording("a", "", str(tmp_path / "hour.wav")),)
    tracemalloc.start()
    (segmentation,) = segment_recordings([Speaker("a", 0, "A", takes)], takes, cd.ExecutionConfig())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [chunk.seconds for chunk in segmentation.chunks] == pytest.approx([4] * 600, abs=0.03)
    assert peak < (tmp_path / "hour.wav").stat().st_size / 4
    (tmp_path / "hour.wav").unlink()


@pytest.mark.parametrize(("column", "regions"), [("Group", 4), ("Province", 11)])
def test_dutch_regions_are_classified_above_chance(data, column, regions):
    directory = data / "gtrp-audio"
    result = run_classifier(
        directory / "wav", "model=mfcc,probes=false", column, sites=directory / "sites.csv"
    )
    assert len(result.sites) == regions
    assert result.sites.located.all()
    means = {
        name: np.mean([row[name] for row in get_accuracies(result)])
        for name in ("Accuracy", "Shuffled", "Silence", "Metadata")
    }
    assert means["Accuracy"] > 0.6
    assert means["Shuffled"] == pytest.approx(0.5, abs=0.1)
    assert means["Silence"] > 0.6
    assert means["Metadata"] > 0.6  # Provinces and groups are correlated.


@pytest.mark.slow
def test_recordings_without_pauses_have_no_silence_control(tmp_path):
    for speaker, pitch in zip(REGIONS, PITCHES, strict=True):
        soundfile.write(tmp_path / f"{speaker}.wav", synthesise_vowel(pitch, 0.3), RATE)
    result = run_classifier(tmp_path, "model=mfcc,probes=false", REGIONS)
    assert np.isnan(get_accuracies(result)[0]["Silence"])
    assert "silence alone cannot be tested" in join_notes(result)
