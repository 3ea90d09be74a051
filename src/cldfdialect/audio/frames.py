"""Extraction and caching of the frames of clips."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from cldfdialect.audio.clips import Clip
from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.audio.device import resolve_execution
from cldfdialect.audio.speech_model import MFCC, SpeechModel
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats
from cldfdialect.parallel.execution import ExecutionConfig, split_into_blocks

SAMPLES_PER_BLOCK = 20 * SAMPLE_RATE
#: A block of this size needs about 2 GB of an accelerator's memory.
ACCELERATOR_SAMPLES_PER_BLOCK = 90 * SAMPLE_RATE


def extract_frames(
    model: SpeechModel, clips: Iterable[Clip], layers: Sequence[int], run: ExecutionConfig
) -> int:
    """Cache the speech frames of `clips` at `layers`, and return the number of uncached clips.

    All layers come from one forward pass. Each block is cached on arrival, so an interrupted run
    resumes. Blocks contain their audio and return their frames, so a cluster needs no shared
    disk.
    """
    caches = [model.get_cache(layer) for layer in layers]
    clips_by_key = {clip.key: clip for clip in clips}
    clips_by_input = defaultdict(list)  # The words of one window share their input.
    for key, clip in clips_by_key.items():
        if any(cache.get(key) is None for cache in caches):
            clips_by_input[clip.input_hash].append(clip)
    inputs = sorted(
        clips_by_input.values(), key=lambda group: (len(group[0].input_range), group[0].input_hash)
    )
    block_size = SAMPLES_PER_BLOCK
    if inputs and model.name != MFCC:
        run = resolve_execution(run)
        block_size = ACCELERATOR_SAMPLES_PER_BLOCK if run.device in ("cuda", "mps") else block_size
    blocks = [
        inputs[block_slice]
        for block_slice in split_into_blocks([len(g[0].input_range) for g in inputs], block_size)
    ]
    waveforms = ([group[0].read_samples() for group in block] for block in blocks)
    compute_frames = partial(model.compute_frames, layers=layers, device=run.device)
    results = run.map_iterable(compute_frames, waveforms, len(blocks), "Embedding")
    for block, result in zip(blocks, results, strict=True):
        for group, frames_by_layer in zip(block, result, strict=True):
            for cache, frames in zip(caches, frames_by_layer, strict=True):
                for clip in group:
                    cache.put(clip.key, clip.select_speech_frames(frames))
    return sum(map(len, inputs))


def load_speech_frames(model: SpeechModel, clips: Iterable[Clip], layer: int) -> list[Floats]:
    """Return the speech frames of each of `clips` at `layer`. Call `extract_frames` first."""
    cache, speech_frames = model.get_cache(layer), []
    for clip in clips:
        if (frames := cache.get(clip.key)) is None:
            raise DialectError(f"{cache.directory} was cleared during the run. Run again.")
        speech_frames.append(frames)
    return speech_frames
