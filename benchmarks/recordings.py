"""DTW against dtw-python, extraction against a plain transformers loop, and memory."""

import itertools
import os
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

import cldfdialect as cd
from cldfdialect.audio.clips import load_clips
from cldfdialect.audio.frames import extract_frames, load_speech_frames
from cldfdialect.audio.speech_model import SpeechModel
from cldfdialect_acoustic.dtw.warping import Block, PackedTakes, compute_dtw_distances
from harness import (
    get_data_directory,
    measure_command,
    print_measurement,
    print_speedup,
    print_with_limit,
    time_call,
)

BASE_MODEL, LAYER = "facebook/wav2vec2-base-960h", 6
GTRP = get_data_directory() / "gtrp-audio"


def measure_extraction(takes):
    """Time frame extraction. Both implementations read the files and use every core.

    Only cldfdialect also writes the cache.
    """
    import torch
    import transformers

    peer_model, expected = transformers.Wav2Vec2Model.from_pretrained(BASE_MODEL).eval(), []

    def run_transformers_loop():
        for take in takes:
            samples = torch.from_numpy(soundfile.read(take.source, dtype="float32")[0])
            with torch.inference_mode():
                states = peer_model(samples[None], output_hidden_states=True).hidden_states
            expected.append(states[LAYER][0].numpy())

    model, actual = SpeechModel.from_name(BASE_MODEL, normalise=False), []
    model.compute_frames([np.ones(1000, np.float32)], [0])

    def extract_and_load():
        clips = load_clips(takes, False, cd.ExecutionConfig())[0].values()
        extract_frames(model, clips, [LAYER], cd.ExecutionConfig())
        actual.extend(load_speech_frames(model, clips, LAYER))

    times = time_call(extract_and_load, 1), time_call(run_transformers_loop, 1)
    np.testing.assert_allclose(np.concatenate(actual), np.concatenate(expected), atol=1e-3)
    print_speedup(
        f"Layer {LAYER} of {len(takes):,} recordings, against a transformers loop", *times, 3
    )
    return actual


def measure_dtw(frames):
    from dtw import dtw

    def run_own_dtw():
        return compute_dtw_distances(
            Block(PackedTakes.from_frames(frames, False), None, False, None)
        )

    def run_peer_dtw(**options):
        pairs = itertools.combinations(frames, 2)
        expected[:] = [dtw(a, b, **options).normalizedDistance for a, b in pairs]

    expected = []
    with threadpool_limits(1):
        times = time_call(run_own_dtw, 10), time_call(run_peer_dtw)
        distance_only_seconds = time_call(lambda: run_peer_dtw(distance_only=True))
    np.testing.assert_allclose(run_own_dtw()[np.triu_indices(len(frames), 1)], expected, rtol=1e-5)
    print_speedup(f"DTW of {len(expected):,} pairs on one thread, against dtw-python", *times, 25)
    print_measurement(
        "The same, with its `distance_only=True`", f"{distance_only_seconds / times[0]:.1f}x"
    )


def measure_commands(audio_directory):
    options = ["--acoustic", f"dtw:model={BASE_MODEL}", "--format", "tsv"]
    gtrp = ["distances", GTRP / "wav", "--sites", GTRP / "sites.csv"]
    first_usage = measure_command(*gtrp, *options, repeats=1)
    print_with_limit(
        "`distances` on 1,060 recordings: memory", first_usage.megabytes / 1000, 2, "GB"
    )
    print_measurement("The same: first run", f"{first_usage.seconds:.0f} s")
    print_measurement(
        "The same: frames cached", f"{measure_command(*gtrp, *options).seconds:.1f} s"
    )
    print_measurement(
        "The same with MFCCs",
        f"{measure_command(*gtrp, '--acoustic', 'dtw:model=mfcc').seconds:.1f} s",
    )

    # Noise gives each copy a different hash, which prevents cache hits.
    rng = np.random.default_rng(0)
    for path, copy in itertools.product(sorted((GTRP / "wav").iterdir()), range(10)):
        samples, rate = soundfile.read(path)
        noisy = samples + rng.normal(0, 1e-3, len(samples))
        soundfile.write(audio_directory / f"{copy}{path.name}", noisy, rate)
    large_usage = measure_command("distances", audio_directory, *options, repeats=1)
    print_with_limit("Ten times the sites: memory", large_usage.megabytes / 1000, 4, "GB")
    print_measurement("The same: first run", f"{large_usage.seconds:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as audio_directory:
        os.environ["CLDFDIALECT_CACHE"] = cache
        recordings = cd.load(GTRP / "wav")
        first_word = next(iter(recordings.words.values()))
        measure_dtw(measure_extraction(recordings.takes)[: len(first_word)])
        measure_commands(Path(audio_directory))
