"""Speaker vectors, loaded from embeddings or computed from recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from cldfdialect import SpeechData, format_count, format_list
from cldfdialect.audio.speech_model import SpeechModel
from cldfdialect_acoustic.classifier import Classifier
from cldfdialect_acoustic.classifier.measures import INSTALLATION_ADVICE, import_parselmouth
from cldfdialect_acoustic.classifier.speakers import Speaker, drop_small_regions, find_speakers

if TYPE_CHECKING:
    from cldfdialect_acoustic.classifier.speaker_features import Encoder


@dataclass(frozen=True)
class Corpus:
    """The speakers and their features. Each array has one row per speaker."""

    speakers: Sequence[Speaker]
    vectors: np.ndarray
    measures: np.ndarray
    silence: np.ndarray | None = None
    """The spectrum of the pauses; NaN for a speaker who has none."""
    settings: dict[str, Any] = field(default_factory=dict)


def load_corpus(speech: SpeechData, options: Classifier) -> Corpus:
    """Return the speakers of the regions that have at least `options.min_speakers`."""
    speakers = drop_small_regions(
        find_speakers(speech, options.speaker), options.min_speakers, speech.note
    )
    if speech.embeddings is None:
        return _embed_recordings(speech, speakers, options)
    rows = speech.embeddings.vectors
    vectors = np.array([rows[[s.site, *s.further_sites]].mean(axis=0) for s in speakers])
    return Corpus(speakers, vectors, np.empty((len(speakers), 0)))


def _embed_recordings(speech: SpeechData, speakers: list[Speaker], options: Classifier) -> Corpus:
    from cldfdialect_acoustic.classifier.excerpts import report_exclusions, segment_recordings
    from cldfdialect_acoustic.classifier.speaker_features import (
        compute_mean_embeddings,
        compute_mean_measures,
    )

    has_probes = bool(options.probes)
    if options.probes == "auto" and not find_spec("parselmouth"):
        has_probes = False
        speech.note(
            "The probes of pitch, tilt, formants and rate are missing, because praat-parselmouth "
            f"is not installed. The accuracies do not depend on them. {INSTALLATION_ADVICE}"
        )
    if has_probes:
        import_parselmouth()  # Fail before the model download and the embedding.
    encoder, settings = _make_encoder(options, speech.run.device)
    takes = speech.recordings.takes if speech.recordings else ()
    segmentations = dict(
        zip(speakers, segment_recordings(speakers, takes, speech.run), strict=True)
    )
    report_exclusions(list(segmentations.values()), speech.note)
    if empty_speakers := [
        speaker.name for speaker in speakers if not segmentations[speaker].chunks
    ]:
        speech.note(
            f"Left out {format_count(len(empty_speakers), 'speaker')} with no chunk: "
            f"{format_list(empty_speakers)}."
        )
        speakers = [speaker for speaker in speakers if segmentations[speaker].chunks]
        speakers = drop_small_regions(speakers, options.min_speakers, speech.note)

    chunks = [segmentations[speaker].chunks for speaker in speakers]
    vectors = compute_mean_embeddings(encoder, chunks, speech.run)
    measures = compute_mean_measures(chunks, speech.run) if has_probes else vectors[:, :0]
    silence = _stack_rows([segmentations[speaker].silence for speaker in speakers])
    settings["chunks"] = sum(map(len, chunks))
    return Corpus(speakers, vectors, measures, silence, settings)


def _stack_rows(rows: Sequence[np.ndarray | None]) -> np.ndarray:
    """Stack `rows` into a matrix, with a row of NaN for each None."""
    return np.column_stack(np.broadcast_arrays(*([np.nan] if r is None else r for r in rows))).T


def _make_encoder(options: Classifier, device: str) -> tuple["Encoder", dict[str, Any]]:
    """Return the encoder that `options` selects, and its settings for the provenance."""
    if options.speechbrain:
        from cldfdialect_acoustic.classifier.language_id import LanguageIdentifier

        identifier = LanguageIdentifier.from_name(options.speechbrain, device)
        return identifier, {"revision": identifier.revision}
    from cldfdialect_acoustic.classifier.speaker_features import PooledLayer

    model = SpeechModel.from_name(options.model)
    layer = model.middle_layer if options.layer is None else options.layer
    model.check_layer(layer)
    return PooledLayer(model, layer, device), {"revision": model.revision, "layer": layer}
