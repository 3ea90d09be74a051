from itertools import pairwise

import numpy as np
import pytest

from cldfdialect_acoustic.classifier.chunks import SpeechInterval, split_into_chunks
from cldfdialect_acoustic.classifier.silence import compute_frame_levels, detect_speech, find_pauses

RATE = 16_000


@pytest.mark.parametrize(
    ("speech", "chunks"),
    [
        ([], []),
        ([(1, 2), (4.5, 5)], [(0.5, 2.5), (4, 5.5)]),  # a long pause splits
        ([(1, 2), (4, 5)], [(0.5, 5.5)]),  # two seconds is not yet long
        ([(0.2, 3), (3.2, 6.5), (6.9, 8)], [(0, 6.7), (6.7, 8.5)]),  # first pause after 6 s
        ([(1, 7), (7, 8), (9.5, 10)], [(0.5, 8.5), (9, 10.5)]),  # no split without a pause
        ([(1, 7), (8, 14), (15, 16)], [(0.5, 7.5), (7.5, 14.5), (14.5, 16.5)]),  # iteratively
        ([(1, 8), (2, 3), (7.5, 9)], [(0.5, 9.5)]),  # overlapping intervals
        ([(18, 19.9)], [(17.5, 20)]),
    ],
)
def test_chunk_boundaries_follow_paper(speech, chunks):
    actual = split_into_chunks([SpeechInterval(*span) for span in speech], 0, 20)
    assert [(round(chunk.start, 6), round(chunk.end, 6)) for chunk in actual] == chunks


def test_long_and_unpadded_chunks_are_flagged():
    speech = [
        SpeechInterval(0, 1),
        SpeechInterval(5, 14.5),
        SpeechInterval(20, 29),
        SpeechInterval(38, 40),
    ]
    chunks = list(split_into_chunks(speech, 0, 40))
    assert [chunk.is_too_long for chunk in chunks] == [False, True, False, False]
    assert [chunk.has_silent_margins for chunk in chunks] == [False, True, True, False]


@pytest.mark.parametrize("seed", range(10))
def test_chunks_cover_all_speech_without_overlap(seed):
    edges = np.cumsum(np.random.default_rng(seed).exponential(1, 200))
    speech = [SpeechInterval(a, b, f"w{i}") for i, (a, b) in enumerate(edges.reshape(-1, 2))]
    chunks = list(split_into_chunks(speech, 0, edges[-1] + 3))
    assert " ".join(chunk.speech.text for chunk in chunks).split() == [s.text for s in speech]
    assert all(a.end <= b.start + 1e-9 for a, b in pairwise(chunks))
    for chunk in chunks:
        assert 0 < chunk.speech.start - chunk.start <= 0.5 + 1e-9
        assert 0 < chunk.end - chunk.speech.end <= 0.5 + 1e-9


@pytest.mark.parametrize(("gain", "noise"), [(0.3, 0), (0.3, 1e-3), (0.3, 0.05), (0.005, 1e-4)])
def test_speech_is_detected_at_any_level_and_in_noise(gain, noise):
    rng = np.random.default_rng(0)
    audio = rng.normal(0, noise, 10 * RATE)
    for start, end in [(1, 2), (2.08, 3), (5, 5.02), (7, 10)]:  # a stop closure, and a click
        audio[round(start * RATE) : round(end * RATE)] += rng.normal(
            0, gain, round(end * RATE) - round(start * RATE)
        )
    intervals = detect_speech(compute_frame_levels(np.split(audio, 5), RATE))
    assert np.ravel([(s.start, s.end) for s in intervals]) == pytest.approx([1, 3, 7, 10], abs=0.02)


@pytest.mark.parametrize("audio", [np.zeros(RATE), np.full(RATE, 0.2), np.ones(3)])
def test_no_speech_is_detected_in_silence(audio):
    assert detect_speech(compute_frame_levels([audio], RATE)) == []


def test_pauses_exclude_margin_around_speech():
    intervals = list(
        find_pauses([SpeechInterval(1, 2), SpeechInterval(1.5, 3), SpeechInterval(3.05, 4)], 0, 5)
    )
    assert np.ravel(intervals) == pytest.approx([0, 0.97, 4.03, 5])
