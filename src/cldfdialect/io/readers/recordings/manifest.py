"""Reader for manifests: tables with one recording per row."""

import math
import os
from pathlib import Path

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.audio.media import is_url
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.recordings.directory import AUDIO_SUFFIXES
from cldfdialect.io.readers.recordings.names import unify_item_case
from cldfdialect.io.readers.recordings.textgrid import find_textgrid, read_intervals
from cldfdialect.io.readers.tables import TextTable, normalize_label, parse_number
from cldfdialect.io.readers.tables.layout import FILE_COLUMNS, SITE_COLUMNS
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.recordings import Recording, Recordings

ITEM_COLUMNS = ("item", "concept", "parameter_id", "word", "gloss", "label")
SPEAKER_COLUMNS = ("speaker", "speaker_id", "informant")


def is_manifest(table: TextTable) -> bool:
    return _find_file_column(table) is not None


def read_manifest(table: TextTable, provenance: Provenance, encoding: str | None) -> Recordings:
    file_column, site_column = _find_file_column(table), table.find_column(*SITE_COLUMNS)
    if file_column is None or site_column is None:
        raise DialectError(f"{table.path}: a manifest requires the columns Site and File.")
    sites = table.get_labels(site_column, "site").tolist()

    def get_optional_cells(*names: str) -> list[str]:
        column = table.find_column(*names)
        return [""] * len(sites) if column is None else table.get_cells(column)

    items, speakers = get_optional_cells(*ITEM_COLUMNS), get_optional_cells(*SPEAKER_COLUMNS)
    starts, ends = (
        get_optional_cells("start", "begin", "xmin", "onset"),
        get_optional_cells("end", "stop", "xmax", "offset"),
    )
    textgrids, tiers = get_optional_cells("textgrid"), get_optional_cells("tier")
    recordings, files = [], {table.path}
    for row, name in enumerate(table.get_cells(file_column)):
        if not name:
            continue
        audio = None if is_url(name) else _resolve_file_path(table, row, name)
        if bool(starts[row]) != bool(ends[row]):
            raise DialectError(
                f"{table.format_location(row)}: specify both Start and End, or neither."
            )
        start, end = (
            _parse_seconds(table, row, starts[row], 0),
            _parse_seconds(table, row, ends[row], math.inf),
        )
        if end <= start:
            raise DialectError(
                f"{table.format_location(row)}: the recording ends before it starts."
            )
        item, speaker = normalize_label(items[row]), normalize_label(speakers[row])
        recording = Recording(sites[row], item, str(audio or name), "", start, end, speaker)
        textgrid = _resolve_file_path(table, row, textgrids[row]) if textgrids[row] else None
        if audio and recording.is_whole_file and not item:
            textgrid = textgrid or find_textgrid(audio)
        recordings += (
            read_intervals(recording, textgrid, tiers[row], encoding) if textgrid else [recording]
        )
        files.update(filter(None, [audio, textgrid]))
    return Recordings.from_takes(
        unify_item_case(recordings),
        emit_warnings(provenance.add_files(*sorted(files)), *table.notes),
    )


def _find_file_column(table: TextTable) -> int | None:
    """Return the index of the audio file column, by conventional name or else by the first row."""
    for name in FILE_COLUMNS:
        column = table.find_column(name) if table.has_column(name) else None
        if column is not None and any(map(_has_audio_suffix, table.get_cells(column))):
            return column
    first_row = table.rows[0] if table.rows else []
    return next((index for index, cell in enumerate(first_row) if _has_audio_suffix(cell)), None)


def _has_audio_suffix(cell: str) -> bool:
    return (cell.partition("?")[0] if is_url(cell) else cell).lower().endswith(AUDIO_SUFFIXES)


def _resolve_file_path(table: TextTable, row: int, name: str) -> Path:
    # Accept Windows path separators. File names are UTF-8 regardless of the locale.
    path = table.path.parent / expand_user_path(os.fsdecode(name.replace("\\", "/").encode()))
    if not path.is_file():
        raise DialectError(
            f"{table.format_location(row)}: there is no file {path}. "
            "Paths are relative to the manifest's directory."
        )
    return path


def _parse_seconds(table: TextTable, row: int, cell: str, default: float) -> float:
    seconds = parse_number(cell) if cell else default
    if seconds is None or seconds < 0:
        raise DialectError(
            f'{table.format_location(row)}: "{cell}" is not a time in seconds, such as 12.5.'
        )
    return seconds
