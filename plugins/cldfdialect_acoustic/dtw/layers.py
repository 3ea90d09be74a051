"""Unsupervised selection of a model layer."""

import math
from dataclasses import replace

from cldfdialect import Table
from cldfdialect_acoustic.dtw.words import Words

#: Local incoherence uses 8 neighbours, so it is uninformative with fewer sites than this.
MIN_SITE_COUNT = 12
#: The layers are scored on a sample, so a large atlas is processed in full at one layer only.
MAX_SITE_COUNT, MAX_WORD_COUNT = 150, 20
#: The layers with the lowest local incoherence on the Dutch GTRP, for data without coordinates.
MEASURED_LAYERS = {"facebook/wav2vec2-base-960h": 5, "openai/whisper-small": 8}


def choose_layer(words: Words) -> tuple[int, dict[str, Table]]:
    """Return the layer with the lowest local incoherence, and the table of the layers' scores."""
    model, speech = words.model, words.speech
    if not model.depth:
        return 0, {}
    scores = {}
    if sample := _sample_words(words):
        sample.extract_layers(model.middle_layers)
        scores = {
            layer: speech.incoherence(sample.compare_takes(layer)) for layer in model.middle_layers
        }
    if not scores or any(map(math.isnan, scores.values())):
        layer = MEASURED_LAYERS.get(model.name, model.middle_layer)
        reason = "this model's default" if model.name in MEASURED_LAYERS else "the middle one"
        speech.note(
            f"Using layer {layer} of {model.depth}, {reason}. To choose from the data, give "
            f"--sites with distinct coordinates for {MIN_SITE_COUNT} sites or more."
        )
        return layer, {}
    best_layer = min(scores, key=scores.__getitem__)
    speech.note(
        f"Using layer {best_layer} of {model.depth}: of the layers {min(scores)} to "
        f"{max(scores)}, it has the lowest local incoherence ({scores[best_layer]:.2f})."
    )
    rows = [(layer, score, layer == best_layer) for layer, score in scores.items()]
    return best_layer, {"layers": Table(("Layer", "LocalIncoherence", "Chosen"), rows)}


def _sample_words(words: Words) -> Words | None:
    """Return a subset of `words` at located sites, or None if there are under `MIN_SITE_COUNT`."""
    sites = words.speech.sites
    located_sites = set(sites.get_ids(sites.located & sites.counted))
    recorded_sites = sorted(
        {clip.recording.site for word in words.clips for clip in word} & located_sites
    )
    if len(recorded_sites) < MIN_SITE_COUNT:
        return None
    sampled_sites = set(recorded_sites[:: math.ceil(len(recorded_sites) / MAX_SITE_COUNT)])
    clips = [
        [clip for clip in word if clip.recording.site in sampled_sites] for word in words.clips
    ]
    best_attested = sorted(filter(None, clips), key=len, reverse=True)[:MAX_WORD_COUNT]
    # The run on the full data repeats any warning about the sample.
    return replace(
        words, clips=best_attested, speech=replace(words.speech, note=lambda _text: None)
    )
