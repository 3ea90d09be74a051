"""Dynamic time warping between recordings of the same word."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from cldfdialect import AcousticAlignments, AcousticDistances, DialectError, SpeechData
from cldfdialect.audio.speech_model import DEFAULT_MODEL
from cldfdialect.parallel.execution import track_progress

if TYPE_CHECKING:
    from cldfdialect_acoustic.dtw.words import Words

REFINEMENTS = ("trim", "centre", "units")


@dataclass(frozen=True)
class Dtw:
    """Dynamic time warping on a speech model's frames, for sites that say the same words.

    model: a wav2vec 2.0, XLS-R, HuBERT, WavLM or Whisper model, by Hugging Face name or
      directory; or `mfcc`.
    layer: an index into the model's hidden states. `auto` takes the layer of the middle third with
      the lowest local incoherence or, without coordinates, a fixed one.
    refine: `all`, `none` (the paper's method), or some of `trim+centre+units`.
    frames: the distance between two frames; `auto` is `cosine`, or `euclidean` under `refine=none`.
    band: the most frames by which a path may leave the diagonal.
    context: embed the words that are marked in a long recording with the speech around them.
    """

    name: ClassVar[str] = "dtw"
    citation: ClassVar[str] = (
        "Bartelds, M. & Wieling, M. (2022). Quantifying language variation acoustically with few "
        "resources. In Proceedings of NAACL-HLT 2022, 3735–3741."
    )

    model: str = DEFAULT_MODEL
    layer: int | Literal["auto"] = "auto"
    refine: str = "all"
    frames: Literal["auto", "cosine", "euclidean"] = "auto"
    band: int | None = None
    context: bool = True

    def __post_init__(self) -> None:
        if not self.refinements.issubset(REFINEMENTS):
            raise DialectError(
                f"dtw: refine must be all, none or some of {'+'.join(REFINEMENTS)}, "
                f'not "{self.refine}".'
            )
        if self.band is not None and self.band < 0:
            raise DialectError(f"dtw: band must be at least 0 frames, not {self.band}.")

    @property
    def refinements(self) -> frozenset[str]:
        refine = self.refine.lower().replace("center", "centre")
        return frozenset({"all": REFINEMENTS, "none": ()}.get(refine, refine.split("+")))

    @property
    def uses_cosine(self) -> bool:
        return bool(self.refinements) if self.frames == "auto" else self.frames == "cosine"

    def listen(self, speech: SpeechData) -> AcousticDistances:
        from cldfdialect_acoustic.dtw.layers import choose_layer

        words = self._load_words(speech)
        layer, tables = choose_layer(words) if self.layer == "auto" else (self.layer, {})
        words.extract_layers([layer])
        return AcousticDistances(
            words.compare_takes(layer), tables=tables, settings=words.get_settings(layer)
        )

    def sweep(self, speech: SpeechData) -> Iterator[tuple[int, AcousticDistances]]:
        """Yield the distances at every layer, from one pass through the model."""
        words = self._load_words(speech)
        layers = range(words.model.depth + 1)
        words.extract_layers(layers)
        for layer in layers:
            yield (
                layer,
                AcousticDistances(words.compare_takes(layer), settings=words.get_settings(layer)),
            )

    def align_words(self, speech: SpeechData, items: Collection[str] | None) -> AcousticAlignments:
        """Warp the takes of each of `items`, or of all words, onto their medoid."""
        from cldfdialect_acoustic.dtw.layers import choose_layer
        from cldfdialect_acoustic.dtw.paths import align_takes

        if self.band is not None:
            raise DialectError("dtw: band applies to distances only. Remove it to align words.")
        words = self._load_words(speech)
        layer = choose_layer(words)[0] if self.layer == "auto" else self.layer
        words.extract_layers([layer])
        alignments = (
            align_takes(word, words.load_refined_frames(word, layer), self.uses_cosine)
            for word in track_progress(words.clips, len(words.clips), "Aligning")
            if items is None or word[0].recording.item in items
        )
        return AcousticAlignments(alignments, words.get_settings(layer))

    def _load_words(self, speech: SpeechData) -> "Words":
        from cldfdialect_acoustic.dtw.words import Words

        return Words.from_speech(speech, self)
