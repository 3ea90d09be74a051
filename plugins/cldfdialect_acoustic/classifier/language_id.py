"""Utterance embeddings from SpeechBrain's language-identification models."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from cldfdialect import DialectError, import_extra
from cldfdialect.audio.array_cache import ArrayCache
from cldfdialect.audio.device import call_on_device
from cldfdialect_acoustic.classifier.speaker_features import CACHE_VERSION

#: The paper's model is fine-tuned from this one, and has no configuration file.
XLS_R = "facebook/wav2vec2-xls-r-300m"

_LOAD_LOCK = threading.Lock()


@dataclass(frozen=True)
class LanguageIdentifier:
    name: str
    revision: str
    """The hub's commit hash, or the hash of a local directory's files."""
    device: str = "auto"

    @classmethod
    def from_name(cls, name: str, device: str = "auto") -> Self:
        """Resolve `name`: a directory, or a Hugging Face name with an optional `@revision`."""
        directory = Path(name).expanduser()
        if not directory.is_dir():
            repository, _, revision = name.partition("@")
            return cls(repository, _download_snapshot(repository, revision or None).name, device)
        digest = hashlib.sha256()
        for path in sorted(filter(Path.is_file, directory.iterdir())):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return cls(str(directory.resolve()), digest.hexdigest()[:32], device)

    @property
    def cache(self) -> ArrayCache:
        return ArrayCache.from_settings(CACHE_VERSION, "speechbrain", self.revision)

    def __call__(self, waveforms: list[np.ndarray]) -> list[np.ndarray]:
        return call_on_device(self.device, partial(self._embed_waveforms, waveforms))

    def _embed_waveforms(self, waveforms: list[np.ndarray], device: str) -> list[np.ndarray]:
        with _LOAD_LOCK:
            embed_waveform = _load_model(self.name, self.revision, device)
        import torch

        from cldfdialect.audio.transformer import limit_onednn_cache, limit_torch_threads

        limit_onednn_cache()
        with limit_torch_threads(), torch.inference_mode():
            return [
                embed_waveform(torch.from_numpy(w)[None]).ravel().cpu().numpy() for w in waveforms
            ]


def _download_snapshot(repository: str, revision: str | None) -> Path:
    hub = import_extra("huggingface_hub", "acoustic")
    try:
        return Path(hub.snapshot_download(repository, revision=revision))
    except (OSError, ValueError) as error:
        raise DialectError(
            f'"{repository}" is not a directory, and no SpeechBrain model of that name can be '
            "downloaded from Hugging Face. Check the name and the connection."
        ) from error


@lru_cache(maxsize=1)
def _load_model(name: str, revision: str, device: str) -> Callable[[Any], Any]:
    """Load the model `name` at `revision`, and return its embedding function."""
    try:
        import_extra("speechbrain", "speechbrain")
    except OSError as error:
        raise DialectError(
            f"Cannot import SpeechBrain ({error}). Install torch and torchaudio from one index."
        ) from error
    directory = Path(name) if Path(name).is_dir() else _download_snapshot(name, revision)
    try:
        if (directory / "wav2vec2.ckpt").exists():
            return _load_pooled_wav2vec(directory, device)
        from speechbrain.inference.classifiers import EncoderClassifier

        # A published `pretrained_path` is the repository, whose latest weights would be fetched.
        return EncoderClassifier.from_hparams(
            str(directory),
            overrides={"pretrained_path": str(directory)},
            overrides_must_match=False,
            run_opts={"device": "cuda:0" if device == "cuda" else device},
        ).encode_batch
    except Exception as error:
        raise DialectError(f"Cannot load the SpeechBrain model {name}: {error}") from error


def _load_pooled_wav2vec(directory: Path, device: str) -> Callable[[Any], Any]:
    """Build the paper's model from the weights in `directory`. Its own code needs SpeechBrain
    0.5.
    """
    import torch
    from speechbrain.lobes.models.ECAPA_TDNN import AttentiveStatisticsPooling
    from torch.nn.functional import layer_norm
    from transformers import Wav2Vec2Config, Wav2Vec2Model

    def load_weights(file_name: str, prefix: str) -> dict[str, Any]:
        state_dict = torch.load(directory / file_name, map_location="cpu", weights_only=True)
        return {
            key.removeprefix(prefix): state_dict[key]
            for key in state_dict
            if key.startswith(prefix)
        }

    config = Wav2Vec2Config.from_pretrained(
        directory if (directory / "config.json").exists() else XLS_R
    )
    encoder = Wav2Vec2Model(config)
    encoder.load_state_dict(load_weights("wav2vec2.ckpt", "model."))
    attention = load_weights("model.ckpt", "0.")  # a list of the pooling and the classifier
    pooling = AttentiveStatisticsPooling(*attention["conv.conv.weight"].shape[:2])
    pooling.load_state_dict(attention)
    torch.nn.ModuleList([encoder, pooling]).to(device).eval()

    def embed_waveform(waveform: Any) -> Any:
        frames = encoder(layer_norm(waveform.to(device), waveform.shape)).last_hidden_state
        return pooling(layer_norm(frames, frames.shape).mT)

    return embed_waveform
