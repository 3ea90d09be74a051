"""Forward passes over padded batches. This module imports torch, so import it late.

The frames of a waveform equal its `hidden_states` in transformers when it is passed alone: every
operation that mixes time steps is masked. The passes are generators, so they stop at the last
layer that the caller consumes.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from cldfdialect.audio.decoding import SAMPLE_RATE
from cldfdialect.model.arrays import Floats
from cldfdialect.parallel.execution import split_into_blocks

#: The convolutions produce 6.5 MB per second of audio, so a CPU is fastest on a few seconds.
CPU_CONVOLUTION_SAMPLES = 2 * SAMPLE_RATE
#: A batch is padded to its longest waveform, which has at most this many times the fewest frames.
MAX_LENGTH_RATIO = 1.5


class Wav2Vec2Encoder:
    """A wav2vec 2.0, XLS-R, HuBERT or WavLM model."""

    max_sample_count = np.inf

    def __init__(self, model: Any, feature_extractor: Any) -> None:
        self.model, self.feature_extractor = model, feature_extractor
        self.convolution_weights = [
            layer.conv.weight.detach()[:, :, None].contiguous(memory_format=torch.channels_last)
            for layer in model.feature_extractor.conv_layers
        ]

    @property
    def max_length_ratio(self) -> float:
        """1 for WavLM, whose attention takes a padding mask only through a deprecated path."""
        return 1 if self.model.config.model_type == "wavlm" else MAX_LENGTH_RATIO

    def count_frames(self, sample_count: int) -> int:
        config = self.model.config
        for kernel_size, stride in zip(config.conv_kernel, config.conv_stride, strict=True):
            sample_count = (sample_count - kernel_size) // stride + 1
        return sample_count

    def normalise_layer(self, hidden: Any) -> Any:
        """With stable layer norm, apply the encoder's final norm, as the paper does."""
        is_stable = self.model.config.do_stable_layer_norm
        return self.model.encoder.layer_norm(hidden) if is_stable else hidden

    def iter_hidden_states(self, waveforms: Sequence[Floats], normalise: bool) -> Iterator[Any]:
        model, encoder = self.model, self.model.encoder
        frame_counts = [self.count_frames(len(samples)) for samples in waveforms]
        mask = _build_mask(frame_counts, model.device)
        batches = [slice(None)]
        if model.device.type == "cpu":
            batches = split_into_blocks(list(map(len, waveforms)), CPU_CONVOLUTION_SAMPLES)
        features = torch.zeros(*mask.shape, model.config.conv_dim[-1], device=model.device)
        for batch in batches:
            convolved = self._convolve_waveforms(waveforms[batch], normalise)
            features[batch, : convolved.shape[1]] = convolved
        hidden = _unwrap_output(model.feature_projection(features))
        hidden = hidden + self._embed_positions(hidden, mask)
        if not model.config.do_stable_layer_norm:
            hidden = encoder.layer_norm(hidden)
        yield hidden
        position_bias, attention_bias = None, _build_attention_bias(mask)
        for layer in encoder.layers:
            if model.config.model_type == "wavlm":
                hidden, position_bias = layer(hidden, position_bias=position_bias)[:2]
            else:
                hidden = _unwrap_output(layer(hidden, attention_bias))
            yield hidden

    def _convolve_waveforms(self, waveforms: Sequence[Floats], normalise: bool) -> Any:
        """Return the convolutional features, of shape (waveforms, frames, channels)."""
        device, lengths = self.model.device, list(map(len, waveforms))
        samples = _pad_arrays(waveforms, device)
        if normalise and self.feature_extractor.do_normalize:
            samples = _standardise_steps(samples[..., None], _build_mask(lengths, device))[..., 0]
        layers = self.model.feature_extractor.conv_layers
        hidden = self._apply_first_layer(layers[0], samples, lengths)
        for layer, weight in zip(layers[1:], self.convolution_weights[1:], strict=True):
            # Two-dimensional convolution accepts the channels-last layout without a copy.
            hidden = functional.conv2d(
                hidden[:, None].permute(0, 3, 1, 2),
                weight,
                layer.conv.bias,
                (1, *layer.conv.stride),
            )[:, :, 0].mT
            hidden = layer.activation(getattr(layer, "layer_norm", torch.nn.Identity())(hidden))
        return hidden

    def _apply_first_layer(self, layer: Any, samples: Any, lengths: Sequence[int]) -> Any:
        (kernel_size,), (stride,) = layer.conv.kernel_size, layer.conv.stride
        patches, weight = samples.unfold(1, kernel_size, stride), layer.conv.weight[:, 0]
        norm = layer.layer_norm
        if not isinstance(norm, torch.nn.GroupNorm):
            return layer.activation(norm(functional.linear(patches, weight, layer.conv.bias)))
        # Group norm standardises each channel over time. The convolution is linear, so centring
        # its input centres its output, and cancels its bias.
        mask = _build_mask([(n - kernel_size) // stride + 1 for n in lengths], samples.device)
        hidden = _centre_steps(patches, mask) @ weight.T
        variance = hidden.square().sum(1, keepdim=True) / mask.sum(1)[:, None, None]
        hidden *= norm.weight * (variance + norm.eps).rsqrt()
        return layer.activation(hidden.add_(norm.bias))

    def _embed_positions(self, hidden: Any, mask: Any) -> Any:
        embedding, hidden = self.model.encoder.pos_conv_embed, hidden.mT
        if batch_norm := getattr(embedding, "batch_norm", None):
            hidden = batch_norm(hidden)
        # Kernel taps that are further from the centre than the batch is long see only zeros.
        convolution, frame_count = embedding.conv, mask.shape[1]
        centre = convolution.padding[0]
        padding = min(centre, frame_count)
        hidden = functional.conv1d(
            hidden * mask[:, None],
            convolution.weight[..., centre - padding : centre + padding + 1],
            convolution.bias,
            padding=padding,
            groups=convolution.groups,
        )
        return embedding.activation(hidden[..., :frame_count]).mT


class WhisperEncoder:
    """Whisper's encoder on unpadded audio, with its position embeddings cut to length."""

    max_length_ratio = MAX_LENGTH_RATIO

    def __init__(self, model: Any, feature_extractor: Any) -> None:
        self.model, self.feature_extractor = model, feature_extractor
        self.max_sample_count = 2 * feature_extractor.hop_length * model.config.max_source_positions

    def count_frames(self, sample_count: int) -> int:
        return int(sample_count // self.feature_extractor.hop_length + 1) // 2

    def normalise_layer(self, hidden: Any) -> Any:
        return hidden

    def iter_hidden_states(self, waveforms: Sequence[Floats], normalise: bool) -> Iterator[Any]:
        """Yield each layer's output. `normalise` is ignored: the input is always a spectrogram."""
        model, device = self.model, self.model.device
        spectrograms = [
            self.feature_extractor(
                samples, sampling_rate=SAMPLE_RATE, padding="longest"
            ).input_features[0]
            for samples in waveforms
        ]
        mask = _build_mask([spectrogram.shape[1] for spectrogram in spectrograms], device)
        hidden = _pad_arrays([spectrogram.T for spectrogram in spectrograms], device).mT
        hidden = functional.gelu(model.conv1(hidden)) * mask[:, None]
        hidden = functional.gelu(model.conv2(hidden)).mT
        hidden = hidden + model.embed_positions.weight[: hidden.shape[1]]
        yield hidden
        attention_bias = _build_attention_bias(mask[:, ::2])
        for layer in model.layers:
            hidden = _unwrap_output(layer(hidden, attention_bias))
            yield hidden


def _pad_arrays(arrays: Sequence[Floats], device: Any) -> Any:
    """Stack `arrays` on `device`, with zeros appended along their first axis."""
    padded = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), np.float32)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded).to(device)


def _build_mask(lengths: Sequence[int], device: Any) -> Any:
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]


def _build_attention_bias(mask: Any) -> Any:
    return torch.where(mask, 0.0, -torch.inf)[:, None, None]


def _centre_steps(values: Any, mask: Any) -> Any:
    """Centre `values` (batch, steps, channels) over the steps in `mask`, and zero the others."""
    mask = mask[..., None]
    return (values - (values * mask).sum(1, keepdim=True) / mask.sum(1, keepdim=True)) * mask


def _standardise_steps(values: Any, mask: Any) -> Any:
    """Like `_centre_steps`, with unit variance, as in `Wav2Vec2FeatureExtractor`."""
    centred = _centre_steps(values, mask)
    variance = centred.square().sum(1, keepdim=True) / mask.sum(1)[:, None, None]
    return centred * (variance + 1e-7).rsqrt()


def _unwrap_output(output: Any) -> Any:
    return output[0] if isinstance(output, tuple) else output
