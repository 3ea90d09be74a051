"""Checks for silent, truncated or unreadable recordings."""

from collections.abc import Sequence

from cldfdialect.audio.clips import MAX_SECONDS, validate_takes
from cldfdialect.audio.decoding import read_duration
from cldfdialect.audio.media import UnusableAudioError, download_recordings
from cldfdialect.exceptions import format_count
from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.model.recordings import Recording
from cldfdialect.parallel.execution import ExecutionConfig


def check_recordings(
    recordings: Sequence[Recording], execution: ExecutionConfig
) -> tuple[list[Finding], list[str]]:
    """Return findings on `recordings`, and a warning if any exceed the duration limit and are
    skipped.
    """
    download_recordings(recordings)
    word_recordings = [
        recording for recording in recordings if not _exceeds_max_duration(recording)
    ]
    problems = validate_takes(word_recordings, False, execution)[1]
    fix = "Record or export it again."
    findings = [Finding("faulty recording", "", 1, problem, fix) for problem in problems]
    if len(word_recordings) == len(recordings):
        return findings, []
    skipped_count = len(recordings) - len(word_recordings)
    return findings, [
        f"Not checked: {format_count(skipped_count, 'recording')} over {MAX_SECONDS} s. Mark "
        "the words in a TextGrid, or use --acoustic classifier for running speech."
    ]


def _exceeds_max_duration(recording: Recording) -> bool:
    try:
        return read_duration(recording) > MAX_SECONDS
    except UnusableAudioError:  # `validate_takes` names it.
        return False
