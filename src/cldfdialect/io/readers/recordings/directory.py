"""Reader for directories of `SITE_ITEM.wav`, `SITE/ITEM.wav`, `SITE/SPEAKER/ITEM.wav` or
annotated long files.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.recordings.names import map_takes_to_items, split_names, unify_item_case
from cldfdialect.io.readers.recordings.textgrid import find_textgrid, read_intervals
from cldfdialect.io.readers.tables import normalize_label
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.recordings import Recording, Recordings

AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".aifc", ".au", ".caf"),
    *(".w64", ".rf64", ".sph", ".nist", ".snd", ".voc"),
)
#: libsndfile reads none of these, and silently skipping them would lose data.
UNSUPPORTED_AUDIO_SUFFIXES = (".m4a", ".aac", ".wma", ".amr", ".webm")
MAX_DEPTH = 3


def contains_recordings(path: Path) -> bool:
    return path.is_dir() and any(
        _iter_audio_files(path, AUDIO_SUFFIXES + UNSUPPORTED_AUDIO_SUFFIXES)
    )


def read_recording_directory(
    directory: Path, provenance: Provenance, encoding: str | None, known_sites: Collection[str]
) -> Recordings:
    paths, notes = sorted(_iter_audio_files(directory, AUDIO_SUFFIXES)), []
    if unsupported_paths := sorted(
        map(str, _iter_audio_files(directory, UNSUPPORTED_AUDIO_SUFFIXES))
    ):
        notes.append(
            f"Cannot read the format of {format_list(unsupported_paths)}. "
            "Convert them to WAV or FLAC."
        )
    if not paths:
        raise DialectError(" ".join([f"{directory} contains no recordings.", *notes]))
    root = Path(os.path.commonpath([path.parent.absolute() for path in paths]))
    parts_by_path = {path: _decode_path_parts(path.absolute().relative_to(root)) for path in paths}
    site_and_item_by_name = split_names(
        {parts[0] for parts in parts_by_path.values() if len(parts) == 1}, known_sites
    )
    item_counts = Counter(item for _, item in site_and_item_by_name.values())
    site_counts = Counter(site for site, _ in site_and_item_by_name.values())

    recordings, annotated, textgrids = [], [], []
    for path, parts in parts_by_path.items():
        textgrid = find_textgrid(path)
        if len(parts) > 1:
            site, speaker, item = parts[0], "/".join(parts[1:-1]), _strip_directory_prefixes(parts)
        else:
            (site, item), speaker = site_and_item_by_name[parts[0]], ""
            # A long file is named after its site, unless its name is one of a series.
            in_series = site in known_sites or min(item_counts[item], site_counts[site]) > 1
            site = parts[0] if textgrid and not in_series else site
        recording = Recording(site, item, str(path), speaker=speaker)
        if textgrid:
            annotated += read_intervals(recording, textgrid, None, encoding)
            textgrids.append(textgrid)
        else:
            recordings.append(recording)

    if ambiguous := [
        recording
        for recording in recordings
        if recording.item and "_" in recording.site + recording.item
    ]:
        notes.append(
            f'{Path(ambiguous[0].source).name} is read as site "{ambiguous[0].site}", item '
            f'"{ambiguous[0].item}". If such names mean something else, '
            "list the files in a manifest."
        )
    canonical_items = map_takes_to_items(recording.item for recording in recordings)
    recordings = unify_item_case(
        [replace(recording, item=canonical_items[recording.item]) for recording in recordings]
        + annotated
    )
    return Recordings.from_takes(
        recordings, emit_warnings(provenance.add_files(*paths, *textgrids), *notes)
    )


def _iter_audio_files(
    directory: Path, suffixes: tuple[str, ...], depth: int = MAX_DEPTH
) -> Iterator[Path]:
    for path in directory.iterdir():
        if path.name.startswith((".", "__")):  # macOS metadata: `._x.wav`, `__MACOSX`
            continue
        if path.is_dir():
            yield from _iter_audio_files(path, suffixes, depth - 1) if depth else ()
        elif path.suffix.lower() in suffixes:
            yield path


def _decode_path_parts(relative_path: Path) -> list[str]:
    """Return the directory names and the stem of a path, decoded as UTF-8 regardless of the
    locale.
    """
    names = [*relative_path.parent.parts, relative_path.stem]
    return [normalize_label(os.fsencode(name).decode(errors="replace")).strip() for name in names]


def _strip_directory_prefixes(parts: list[str]) -> str:
    """Return the item name without repeated directory prefixes, as in `Aalten/Aalten_ARMEN.wav`."""
    item = parts[-1]
    for directory in parts[:-1]:
        item = item.removeprefix(f"{directory}_")
    return item
