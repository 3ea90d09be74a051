"""Embedding and DTW on a GPU, against a plain transformers loop and against the CPU kernel.

Usage: gpu.py [DEVICE]. It needs no data and no download: the audio is synthetic, and the models
have the published architectures with random weights, which does not affect their speed.
"""

import os
import sys
import tempfile
from functools import partial
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import soundfile
import torch
import transformers

import cldfdialect as cd
from cldfdialect.audio.clips import load_clips
from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.audio.device import resolve_device
from cldfdialect.audio.frames import ACCELERATOR_SAMPLES_PER_BLOCK, extract_frames
from cldfdialect.audio.speech_model import SpeechModel
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect_acoustic.dtw import Dtw
from cldfdialect_acoustic.dtw.torch_warping import compute_torch_distances
from cldfdialect_acoustic.dtw.warping import Block, PackedTakes, compute_dtw_distances
from harness import print_measurement, print_speedup, time_call

LAYER, SITE_COUNT, WORD_COUNT, TAKE_COUNT = 6, 106, 10, 2_000
WHISPER_SMALL = {
    "d_model": 768,
    "encoder_layers": 12,
    "encoder_attention_heads": 12,
    "encoder_ffn_dim": 3072,
    "decoder_layers": 0,
    "decoder_attention_heads": 12,
}


def write_takes(directory, rng):
    """Write frequency-modulated tones with the durations of the words in the Dutch GTRP."""
    takes = []
    for site, word in np.ndindex(SITE_COUNT, WORD_COUNT):
        sample_count = int(np.clip(rng.normal(0.62, 0.14), 0.25, 1.2) * SAMPLE_RATE)
        frequency = np.interp(np.linspace(0, 3, sample_count), range(4), rng.uniform(200, 3000, 4))
        samples = 0.2 * np.sin(2 * np.pi * frequency.cumsum() / SAMPLE_RATE)
        path = directory / f"{site}_{word}.wav"
        soundfile.write(path, samples + rng.normal(0, 0.01, sample_count), SAMPLE_RATE)
        takes.append(cd.Recording(str(site), str(word), str(path)))
    return takes


def measure_embedding(model_directory, takes, device):
    peer = transformers.Wav2Vec2Model.from_pretrained(model_directory).eval().to(device)
    model = SpeechModel.from_name(str(model_directory), normalise=False)

    def read_waveforms():
        return (soundfile.read(take.source, dtype="float32")[0] for take in takes)

    def run_loop(waveforms):
        with torch.inference_mode():
            for samples in waveforms:
                output = peer(torch.from_numpy(samples)[None].to(device), output_hidden_states=True)
                output.hidden_states[LAYER][0].cpu().numpy()

    def run_batches(waveforms):
        waveforms = sorted(waveforms, key=len)
        for block in split_into_blocks(list(map(len, waveforms)), ACCELERATOR_SAMPLES_PER_BLOCK):
            model.compute_frames(waveforms[block], [LAYER], device)

    def run_extraction():
        with tempfile.TemporaryDirectory() as os.environ["CLDFDIALECT_CACHE"]:
            run = cd.ExecutionConfig(device=device)
            extract_frames(model, load_clips(takes, False, run)[0].values(), [LAYER], run)

    waveforms = list(read_waveforms())
    print_speedup(
        f"Layer {LAYER} of {len(takes):,} recordings in memory, against a transformers loop",
        time_call(partial(run_batches, waveforms)),
        time_call(partial(run_loop, waveforms), 2),
        10,
    )
    seconds = time_call(run_extraction), time_call(lambda: run_loop(read_waveforms()), 1)
    print_measurement(
        "The same from files, which only cldfdialect validates and caches",
        f"{seconds[0]:.3g} s against {seconds[1]:.3g} s: {seconds[1] / seconds[0]:.1f}x",
    )


def measure_dtw(width, cosine, device, rng):
    lengths = np.clip(rng.normal(26, 6, TAKE_COUNT), 10, 60).astype(int)
    frames = [rng.standard_normal((length, width), np.float32) for length in lengths]
    takes, run = PackedTakes.from_frames(frames, cosine), cd.ExecutionConfig()
    plan = list(combinations_with_replacement(split_into_blocks(lengths, 5_000), 2))
    blocks = [Block(takes[a], None if a == b else takes[b], cosine, None) for a, b in plan]
    expected = np.empty((TAKE_COUNT, TAKE_COUNT))

    def run_on_cpu():
        for (a, b), tile in zip(plan, run.map(compute_dtw_distances, blocks, "DTW"), strict=True):
            expected[a, b], expected[b, a] = tile, tile.T

    run_on_device = partial(compute_torch_distances, Block(takes, None, cosine, None), device)
    print_speedup(
        f"DTW of {TAKE_COUNT:,} takes with {width} features, against {run.thread_count} cores",
        time_call(run_on_device, 5),
        time_call(run_on_cpu),
        10,
    )
    np.testing.assert_allclose(run_on_device(), expected, rtol=1e-4)


def measure_agreement(model_directory, takes, refine, device):
    """Print the largest difference between the word distances on `device` and on the CPU."""
    recordings = cd.Recordings.from_takes([t for t in takes if t.item in "01"], cd.Provenance())
    plugin, results = Dtw(str(model_directory), LAYER, refine), []
    for name in ("cpu", device):
        run = cd.ExecutionConfig(device=name)
        speech = cd.SpeechData(recordings, None, recordings.sites, None, None, run, print, None)
        with tempfile.TemporaryDirectory() as os.environ["CLDFDIALECT_CACHE"]:
            results.append(np.array([matrix for _, matrix in plugin.listen(speech).words]))
    print_measurement(
        f"Largest difference from the CPU's distances, {model_directory.name}, refine={refine}",
        f"{np.abs(results[0] - results[1]).max():.1g} (mean distance {results[0].mean():.2g})",
    )


if __name__ == "__main__":
    device = resolve_device(sys.argv[1] if len(sys.argv) > 1 else "auto")
    if device == "cpu":
        print_measurement("Speech on a GPU", "not measured: torch finds no GPU")
        sys.exit()
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        takes = write_takes(directory, rng)
        wav2vec, whisper = directory / "wav2vec2-base", directory / "whisper-small"
        transformers.Wav2Vec2Model(transformers.Wav2Vec2Config()).save_pretrained(wav2vec)
        whisper_config = transformers.WhisperConfig(**WHISPER_SMALL)
        transformers.WhisperModel(whisper_config).save_pretrained(whisper)
        measure_embedding(wav2vec, takes, device)
        measure_dtw(768, False, device, rng)
        measure_dtw(208, True, device, rng)  # The width of `units` for words of this length.
        for model_directory, refine in ((wav2vec, "none"), (wav2vec, "all"), (whisper, "all")):
            measure_agreement(model_directory, takes, refine, device)
