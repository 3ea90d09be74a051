"""The paper's acoustic measures of one chunk, computed with Praat."""

import unicodedata
from importlib import import_module
from types import ModuleType

import numpy as np

from cldfdialect import DialectError

MEASURES = ("Rate", "F0Mean", "F0SD", "Tilt", "F1", "F2", "F3")
PITCH_FLOOR, PITCH_CEILING = 75.0, 450.0  # Hz; semitones are relative to the floor
TILT_BAND = (1000, 4000)
MIN_SECONDS = 0.1  # Praat needs three periods of the pitch floor, and more for its spectra
INSTALLATION_ADVICE = (
    "Use Python 3.14 with the acoustic extra, or in your clone of cldfdialect run: "
    'pip install ".[praat]" (this compiles Praat for over ten minutes).'
)


def import_parselmouth() -> ModuleType:
    """Import Parselmouth, or raise `DialectError` with installation instructions."""
    try:
        return import_module("parselmouth")
    except ModuleNotFoundError as error:
        raise DialectError(
            "classifier: the probes require praat-parselmouth, which has no wheel for Python 3.15. "
            f"{INSTALLATION_ADVICE} To classify without the probes, remove probes=true."
        ) from error


def compute_speaking_rate(text: str, seconds: float) -> float:
    """Return the characters of `text` per second.

    Whitespace is ignored, so word and sentence tiers give the same rate.
    """
    character_count = len("".join(unicodedata.normalize("NFC", text).split()))
    return character_count / seconds if character_count else np.nan


def compute_voice_measures(waveform: np.ndarray, sample_rate: int) -> np.ndarray:
    """Return `MEASURES` except Rate: f0 in semitones, tilt in dB/kHz and formants in Hz.

    A measure that is undefined for `waveform` is NaN.
    """
    parselmouth = import_parselmouth()

    values = np.full(len(MEASURES) - 1, np.nan)
    if len(waveform) < MIN_SECONDS * sample_rate:
        return values
    sound = parselmouth.Sound(waveform.astype(float), sample_rate)

    spectrum = parselmouth.praat.call(sound, "To Ltas", 100)
    levels = parselmouth.praat.call(spectrum, "To Matrix")
    band = (levels.xs() >= TILT_BAND[0]) & (levels.xs() <= TILT_BAND[1])
    values[2] = np.polyfit(levels.xs()[band] / 1000, levels.values[0, band], 1)[0]

    pitch = sound.to_pitch(pitch_floor=PITCH_FLOOR, pitch_ceiling=PITCH_CEILING)
    frequencies = pitch.selected_array["frequency"]
    voiced = frequencies > 0
    if voiced.sum() > 1:
        semitones = 12 * np.log2(frequencies[voiced] / PITCH_FLOOR)
        values[:2] = semitones.mean(), semitones.std(ddof=1)
        formants = sound.to_formant_burg()
        # Use voiced frames only: in a pause, formants would describe the room.
        formant_voiced = np.interp(formants.xs(), pitch.xs(), voiced, left=0, right=0) == 1
        for formant_number in (1, 2, 3):
            track = parselmouth.praat.call(formants, "To Matrix", formant_number).values[0]
            valid_values = track[formant_voiced & (track > 0)]
            values[2 + formant_number] = valid_values.mean() if len(valid_values) else np.nan
    return values
