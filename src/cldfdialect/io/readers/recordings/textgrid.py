"""Reader for word intervals in Praat TextGrids."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.tables import normalize_label
from cldfdialect.io.readers.text import read_text
from cldfdialect.model.recordings import Recording

#: Conventional names of the word tier, in order of precedence.
WORD_TIERS = ("items", "item", "concepts", "concept", "words", "word", "ort-mau", "ort")
#: Labels that forced aligners use for pauses.
PAUSE_LABELS = frozenset(["", "sil", "sp", "<sil>", "<p:>", "<eps>", "#"])
# Praat reads quoted strings and free-standing numbers, and skips comments and all other words.
_TOKEN = re.compile(r'"(?P<string>(?:[^"]|"")*+)"|![^\r\n]*|(?P<number>[-+.]?\d\S*)|[^\s"=]+')


def find_textgrid(audio: Path) -> Path | None:
    candidates = (audio.with_suffix(suffix) for suffix in (".TextGrid", ".textgrid", ".Textgrid"))
    return next(filter(Path.is_file, candidates), None)


def read_intervals(
    full_recording: Recording, path: Path, tier: str | None, encoding: str | None
) -> list[Recording]:
    """Return a recording for each labelled interval of `full_recording`, with the label as its
    item.
    """
    entries = _select_tier(path, _read_interval_tiers(path, encoding), tier)
    recordings = [
        replace(full_recording, item=label, start=start, end=end)
        for start, end, label in entries
        if label not in PAUSE_LABELS
    ]
    if not recordings:
        raise DialectError(f"{path} has no labelled interval. Label the words, or remove the file.")
    for recording in recordings:
        if not 0 <= recording.start < recording.end:
            raise DialectError(
                f'{path}: the interval "{recording.item}" has invalid bounds: '
                f"{recording.start} to {recording.end} s."
            )
    return recordings


def _read_interval_tiers(path: Path, encoding: str | None) -> list[tuple[str, list[Any]]]:
    """Parse the long or short text format, which are the same sequence of strings and numbers.

    praatio rejects exponents and labels that resemble the format's own keywords.
    """
    tokens = (
        match["number"] or match["string"].replace('""', '"')
        for match in _TOKEN.finditer(read_text(path, encoding))
        if match.lastgroup
    )
    tiers = []
    try:
        _, object_class, _, _ = islice(tokens, 4)
        if object_class != "TextGrid":
            raise ValueError(object_class)
        for _ in range(int(next(tokens, "0"))):
            tier_class, name, _, _, size = islice(tokens, 5)
            width = {"IntervalTier": 3, "TextTier": 2}[tier_class]
            entries = []
            for _ in range(int(size)):
                *times, label = [next(tokens) for _ in range(width)]
                entries.append((*map(float, times), normalize_label(label.strip())))
            if tier_class == "IntervalTier":
                tiers.append((name, entries))
        if (extra_token := next(tokens, None)) is not None:
            raise ValueError(extra_token)
    except (ValueError, KeyError, StopIteration) as error:
        raise DialectError(
            f"{path} is not a valid TextGrid. In Praat, save it as a text file."
        ) from error
    return tiers


def _has_labels(entries: list[Any]) -> bool:
    return any(label not in PAUSE_LABELS for _, _, label in entries)


def _select_tier(
    path: Path, tiers: list[tuple[str, list[Any]]], tier_name: str | None
) -> list[Any]:
    for name in [tier_name.casefold()] if tier_name else WORD_TIERS:
        if matches := [entries for title, entries in tiers if title.strip().casefold() == name]:
            labelled_matches = list(filter(_has_labels, matches))
            if len(labelled_matches) > 1:
                raise DialectError(
                    f'{path} has {len(labelled_matches)} labelled tiers named "{name}". '
                    "In Praat, rename all but the word tier."
                )
            return (labelled_matches or matches)[0]
    labelled_tiers = [entries for _, entries in tiers if _has_labels(entries)]
    if not tier_name and len(labelled_tiers) < 2:
        return labelled_tiers[0] if labelled_tiers else []
    names = format_list([f'"{title}"' for title, _ in tiers]) or "none"
    if tier_name:
        raise DialectError(f'{path} has no interval tier "{tier_name}". Available: {names}.')
    raise DialectError(
        f'{path} has several interval tiers: {names}. Rename the word tier to "words", or '
        "list the files in a manifest with a Tier column."
    )
