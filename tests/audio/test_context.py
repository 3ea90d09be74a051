"""Words that are marked in long recordings, and files that cannot seek."""

import numpy as np
import pytest
import soundfile
import soxr

import cldfdialect as cd
from cldfdialect.audio import windows
from cldfdialect.audio.clips import load_clips
from cldfdialect.audio.decoding import read_audio
from cldfdialect.audio.frames import extract_frames, load_speech_frames
from cldfdialect.audio.speech_model import SpeechModel
from support.audio import RATE, synthesise_word, write_audio, write_model

RUN = cd.ExecutionConfig(jobs=1)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def synthesise_speech(seconds, seed=0):
    return np.resize(synthesise_word("aioueaoiu", seed), seconds * RATE)


def test_every_word_has_context_in_a_bounded_window():
    rng = np.random.default_rng(0)
    for file_seconds in [1, 30, 30.01, 50, 3600, *rng.uniform(1, 200, 20)]:
        spans = set()
        for start in rng.uniform(0, file_seconds - 1, 200):
            take = cd.Recording("s", "w", "a.wav", start=start, end=start + 1)
            window = windows.find_window(take, file_seconds)
            assert window.start <= max(0, take.start - 4.5) + 1e-6
            assert min(file_seconds, take.end + 4.5) - 1e-6 <= window.end <= window.start + 30.001
            spans.add(window)
        assert len(spans) <= 1 + file_seconds / 20


def test_long_take_is_its_own_window():
    window = windows.find_window(cd.Recording("s", "w", "a.wav", start=100, end=145), 600)
    assert (window.start, window.end) == (100, 145)


def test_trimming_a_marked_word_removes_pauses_and_keeps_weak_consonants(tmp_path):
    vowel, consonant = synthesise_speech(1), np.random.default_rng(0).normal(0, 1e-3, RATE // 10)
    path = write_audio(tmp_path / "a.wav", np.pad(np.concatenate([consonant, vowel]), RATE))
    take = cd.Recording("s", "w", str(path), start=1, end=2.6)
    clip = load_clips([take], True, RUN, context=True)[0][take]
    assert clip.speech_interval == pytest.approx((1, 2.1), abs=0.03)


@pytest.mark.slow
def test_frames_are_cut_from_one_pass_over_each_window(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.setattr(windows, "WINDOW_SECONDS", 3)
    monkeypatch.setattr(windows, "MIN_OVERLAP_SECONDS", 1)
    write_model(tmp_path / "model")
    model, samples = SpeechModel.from_name(str(tmp_path / "model")), synthesise_speech(7)
    path = str(write_audio(tmp_path / "a.wav", samples))
    takes = [cd.Recording("s", "w", path, start=t, end=t + 0.4) for t in (0.2, 1.0, 4.6)]
    first, last = (f for (f,) in model.compute_frames([samples[:48_000], samples[64_000:]], [3]))
    compute_frames, input_lengths = SpeechModel.compute_frames, []

    def record_lengths(self, waveforms, layers, device):
        input_lengths.extend(map(len, waveforms))
        return compute_frames(self, waveforms, layers, device)

    monkeypatch.setattr(SpeechModel, "compute_frames", record_lengths)
    clips = list(load_clips(takes, False, RUN, context=True)[0].values())
    assert extract_frames(model, clips, [3], RUN) == 3
    assert input_lengths == [3 * RATE] * 2
    expected = first[10:30], first[50:70], last[30:50]
    np.testing.assert_allclose(load_speech_frames(model, clips, 3), expected, atol=1e-4)


@pytest.mark.slow
def test_context_is_the_default_for_a_manifest_with_times(tmp_path):
    pytest.importorskip("transformers")
    write_model(tmp_path / "model")
    for seed, site in enumerate("ab"):  # The same word, with different speech after it.
        samples = np.concatenate([synthesise_speech(1), synthesise_speech(1, seed)])
        write_audio(tmp_path / f"{site}.wav", samples)
    manifest = tmp_path / "manifest.csv"
    manifest.write_text("Site,File,Item,Start,End\na,a.wav,w,0.5,1\nb,b.wav,w,0.5,1\n")
    spec = f"dtw:model={tmp_path / 'model'},refine=none"
    assert cd.distances(manifest, acoustic=spec).matrix[0, 1] > 0.01
    assert cd.distances(manifest, acoustic=f"{spec},context=false").matrix[0, 1] == 0


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [("a.wav", 8000, "GSM610"), ("a.wav", 8000, "G721_32"), ("a.mp3", 44_100, "MPEG_LAYER_III")],
)
def test_intervals_of_a_lossy_file_come_from_one_silent_decoding(
    name, rate, subtype, tmp_path, cache, capfd
):
    samples = soxr.resample(synthesise_speech(8), RATE, rate)
    path = write_audio(tmp_path / name, samples, rate, subtype=subtype)
    with soundfile.SoundFile(path) as file:
        expected = soxr.resample(file.read(file.frames, "float32"), rate, RATE)
    np.testing.assert_allclose(read_audio(cd.Recording("s", "w", str(path))), expected, atol=1e-5)
    for start in (6, 0, 2, 5):
        actual = read_audio(cd.Recording("s", "w", str(path), start=start, end=start + 1))
        np.testing.assert_allclose(actual, expected[start * RATE :][:RATE], atol=1e-4)
    assert capfd.readouterr().err == ""
    assert len(list((cache / "media").iterdir())) == 1
