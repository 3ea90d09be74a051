"""Tests with a pretrained model on the Dutch recordings of Bartelds & Wieling."""

from itertools import pairwise

import numpy as np
import pytest
import soundfile
import soxr

import cldfdialect as cd
from cldfdialect.audio.clips import load_clips
from cldfdialect.audio.decoding import read_audio
from cldfdialect.audio.frames import extract_frames
from cldfdialect.audio.speech_model import SpeechModel
from support.audio import RATE, synthesise_word, write_audio

BASE_MODEL = "facebook/wav2vec2-base-960h"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def model():
    try:
        model = SpeechModel.from_name(BASE_MODEL)
        model.compute_frames([synthesise_word("a")], [0])
    except cd.DialectError as error:
        pytest.skip(f"needs {BASE_MODEL}: {error}")
    return model


@pytest.fixture(scope="module")
def gtrp(data):
    return cd.load(data / "gtrp-audio" / "wav", sites=data / "gtrp-audio" / "sites.csv")


def get_submatrix(distances, site_ids):
    indices = [distances.sites.index[site] for site in site_ids]
    return distances.matrix[np.ix_(indices, indices)]


def select_sites(recordings, step):
    """Return every `step`th site of `recordings`, which bounds the time in the model."""
    return recordings.take_sites(np.arange(len(recordings.sites)) % step == 0)


def correlate_with_transcriptions(distances, data):
    transcribed = cd.load(data / "gtrp-audio" / "transcription-distances.tsv")
    pairs = np.triu_indices(len(distances.sites), 1)
    expected = get_submatrix(transcribed, distances.sites.ids)
    return np.corrcoef(distances.matrix[pairs], expected[pairs])[0, 1]


def test_distances_equal_reference_matrices(model, gtrp, data):
    sample = select_sites(gtrp, 20)
    clips, _ = load_clips(sample.takes, False, cd.ExecutionConfig())
    extract_frames(
        SpeechModel.from_name(BASE_MODEL, normalise=False),
        clips.values(),
        [6, 9],
        cd.ExecutionConfig(),
    )  # Both layers in one forward pass.
    for layer in (6, 9):
        expected = cd.load(data / "gtrp-audio" / f"expected-base-960h-layer{layer}.tsv")
        result = cd.distances(sample, acoustic=f"dtw:model={BASE_MODEL},layer={layer},refine=none")
        np.testing.assert_allclose(
            result.matrix, get_submatrix(expected, sample.sites.ids), atol=0.001, rtol=0
        )


def test_context_raises_the_correlation_with_transcriptions(model, gtrp, data, tmp_path):
    sample, rows = select_sites(gtrp, 5), ["Site,File,Item,Start,End"]
    clips = load_clips(sample.takes, True, cd.ExecutionConfig())[0]
    for site in sample.sites.ids:  # One recording of the site's words, without pauses.
        words = {
            take.item: read_audio(take)[clip.speech_range.start : clip.speech_range.stop]
            for take, clip in clips.items()
            if take.site == site
        }
        write_audio(tmp_path / f"{site}.wav", np.concatenate(list(words.values())))
        times = pairwise(np.cumsum([0, *map(len, words.values())]) / RATE)
        rows += [f"{site},{site}.wav,{w},{a},{b}" for w, (a, b) in zip(words, times, strict=True)]
    manifest = tmp_path / "manifest.csv"
    manifest.write_text("\n".join(rows))
    in_context, alone = (
        correlate_with_transcriptions(cd.distances(manifest, acoustic=spec), data)
        for spec in ("dtw", "dtw:context=false")
    )
    assert in_context > max(0.77, alone + 0.03)


def test_contrast_finds_a_segment_that_is_replaced_in_real_words(model, gtrp, tmp_path):
    clips, planted_intervals = (
        load_clips(gtrp.words["DRADEN"][::5], True, cd.ExecutionConfig())[0],
        {},
    )
    for index, (take, clip) in enumerate(clips.items()):
        samples = read_audio(take)
        if index % 2:  # Replace 100 ms of the first vowel with a fricative.
            start = clip.speech_range.start + len(clip.speech_range) * 3 // 10 - 800
            noise = np.diff(np.random.default_rng(index).normal(size=1602), 2)
            samples[start : start + 1600] = noise * samples.std() / noise.std()
            planted_intervals[take.site] = start / RATE, start / RATE + 0.1
        write_audio(tmp_path / f"{take.site}_DRADEN.wav", samples)
    (contrast,) = cd.contrast(tmp_path, group=list(planted_intervals)).contrasts
    assert contrast.p_value < 0.01
    for example in contrast.inside_examples:
        start, end = example.stretch
        assert start < np.mean(planted_intervals[example.take.site]) < end < start + 0.3


def test_batching_does_not_change_frames(model, gtrp):
    waveforms = [soundfile.read(take.source, dtype="float32")[0] for take in gtrp.takes[:4]]
    waveforms += [samples[: len(waveforms[0])] for samples in waveforms[1:]] + [waveforms[0][::-1]]
    batch_frames = model.compute_frames(waveforms, [6])[0][0]
    np.testing.assert_allclose(
        model.compute_frames(waveforms[:1], [6])[0][0], batch_frames, atol=1e-4
    )


@pytest.mark.parametrize("refine", ["all", "none"])
def test_stereo_and_resampled_copies_have_near_zero_distance(refine, model, gtrp, tmp_path):
    for item, (first, second, *_) in list(gtrp.words.items())[:3]:
        samples = soundfile.read(first.source)[0]
        write_audio(tmp_path / f"a_{item}.wav", samples)
        write_audio(tmp_path / f"b_{item}.wav", np.stack([samples, samples], axis=1))
        write_audio(tmp_path / f"c_{item}.wav", soxr.resample(samples, RATE, 44_100), 44_100)
        write_audio(tmp_path / f"d_{item}.wav", soundfile.read(second.source)[0])
    matrix = cd.distances(tmp_path, acoustic=f"dtw:model={BASE_MODEL},refine={refine}").matrix
    _, stereo, resampled, other = matrix[0]
    assert stereo == 0
    assert resampled < 0.05 * other
