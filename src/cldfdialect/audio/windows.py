"""Overlapping windows of a long recording, in which a model embeds the words in their context."""

import math
from dataclasses import replace

from cldfdialect.model.recordings import Recording

#: The longest input of Whisper, and about the longest that wav2vec 2.0 models are trained on.
WINDOW_SECONDS = 30
MIN_OVERLAP_SECONDS = 10


def find_window(take: Recording, file_seconds: float) -> Recording:
    """Return the window of the file of `take` whose centre is nearest to that of `take`.

    The windows depend on `file_seconds` alone, so the frames of a word do not depend on which
    other words are marked. A take that is too long for that window is its own window.
    """
    last_start = max(0.0, file_seconds - WINDOW_SECONDS)
    last_index = math.ceil(last_start / (WINDOW_SECONDS - MIN_OVERLAP_SECONDS))
    take_end, start = min(take.end, file_seconds), 0.0
    if last_index:
        hop_seconds = last_start / last_index
        index = round((take.start + take_end - WINDOW_SECONDS) / 2 / hop_seconds)
        start = min(max(index, 0), last_index) * hop_seconds
    end = start + WINDOW_SECONDS if start + WINDOW_SECONDS < file_seconds - 1e-6 else file_seconds
    if take.start < start or take_end > end:
        start, end = take.start, take_end
    return replace(take, item="", start=start, end=end)
