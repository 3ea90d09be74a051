"""Speech feature models. Resolving a model does not import torch, so cached runs start quickly."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.audio.array_cache import ArrayCache, compute_content_hash
from cldfdialect.audio.device import call_on_device
from cldfdialect.exceptions import DialectError, import_extra
from cldfdialect.model.arrays import Floats

DEFAULT_MODEL = "facebook/wav2vec2-base-960h"
MFCC = "mfcc"
ARCHITECTURES = ("wav2vec2", "hubert", "wavlm", "whisper")
#: Increment this with any change that alters the frames for the same audio and model.
FEATURES_VERSION = 1


@dataclass(frozen=True)
class SpeechModel:
    """A wav2vec 2.0, XLS-R, HuBERT, WavLM or Whisper model at one revision, or MFCCs."""

    name: str
    revision: str
    """The hub's commit hash, or the hash of a local directory's files."""
    depth: int
    """Layers run from 0, the Transformer's input, to `depth`. MFCCs have only layer 0."""
    normalise: bool = True
    """Whether audio is preprocessed by the model's own feature extractor."""
    architecture: str = ARCHITECTURES[0]
    """The `model_type` of the model's configuration, or `mfcc`."""

    @classmethod
    def from_name(cls, name: str = DEFAULT_MODEL, normalise: bool = True) -> Self:
        """Resolve `name`: `mfcc`, a directory, or a Hugging Face name with an optional
        `@revision`.
        """
        if name.lower() == MFCC:
            return cls(MFCC, MFCC, 0, architecture=MFCC)
        directory = expand_user_path(name)
        if directory.is_dir():
            architecture, depth = _read_config(name, directory / "config.json")
            revision = _hash_directory(directory)
            return cls(str(directory.resolve()), revision, depth, normalise, architecture)
        repository, _, revision = name.partition("@")
        config_path = _download_config(repository, revision or None)
        architecture, depth = _read_config(name, config_path)
        # The hub's cache stores the files in a directory named after the commit hash.
        return cls(repository, config_path.parent.name, depth, normalise, architecture)

    @property
    def middle_layer(self) -> int:
        return self.depth // 2

    @property
    def middle_layers(self) -> range:
        """The middle third of the layers, which encodes pronunciation best in this model family."""
        return range(self.depth // 3, -(-2 * self.depth // 3) + 1)

    def check_layer(self, layer: int) -> None:
        if not 0 <= layer <= self.depth:
            available_layers = (
                f"the layers 0 to {self.depth}" if self.depth else "no selectable layers"
            )
            raise DialectError(f"There is no layer {layer}: {self.name} has {available_layers}.")

    def get_cache(self, *settings: object) -> ArrayCache:
        """Return the cache for this revision and further `settings`, such as the layer."""
        return ArrayCache.from_settings(FEATURES_VERSION, self.revision, self.normalise, *settings)

    def compute_frames(
        self, waveforms: Sequence[Floats], layers: Sequence[int], device: str = "auto"
    ) -> list[list[Floats]]:
        """Return the frames of each of `waveforms` (16 kHz, at least 25 ms) at each of `layers`.

        This uses one thread and is thread-safe. Waveforms of similar length are batched, so pass
        many.
        """
        if self.name == MFCC:
            from cldfdialect.audio.mfcc import compute_mfcc

            return [[compute_mfcc(samples) for _ in layers] for samples in waveforms]
        import_extra("torch", "acoustic")
        import_extra("transformers", "acoustic")
        from cldfdialect.audio.transformer import get_transformer

        def embed_waveforms(resolved_device: str) -> list[list[Floats]]:
            transformer = get_transformer(self.name, self.revision, resolved_device)
            return transformer.compute_frames(waveforms, layers, self.normalise)

        return call_on_device(device, embed_waveforms)


def _download_config(repository: str, revision: str | None) -> Path:
    hub = import_extra("huggingface_hub", "acoustic")
    try:
        return Path(hub.hf_hub_download(repository, "config.json", revision=revision))
    except (OSError, ValueError) as error:
        raise DialectError(
            f'The model "{repository}" is not a directory, and cannot be downloaded from Hugging '
            f"Face. Check its name and the connection, or use another model; "
            f"{MFCC} needs no download."
        ) from error


def _read_config(name: str, config_path: Path) -> tuple[str, int]:
    """Return the architecture and the depth of the model `name`."""
    try:
        config = json.loads(config_path.read_bytes())
        architecture = config["model_type"]
        depth = config.get("encoder_layers", config.get("num_hidden_layers", 12))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DialectError(
            f"{name} is not a saved transformers model: it has no valid config.json."
        ) from error
    if architecture not in ARCHITECTURES:
        raise DialectError(
            f'{name} is a "{architecture}" model. '
            "Use a wav2vec 2.0, XLS-R, HuBERT, WavLM or Whisper model."
        )
    return architecture, int(depth)


def _hash_directory(directory: Path) -> str:
    digests = []
    for path in sorted(directory.iterdir()):
        if path.suffix in (".json", ".safetensors", ".bin"):
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return compute_content_hash("".join(digests))
