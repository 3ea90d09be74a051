"""Aggregation of a speaker's chunks into one embedding and one set of acoustic measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Protocol

import numpy as np

from cldfdialect import DialectError, ExecutionConfig, import_extra
from cldfdialect.audio.array_cache import ArrayCache
from cldfdialect.audio.decoding import SAMPLE_RATE, read_audio
from cldfdialect.audio.speech_model import SpeechModel
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect_acoustic.classifier.excerpts import Excerpt
from cldfdialect_acoustic.classifier.measures import compute_voice_measures, import_parselmouth

TARGET_LOUDNESS = -23.0  # LUFS
SECONDS_PER_BLOCK = 20
#: Increment this with any change that alters the values for the same excerpt.
CACHE_VERSION = "classifier 1"

Analysis = Callable[[list[np.ndarray]], list[np.ndarray]]


class Encoder(Protocol):
    @property
    def cache(self) -> ArrayCache: ...

    def __call__(self, waveforms: list[np.ndarray]) -> list[np.ndarray]: ...


@dataclass(frozen=True)
class PooledLayer:
    """The mean and the standard deviation of a layer's frames, as the paper's model pools them."""

    model: SpeechModel
    layer: int
    device: str = "auto"

    @property
    def cache(self) -> ArrayCache:
        return self.model.get_cache(CACHE_VERSION, self.layer)

    def __call__(self, waveforms: list[np.ndarray]) -> list[np.ndarray]:
        return [
            np.concatenate([frames.mean(axis=0), frames.std(axis=0)])
            for (frames,) in self.model.compute_frames(waveforms, [self.layer], self.device)
        ]


def compute_mean_embeddings(
    encoder: Encoder, speakers: Sequence[Sequence[Excerpt]], run: ExecutionConfig
) -> np.ndarray:
    _analyse_excerpts(encoder, encoder.cache, speakers, run, "Embedding")
    return np.array(
        [_load_cached_rows(encoder.cache, excerpts).mean(axis=0) for excerpts in speakers],
        np.float32,
    )


def compute_mean_measures(
    speakers: Sequence[Sequence[Excerpt]], run: ExecutionConfig
) -> np.ndarray:
    """Return each speaker's mean of each measure, over the chunks for which it is defined."""
    cache = ArrayCache.from_settings(CACHE_VERSION, "praat", import_parselmouth().PRAAT_VERSION)
    _analyse_excerpts(_measure_waveforms, cache, speakers, run, "Measuring")
    means = []
    for excerpts in speakers:
        values = np.column_stack(
            [[chunk.speaking_rate for chunk in excerpts], _load_cached_rows(cache, excerpts)]
        )
        means.append(np.ma.masked_invalid(values).mean(axis=0).filled(np.nan))
    return np.array(means)


def normalise_loudness(waveform: np.ndarray) -> np.ndarray:
    meter = import_extra("pyloudnorm", "acoustic").Meter(SAMPLE_RATE)
    # The meter gates very quiet signals, and needs at least one whole block.
    waveform = (waveform - waveform.mean()) / waveform.std()
    repeated = np.tile(waveform, ceil(meter.block_size * SAMPLE_RATE / len(waveform)))
    return waveform * np.float32(
        10 ** ((TARGET_LOUDNESS - meter.integrated_loudness(repeated)) / 20)
    )


def _analyse_excerpts(
    analysis: Analysis,
    cache: ArrayCache,
    speakers: Sequence[Sequence[Excerpt]],
    run: ExecutionConfig,
    label: str,
) -> None:
    """Cache `analysis` of each uncached excerpt, block by block, so an interrupted run resumes."""
    excerpts_by_key = {excerpt.key: excerpt for excerpts in speakers for excerpt in excerpts}
    uncached = [excerpt for key, excerpt in excerpts_by_key.items() if cache.get(key) is None]
    uncached.sort(key=lambda excerpt: (excerpt.seconds, excerpt.key))
    blocks = [
        uncached[block_slice]
        for block_slice in split_into_blocks([e.seconds for e in uncached], SECONDS_PER_BLOCK)
    ]
    waveforms = ([read_audio(excerpt.span) for excerpt in block] for block in blocks)
    results = run.map_iterable(
        partial(_normalise_and_analyse, analysis), waveforms, len(blocks), label
    )
    for block, result in zip(blocks, results, strict=True):
        for excerpt, values in zip(block, result, strict=True):
            cache.put(excerpt.key, values)


def _normalise_and_analyse(analysis: Analysis, waveforms: list[np.ndarray]) -> list[np.ndarray]:
    return analysis([normalise_loudness(waveform) for waveform in waveforms])


def _measure_waveforms(waveforms: list[np.ndarray]) -> list[np.ndarray]:
    return [compute_voice_measures(waveform, SAMPLE_RATE) for waveform in waveforms]


def _load_cached_rows(cache: ArrayCache, excerpts: Sequence[Excerpt]) -> np.ndarray:
    rows = [cache.get(excerpt.key) for excerpt in excerpts]
    if any(row is None for row in rows):
        raise DialectError(f"Part of {cache.directory} was removed during the run. Run again.")
    return np.array(rows)
