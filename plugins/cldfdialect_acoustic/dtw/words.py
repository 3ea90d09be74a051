"""Pairwise comparison of the takes of each word, from audio to distances."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.util import find_spec
from itertools import combinations_with_replacement, islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cldfdialect import DialectError, ExecutionConfig, Floats, SpeechData, WordDistances
from cldfdialect.audio.clips import Clip, load_clips
from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.audio.device import call_on_device, resolve_execution
from cldfdialect.audio.frames import extract_frames, load_speech_frames
from cldfdialect.audio.speech_model import MFCC, SpeechModel
from cldfdialect.parallel.blas import limit_blas_threads
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect_acoustic.dtw.refinements import centre_frames, compute_mean_and_std
from cldfdialect_acoustic.dtw.units import Units
from cldfdialect_acoustic.dtw.warping import Block, PackedTakes, compute_dtw_distances

if TYPE_CHECKING:
    from cldfdialect_acoustic.dtw import Dtw

#: Speech samples on each axis of a block: enough work to amortise the transfer to a worker.
SAMPLES_PER_BLOCK = 100 * SAMPLE_RATE
#: The same on an accelerator, which divides a block into tiles itself.
ACCELERATOR_SAMPLES_PER_BLOCK = 2_000 * SAMPLE_RATE
#: The sum over words of the squared seconds of speech that one thread warps in about the time
#: that it takes to import torch and start an accelerator.
MIN_ACCELERATOR_WORK = 4e5


@dataclass(frozen=True, eq=False)
class Words:
    """The clips of the words that several sites share, and the model that embeds them."""

    speech: SpeechData
    options: "Dtw"
    model: SpeechModel
    clips: list[list[Clip]]
    """The usable takes of each word."""

    @classmethod
    def from_speech(cls, speech: SpeechData, options: "Dtw") -> Self:
        recordings = speech.recordings
        if recordings is None:
            raise DialectError(
                "dtw compares recordings. For embeddings, use `acoustic='classifier'`."
            )
        shared_words = [t for t in recordings.words.values() if len({take.site for take in t}) > 1]
        if not shared_words:
            raise DialectError(
                "dtw needs the same words from several sites, and no item is recorded at two. Name "
                "the files SITE_ITEM.wav or SITE/ITEM.wav, mark the words in TextGrids, or use "
                "`acoustic='classifier'` for running speech."
            )
        model = SpeechModel.from_name(options.model, normalise=bool(options.refinements))
        if options.layer != "auto":
            model.check_layer(options.layer)
        takes = [take for word in shared_words for take in word]
        if unshared_takes := sorted(set(recordings.takes).difference(takes)):
            speech.note(
                "Left out the recordings whose item no other site has: "
                f"{len(unshared_takes):,}, such as {unshared_takes[0]}."
            )
        clips_by_take, warnings = load_clips(
            takes, "trim" in options.refinements, speech.run, options.context and model.name != MFCC
        )
        for warning in warnings:
            speech.note(warning)
        clips = (
            [clips_by_take[take] for take in word if take in clips_by_take] for word in shared_words
        )
        return cls(speech, options, model, list(filter(None, clips)))

    def get_settings(self, layer: int) -> dict[str, Any]:
        frames = "cosine" if self.options.uses_cosine else "euclidean"
        return {"revision": self.model.revision, "layer": layer, "frames": frames}

    def extract_layers(self, layers: Sequence[int]) -> None:
        extract_frames(
            self.model, (clip for word in self.clips for clip in word), layers, self.speech.run
        )

    def compare_takes(self, layer: int) -> Iterator[WordDistances]:
        """Yield the distances between the takes of each word at the extracted `layer`."""
        run = self._choose_execution()
        on_cpu = run.device == "cpu"
        block_size = SAMPLES_PER_BLOCK if on_cpu else ACCELERATOR_SAMPLES_PER_BLOCK
        plans = [_plan_blocks(word, block_size) for word in self.clips]
        blocks = (
            block
            for word, plan in zip(self.clips, plans, strict=True)
            for block in self._generate_blocks(word, plan, layer)
        )
        warp_block = compute_dtw_distances if on_cpu else partial(_warp_on_device, run.device)
        results = run.map_iterable(warp_block, blocks, sum(map(len, plans)), f"Warping ({layer=})")
        missing_paths = []
        for word, plan in zip(self.clips, plans, strict=True):
            distances = np.empty((len(word), len(word)))
            for (rows, columns), block_distances in zip(
                plan, islice(results, len(plan)), strict=True
            ):
                distances[rows, columns] = block_distances
                distances[columns, rows] = block_distances.T
            takes = [clip.recording for clip in word]
            if len(missing_pairs := np.argwhere(np.isnan(distances))):
                row, column = missing_pairs[0]
                missing_paths.append((len(missing_pairs) // 2, takes[row], takes[column]))
            yield takes, distances
        if missing_paths:
            pair_counts, first_takes, second_takes = zip(*missing_paths, strict=True)
            self.speech.note(
                f"band={self.options.band} is too narrow for a path between takes that differ in "
                f"length by more frames, such as {first_takes[0]} and {second_takes[0]}. "
                f"Such pairs count as missing: {sum(pair_counts):,}. Widen the band."
            )

    def load_refined_frames(self, word: list[Clip], layer: int) -> list[Floats]:
        """Return the frames that are compared for each take of `word`, at the extracted `layer`."""
        frames = load_speech_frames(self.model, word, layer)
        if self.model.name == MFCC:
            statistics = (self._speaker_statistics[_get_speaker_key(clip)] for clip in word)
            frames = [(f - mean) / std for f, (mean, std) in zip(frames, statistics, strict=True)]
        elif self.model.architecture == "whisper" and self.options.refinements:
            # A few features of Whisper's layers are so large that they would decide the distance.
            mean, std = compute_mean_and_std(frames)
            frames = [(take_frames - mean) / std for take_frames in frames]
        if "centre" in self.options.refinements and self.model.name != MFCC:
            frames = list(map(centre_frames, frames))
        if "units" in self.options.refinements:
            with limit_blas_threads():  # The other cores are running DTW on earlier words.
                units = Units.fit(frames, self.speech.run.random())
                frames = list(map(units.encode_frames, frames))
        return frames

    def _choose_execution(self) -> ExecutionConfig:
        """Return the execution settings of DTW, which `auto` moves to a GPU only if it is large."""
        run = self.speech.run
        work = sum(
            (sum(len(clip.speech_range) for clip in word) / SAMPLE_RATE) ** 2 for word in self.clips
        )
        is_large = work > MIN_ACCELERATOR_WORK * run.thread_count
        if run.device == "auto" and (run.scheduler or not is_large or not find_spec("torch")):
            return replace(run, device="cpu")
        return resolve_execution(run)

    def _generate_blocks(
        self, word: list[Clip], plan: list[tuple[slice, slice]], layer: int
    ) -> Iterator[Block]:
        cosine, band = self.options.uses_cosine, self.options.band
        takes = PackedTakes.from_frames(self.load_refined_frames(word, layer), cosine)
        for rows, columns in plan:
            yield Block(takes[rows], None if rows == columns else takes[columns], cosine, band)

    @cached_property
    def _speaker_statistics(self) -> dict[tuple[str, str], tuple[Floats, Floats]]:
        """The mean and standard deviation of each speaker's MFCCs, for normalisation."""
        clips_by_speaker: defaultdict[tuple[str, str], dict[str, Clip]] = defaultdict(dict)
        for word in self.clips:
            for clip in word:
                clips_by_speaker[_get_speaker_key(clip)][clip.key] = clip
        return {
            speaker: compute_mean_and_std(load_speech_frames(self.model, clips.values(), 0))
            for speaker, clips in clips_by_speaker.items()
        }


def _get_speaker_key(clip: Clip) -> tuple[str, str]:
    return clip.recording.site, clip.recording.speaker


def _warp_on_device(device: str, block: Block) -> Floats:
    from cldfdialect_acoustic.dtw.torch_warping import compute_torch_distances

    return call_on_device(device, partial(compute_torch_distances, block))


def _plan_blocks(word: list[Clip], block_size: int) -> list[tuple[slice, slice]]:
    """Return the row and column slices of the blocks that cover all pairs of takes of `word`."""
    slices = split_into_blocks([len(clip.speech_range) for clip in word], block_size)
    return list(combinations_with_replacement(slices, 2))
