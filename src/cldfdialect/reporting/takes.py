"""Playable takes: for each area, typical recordings of its most distinctive words."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.analysis.contrast.model import Contrast, Example
from cldfdialect.analysis.contrast.stretches import find_contrasts
from cldfdialect.analysis.distances.acoustic import compares_groups, make_runner
from cldfdialect.analysis.groups.resolution import build_partition_groups
from cldfdialect.exceptions import DialectError
from cldfdialect.model.areas import Areas
from cldfdialect.model.recordings import Recordings
from cldfdialect.reporting.encoding import round_value, round_values
from cldfdialect.reporting.options import ReportOptions

WORDS_PER_AREA, TAKES_PER_SIDE = 3, 2
PEAK_AMPLITUDE = 0.7


def check_audio_source(loaded: Any, options: ReportOptions) -> None:
    """Raise `DialectError` unless `loaded` has recorded words to embed."""
    if not isinstance(loaded, Recordings) or compares_groups(loaded, options):
        raise DialectError(
            "`audio=True` requires recordings of words as the dataset, with `acoustic='dtw'`."
        )


def find_area_contrasts(
    recordings: Recordings, areas: Areas, options: ReportOptions
) -> tuple[Contrast, ...]:
    """Return the contrasts of the `WORDS_PER_AREA` most distinctive words of each of `areas`."""
    with suppress_warnings():  # The distances have reported the same ones.
        groups = build_partition_groups(recordings.sites, areas, recordings.provenance)
        alignments = make_runner(recordings, options, None).align_words(None)
        by_area = find_contrasts(alignments, groups, options.execution, is_tested=False)
    return tuple(contrast for contrasts in by_area for contrast in contrasts[:WORDS_PER_AREA])


def build_takes_payload(contrasts: Sequence[Contrast] | None) -> list[dict[str, Any]] | None:
    """Return the data of `page/scripts/takes.js`, or None if audio was not requested."""
    if contrasts is None:
        return None
    return [
        {
            "area": contrast.group,
            "word": contrast.concept,
            "r2": round_value(contrast.r2),
            "inside": list(map(_encode_example, contrast.inside_examples[:TAKES_PER_SIDE])),
            "outside": list(map(_encode_example, contrast.outside_examples[:TAKES_PER_SIDE])),
        }
        for contrast in contrasts
    ]


def _encode_example(example: Example) -> dict[str, Any]:
    import soundfile
    from matplotlib.image import imsave

    from cldfdialect.audio.decoding import SAMPLE_RATE
    from cldfdialect.audio.spectrogram import compute_spectrogram

    samples, audio, image = example.read_samples(), io.BytesIO(), io.BytesIO()
    gain = PEAK_AMPLITUDE / (np.abs(samples).max() or 1)
    soundfile.write(audio, samples * gain, SAMPLE_RATE, "PCM_16", format="WAV")
    imsave(image, compute_spectrogram(samples), cmap="Greys", origin="lower", format="jpeg")
    start, end = example.word_interval
    return {
        "site": example.take.site,
        "stretch": round_values((np.array(example.stretch) - start) / (end - start)),
        "audio": _encode_data_url("audio/wav", audio),
        "spectrogram": _encode_data_url("image/jpeg", image),
    }


def _encode_data_url(media_type: str, content: io.BytesIO) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content.getvalue()).decode()}"
