"""Inference with a speech Transformer. This module imports torch, so import it late."""

import math
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.utils import parametrize

from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.audio.encoders import Wav2Vec2Encoder, WhisperEncoder
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.model.arrays import Floats

#: oneDNN's default is 1,024 compiled shapes. Each recording adds its own, which fills up to 1 GB.
ONEDNN_CACHE_CAPACITY = 32

_LOAD_LOCK = threading.Lock()
_ENVIRONMENT_LOCK = threading.Lock()


class Transformer:
    """A pretrained speech model on `device`."""

    def __init__(self, name: str, revision: str, device: str) -> None:
        limit_onednn_cache()
        model, feature_extractor = _load_model(name, revision)
        is_whisper = model.config.model_type == "whisper"
        model = model.encoder if is_whisper else model
        for module in model.modules():
            if parametrize.is_parametrized(module, "weight"):
                parametrize.remove_parametrizations(module, "weight")
            on_onednn = device == "cpu" and torch.backends.mkldnn.is_available()
            if on_onednn and type(module) is torch.nn.Linear:
                module.__class__ = _OneDnnLinear
        model.to(device).requires_grad_(False)
        self.device = device
        self.encoder = (WhisperEncoder if is_whisper else Wav2Vec2Encoder)(model, feature_extractor)

    def compute_frames(
        self, waveforms: Sequence[Floats], layers: Sequence[int], normalise: bool
    ) -> list[list[Floats]]:
        """Return the frames of each of `waveforms` at each of `layers`.

        A waveform that exceeds the model's input length is embedded in equal parts.
        """
        parts = [
            np.array_split(samples, math.ceil(len(samples) / self.encoder.max_sample_count))
            if len(samples) > self.encoder.max_sample_count
            else [samples]
            for samples in waveforms
        ]
        inputs = [part for waveform_parts in parts for part in waveform_parts]
        frames: dict[int, list[Floats]] = {}
        with limit_torch_threads(), _disable_tf32(self.device), torch.inference_mode():
            for batch in self._group_by_length(inputs):
                batch_frames = self._encode_batch([inputs[i] for i in batch], layers, normalise)
                frames.update(zip(batch, batch_frames, strict=True))
        outputs = (frames[index] for index in range(len(inputs)))
        return [
            [
                layer_parts[0] if len(layer_parts) == 1 else np.concatenate(layer_parts)
                for layer_parts in zip(*islice(outputs, len(waveform_parts)), strict=True)
            ]
            for waveform_parts in parts
        ]

    def _encode_batch(
        self, waveforms: Sequence[Floats], layers: Sequence[int], normalise: bool
    ) -> list[list[Floats]]:
        states = islice(self.encoder.iter_hidden_states(waveforms, normalise), max(layers) + 1)
        frames_by_layer = {
            layer: self.encoder.normalise_layer(hidden).contiguous().cpu().numpy()
            for layer, hidden in enumerate(states)
            if layer in layers
        }
        frame_counts = [self.encoder.count_frames(len(samples)) for samples in waveforms]
        return [
            [frames_by_layer[layer][row, :frame_count] for layer in layers]
            for row, frame_count in enumerate(frame_counts)
        ]

    def _group_by_length(self, waveforms: Sequence[Floats]) -> list[list[int]]:
        """Return the indices of `waveforms` in batches of similar length."""
        batches: list[list[int]] = []
        max_frame_count = 0.0
        for index in sorted(range(len(waveforms)), key=lambda index: len(waveforms[index])):
            if (frame_count := self.encoder.count_frames(len(waveforms[index]))) > max_frame_count:
                batches.append([])
                max_frame_count = self.encoder.max_length_ratio * frame_count
            batches[-1].append(index)
        return batches


@contextmanager
def _disable_tf32(device: str) -> Iterator[None]:
    """Make cuDNN convolve in single precision. By default it rounds its inputs to 10 bits."""
    if device != "cuda":
        yield
        return
    settings: Any = torch.backends.cudnn.conv
    previous_precision, settings.fp32_precision = settings.fp32_precision, "ieee"
    try:
        yield
    finally:
        settings.fp32_precision = previous_precision


class _OneDnnLinear(torch.nn.Linear):
    """A linear layer computed by oneDNN, which unlike torch's default is also fast on AMD CPUs."""

    def forward(self, inputs: Any) -> Any:
        return super().forward(inputs.to_mkldnn()).to_dense()


def get_transformer(name: str, revision: str, device: str = "cpu") -> Transformer:
    """Return the model `name` at `revision`. All threads of the process share one instance."""
    with _LOAD_LOCK:
        return _get_cached_transformer(name, revision, device)


_get_cached_transformer = lru_cache(maxsize=1)(Transformer)


def _load_model(name: str, revision: str) -> tuple[Any, Any]:
    revision_options = {} if Path(name).is_dir() else {"revision": revision}
    # For .bin weights, transformers would download a safetensors copy in a thread that delays exit.
    with _set_default_variable("DISABLE_SAFETENSORS_CONVERSION", "1"), _suppress_loading_output():
        try:
            model, loading_info = transformers.AutoModel.from_pretrained(
                name,
                dtype=torch.float32,
                trust_remote_code=False,
                weights_only=True,
                output_loading_info=True,
                **revision_options,
            )
        except Exception as error:
            reason = str(error).strip().partition("\n")[0]
            raise DialectError(f"Cannot load the model {name}: {reason}") from error
        extractor_class: Any = transformers.Wav2Vec2FeatureExtractor
        defaults = {}
        if model.config.model_type == "whisper":
            extractor_class = transformers.WhisperFeatureExtractor
            defaults = {"feature_size": model.config.num_mel_bins}
        try:
            feature_extractor = extractor_class.from_pretrained(name, **revision_options)
        except OSError:  # A model saved without its feature extractor gets the default.
            feature_extractor = extractor_class(**defaults)
    # transformers initialises missing weights randomly. The mask embedding is for training only.
    if missing_weights := sorted(set(loading_info["missing_keys"]) - {"masked_spec_embed"}):
        raise DialectError(f"The model {name} lacks the weights {format_list(missing_weights, 3)}.")
    if feature_extractor.sampling_rate != SAMPLE_RATE:
        raise DialectError(
            f"The model {name} requires {feature_extractor.sampling_rate} Hz, not {SAMPLE_RATE} Hz."
        )
    return model.eval(), feature_extractor


@cache
def limit_onednn_cache() -> None:
    """Limit oneDNN's primitive cache to `ONEDNN_CACHE_CAPACITY`, unless oneDNN has already run.

    torch has no setter for the capacity. oneDNN reads it from the environment when it creates its
    first primitive, so the variable is set for one trivial operation.
    """
    if torch.backends.mkldnn.is_available():
        with _set_default_variable("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(ONEDNN_CACHE_CAPACITY)):
            torch.ones(1, dtype=torch.float32, device="cpu").to_mkldnn().relu()


@contextmanager
def _set_default_variable(name: str, value: str) -> Iterator[None]:
    """Set the environment variable `name` to `value` within the context, unless it is set."""
    with _ENVIRONMENT_LOCK:
        was_set = name in os.environ
        os.environ.setdefault(name, value)
        try:
            yield
        finally:
            if not was_set:
                del os.environ[name]


@contextmanager
def limit_torch_threads() -> Iterator[None]:
    """Limit torch to one thread.

    Blocks run concurrently instead, which is faster and makes the result independent of `jobs`.
    """
    previous_thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(previous_thread_count)


@contextmanager
def _suppress_loading_output() -> Iterator[None]:
    """Suppress the progress bar for loading weights, and the warning about unused output layers.

    `disable_progress_bar` would also hide the hub's download progress bars.
    """
    logging = transformers.utils.logging
    previous_verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    previous_hook = logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"disable": True})
    )
    try:
        yield
    finally:
        logging.set_verbosity(previous_verbosity)
        logging.set_tqdm_hook(previous_hook)
