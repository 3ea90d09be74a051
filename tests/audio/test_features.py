import json
import os
import subprocess
import sys

import numpy as np
import pytest
import soxr

import cldfdialect as cd
from cldfdialect.audio import frames as frames_module
from cldfdialect.audio.clips import load_clips
from cldfdialect.audio.decoding import read_audio
from cldfdialect.audio.frames import extract_frames, load_speech_frames
from cldfdialect.audio.mfcc import compute_mfcc
from cldfdialect.audio.speech_model import SpeechModel
from support.audio import RATE, synthesise_word, write_audio, write_model, write_whisper

STABLE = {"do_stable_layer_norm": True, "feat_extract_norm": "layer", "conv_bias": True}
RUN = cd.ExecutionConfig(jobs=1)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def load_file_clips(*paths, trim=True):
    return list(
        load_clips([cd.Recording("s", "w", str(path)) for path in paths], trim, RUN)[0].values()
    )


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, STABLE], ids=["base", "stable"])
@pytest.mark.parametrize("architecture", ["Wav2Vec2", "Hubert", "WavLM"])
def test_frames_equal_hidden_states_batched_and_unbatched(architecture, settings, tmp_path):
    torch = pytest.importorskip("torch")
    reference = write_model(tmp_path, architecture, **settings)
    model = SpeechModel.from_name(str(tmp_path))
    # The first two are padded into one batch.
    waveforms = [
        synthesise_word("aio")[:5000],
        synthesise_word("uea")[:3900],
        synthesise_word("oiua"),
    ]
    batch_frames = model.compute_frames(waveforms, range(7))
    for samples, layers in zip(waveforms, batch_frames, strict=True):
        prepared = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        with torch.no_grad():
            output = reference(torch.from_numpy(prepared)[None], output_hidden_states=True)
            states = [*output.hidden_states[:-1]]
            states = [reference.encoder.layer_norm(s) if settings else s for s in states]
        expected = torch.cat([*states, output.last_hidden_state]).numpy()
        np.testing.assert_allclose(layers, expected, atol=2e-4)
        np.testing.assert_allclose(model.compute_frames([samples], [4])[0][0], layers[4], atol=1e-4)


@pytest.mark.slow
def test_whisper_frames_equal_those_of_an_encoder_with_truncated_positions(tmp_path):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    encoder, model = write_whisper(tmp_path).encoder, SpeechModel.from_name(str(tmp_path))
    positions = encoder.embed_positions.weight
    waveforms = [synthesise_word("aio")[:5200], synthesise_word("uea")[:3900]]
    for samples, layers in zip(waveforms, model.compute_frames(waveforms, range(6)), strict=True):
        features = transformers.WhisperFeatureExtractor()(
            samples, sampling_rate=RATE, padding="longest", return_tensors="pt"
        ).input_features
        encoder.config.max_source_positions = frame_count = features.shape[-1] // 2
        encoder.embed_positions = torch.nn.Embedding.from_pretrained(positions[:frame_count])
        with torch.no_grad():
            expected = torch.cat(encoder(features, output_hidden_states=True).hidden_states[:6])
        np.testing.assert_allclose(layers, expected, atol=1e-3)
    long_samples = np.tile(waveforms[0], 5)[: 3 * RATE // 2]
    (whole,), (first_half,) = model.compute_frames([long_samples, long_samples[:12_000]], [3])
    assert len(whole) == 2 * len(first_half)
    np.testing.assert_allclose(whole[: len(first_half)], first_half, atol=1e-3)


@pytest.mark.slow
def test_preprocessing_follows_feature_extractor_config(tmp_path):
    transformers = pytest.importorskip("transformers")
    write_model(tmp_path, **STABLE)
    raw = SpeechModel.from_name(str(tmp_path), normalise=False).compute_frames(
        [synthesise_word("ai")], [2]
    )
    assert not np.allclose(
        SpeechModel.from_name(str(tmp_path)).compute_frames([synthesise_word("ai")], [2]), raw
    )
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(tmp_path)
    np.testing.assert_array_equal(
        SpeechModel.from_name(str(tmp_path)).compute_frames([synthesise_word("ai")], [2]), raw
    )


@pytest.mark.slow
def test_model_loading_prints_nothing_but_keeps_download_progress_bars(
    tmp_path, capfd, monkeypatch
):
    transformers = pytest.importorskip("transformers")
    from huggingface_hub.utils import are_progress_bars_disabled

    transformers.Wav2Vec2ForCTC(write_model(tmp_path).config).save_pretrained(tmp_path)
    load, disabled = transformers.AutoModel.from_pretrained, [are_progress_bars_disabled()]

    def record_and_load(*arguments, **options):
        disabled.append(are_progress_bars_disabled())
        return load(*arguments, **options)

    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", record_and_load)
    capfd.readouterr()
    SpeechModel.from_name(str(tmp_path)).compute_frames([synthesise_word("ai")], [2])
    assert capfd.readouterr() == ("", "")
    assert disabled[0] == disabled[1]
    assert transformers.utils.logging.set_tqdm_hook(None) is None


@pytest.mark.slow
def test_bin_weights_do_not_trigger_safetensors_conversion(tmp_path, monkeypatch):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    snapshot = tmp_path / "models--some--model" / "snapshots" / ("a" * 40)
    torch.save(write_model(snapshot).state_dict(), snapshot / "pytorch_model.bin")
    (snapshot / "model.safetensors").unlink()

    def get_cached_files(filenames, **_):
        return [str(snapshot / name) for name in filenames if (snapshot / name).exists()] or None

    conversions = []
    monkeypatch.setattr(transformers.utils.hub, "cached_files", get_cached_files)
    monkeypatch.setattr(transformers.modeling_utils, "has_file", lambda *_, **__: False)
    monkeypatch.setattr(transformers.modeling_utils, "is_offline_mode", lambda: False)
    monkeypatch.setattr(
        transformers.modeling_utils, "auto_conversion", lambda name, **_: conversions.append(name)
    )
    SpeechModel("some/model", snapshot.name, 6).compute_frames([synthesise_word("ai")], [2])
    assert not conversions


@pytest.mark.slow
def test_import_and_inference_leave_the_environment_unchanged(tmp_path):
    pytest.importorskip("transformers")
    write_model(tmp_path)
    program = (
        "import os, sys, numpy, torch, transformers\n"
        "transformers.Wav2Vec2Model, transformers.AutoModel  # Their imports may set variables.\n"
        "expected = dict(os.environ)\n"
        "from cldfdialect.audio.transformer import get_transformer\n"
        "assert dict(os.environ) == expected\n"
        "get_transformer(sys.argv[1], '').compute_frames([numpy.ones(1000)], [0], False)\n"
        "assert dict(os.environ) == expected\n"
    )
    variables = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "DISABLE_SAFETENSORS_CONVERSION")
    environment = {name: value for name, value in os.environ.items() if name not in variables}
    subprocess.run([sys.executable, "-c", program, tmp_path], env=environment, check=True)


@pytest.mark.slow
def test_unsupported_models_raise_dialect_error(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(cd.DialectError, match="no valid config"):
        SpeechModel.from_name(str(tmp_path))
    write_model(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "num_hidden_layers": 7}))
    with pytest.raises(cd.DialectError, match=r"lacks the weights encoder\.layers\.6"):
        SpeechModel.from_name(str(tmp_path)).compute_frames([synthesise_word("ai")], [2])
    (tmp_path / "config.json").write_text(json.dumps({**config, "model_type": "bert"}))
    with pytest.raises(cd.DialectError, match='"bert" model'):
        SpeechModel.from_name(str(tmp_path))
    with pytest.raises(cd.DialectError, match="is not a directory"):
        SpeechModel.from_name(str(tmp_path / "absent"))


@pytest.mark.slow
def test_mfccs_equal_those_of_an_independent_spectrogram():
    audio = pytest.importorskip("transformers.audio_utils")
    from scipy.fft import dct
    from scipy.signal import lfilter, savgol_filter

    samples = synthesise_word("aiu").astype(float)
    samples[:2] = 0
    filters = audio.mel_filter_bank(257, 26, 60, 7200, RATE, mel_scale="htk")
    energy = audio.spectrogram(
        lfilter([1, -0.97], 1, samples), np.hamming(400), 400, 160, 512, 2.0, False, dtype=float
    )
    energy = energy.T @ filters
    cepstra = dct(np.log((energy / energy.max()).clip(1e-7)))[:, :13] / 2
    slopes = savgol_filter(cepstra, 5, 1, deriv=1, axis=0, mode="nearest")
    np.testing.assert_allclose(
        compute_mfcc(samples)[:, :26], np.hstack([cepstra, slopes]), atol=1e-3
    )
    np.testing.assert_allclose(compute_mfcc(samples / 50), compute_mfcc(samples), atol=1e-3)


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [("a.wav", 44_100, 2, "PCM_24"), ("a.flac", 48_000, 1, "PCM_16"), ("a.aiff", RATE, 3, "FLOAT")],
)
def test_any_rate_depth_and_channel_count_gives_the_same_samples(
    name, rate, channels, subtype, tmp_path
):
    samples = synthesise_word("aio")
    copy = np.tile(soxr.resample(samples, RATE, rate)[:, None], channels)
    path = write_audio(tmp_path / name, copy, rate, subtype=subtype)
    np.testing.assert_allclose(read_audio(cd.Recording("s", "w", str(path))), samples, atol=2e-3)


def test_silence_around_a_word_is_trimmed(tmp_path):
    samples = synthesise_word("aio")
    (clip,) = load_file_clips(write_audio(tmp_path / "a.wav", np.pad(samples, (RATE, 2 * RATE))))
    assert clip.speech_range.start == pytest.approx(RATE, abs=400)
    assert len(clip.speech_range) == pytest.approx(len(samples), abs=800)
    assert len(clip.input_range) == len(clip.speech_range) + RATE // 2
    frame_numbers = np.arange(len(clip.input_range) // 160)
    assert clip.select_speech_frames(frame_numbers)[0] == 25


@pytest.mark.slow
def test_cache_key_depends_on_content_model_and_settings(tmp_path):
    pytest.importorskip("transformers")
    write_model(tmp_path / "model")
    model = SpeechModel.from_name(str(tmp_path / "model"))
    first = write_audio(tmp_path / "a.wav", synthesise_word("aio"))
    assert extract_frames(model, load_file_clips(first), [2], RUN) == 1
    assert extract_frames(model, load_file_clips(first.rename(tmp_path / "b.wav")), [2], RUN) == 0
    clips = load_file_clips(write_audio(tmp_path / "b.wav", synthesise_word("aio", seed=1)))
    assert extract_frames(model, clips, [2], RUN) == 1
    assert extract_frames(model, clips, [3], RUN) == 1
    assert extract_frames(SpeechModel.from_name(model.name, normalise=False), clips, [2], RUN) == 1
    write_model(tmp_path / "model", seed=1)
    assert extract_frames(SpeechModel.from_name(model.name), clips, [2], RUN) == 1


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(frames_module, "SAMPLES_PER_BLOCK", 1)
    clips = load_file_clips(
        *(write_audio(tmp_path / f"{n}.wav", synthesise_word("aio", n)) for n in range(5))
    )
    model, compute_frames, calls = SpeechModel.from_name("mfcc"), SpeechModel.compute_frames, []

    def interrupt_fourth_call(self, waveforms, layers, device):
        calls.append(len(waveforms))
        if len(calls) == 4:
            raise KeyboardInterrupt
        return compute_frames(self, waveforms, layers)

    monkeypatch.setattr(SpeechModel, "compute_frames", interrupt_fourth_call)
    with pytest.raises(KeyboardInterrupt):
        extract_frames(model, clips, [0], RUN)
    assert extract_frames(model, clips, [0], RUN) == 2


@pytest.mark.parametrize("damage", ["truncated", "empty", "pickle"])
def test_corrupt_cache_entry_is_recomputed(damage, tmp_path, cache):
    model, clips = (
        SpeechModel.from_name("mfcc"),
        load_file_clips(write_audio(tmp_path / "a.wav", synthesise_word("aio"))),
    )
    extract_frames(model, clips, [0], RUN)
    expected = load_speech_frames(model, clips, 0)
    (entry,) = (path for path in cache.rglob("*") if path.is_file())
    if damage == "pickle":
        np.save(entry, np.array([{}], object))
    else:
        entry.write_bytes(entry.read_bytes()[: 500 if damage == "truncated" else 0])
    assert extract_frames(model, clips, [0], RUN) == 1
    np.testing.assert_array_equal(load_speech_frames(model, clips, 0), expected)


def test_unwritable_cache_raises_dialect_error(tmp_path, cache):
    cache.write_text("not a directory")
    with pytest.raises(cd.DialectError, match="CLDFDIALECT_CACHE"):
        extract_frames(
            SpeechModel.from_name("mfcc"),
            load_file_clips(write_audio(tmp_path / "a.wav", synthesise_word("a"))),
            [0],
            RUN,
        )
