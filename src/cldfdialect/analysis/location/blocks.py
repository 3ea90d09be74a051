"""Splitting of the speakers into blocks. A large table is read one block at a time."""

import csv
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.analysis.location.options import LocateOptions
from cldfdialect.analysis.location.speakers import get_read_arguments, load_speakers
from cldfdialect.io.readers.atlas.entries import convert_to_wordlist
from cldfdialect.io.readers.atlas.long import read_long
from cldfdialect.io.readers.atlas.wide import read_wide
from cldfdialect.io.readers.layout.model import TableLayout
from cldfdialect.io.readers.load import load
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.segmentation.tones import unify_tones
from cldfdialect.io.readers.table_source import detect_layout
from cldfdialect.io.readers.tables import Grid
from cldfdialect.io.readers.tables.dataframe import (
    DATAFRAME_NAME,
    convert_to_grid,
    is_pandas_object,
)
from cldfdialect.io.readers.tables.delimited import (
    detect_delimiter,
    parse_delimited_text,
    split_lines,
)
from cldfdialect.io.readers.text import decode_text
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.wordlist import Wordlist

SPEAKERS_PER_BLOCK = 2500
SAMPLE_LINE_COUNT = 1000
TEXT_SUFFIXES = (".tsv", ".csv", ".txt")

type Block = Callable[[], Wordlist]
"""A picklable function that returns the answers of some speakers."""


class Blocks(NamedTuple):
    first: Wordlist
    others: Iterator[Block]
    block_count: int


def split_speakers(atlas: Wordlist, options: LocateOptions) -> Blocks:
    """Return `options.speakers` in blocks of `SPEAKERS_PER_BLOCK`."""
    source, arguments = options.speakers, get_read_arguments(atlas, options)
    blocks = None
    if is_pandas_object(source):
        blocks = _split_frame(source, arguments)
    elif isinstance(source, str | os.PathLike):
        path = expand_user_path(source)
        if path.suffix.lower() in TEXT_SUFFIXES and path.is_file():
            blocks = _split_text_file(path, arguments)
    return blocks or _split_wordlist(load_speakers(atlas, options))


def _split_wordlist(speakers: Wordlist) -> Blocks:
    indices = np.arange(len(speakers.sites)) // SPEAKERS_PER_BLOCK
    block_count = int(indices[-1]) + 1
    parts = (replace(speakers.take_sites(indices == n), saved=None) for n in range(block_count))
    return Blocks(next(parts), (partial(_return_wordlist, part) for part in parts), block_count)


def _return_wordlist(wordlist: Wordlist) -> Wordlist:
    return wordlist


def _find_speaker_column(sample: Grid, arguments: dict[str, Any]) -> tuple[TableLayout, int] | None:
    """Return the layout and the 1-based speaker column, or None if speakers are not in rows."""
    layout = detect_layout(sample, ReadOptions.from_load_options(LoadOptions(**arguments)))
    if layout is None or layout.orientation not in ("sites in rows", "long"):
        return None
    return layout, layout.table.column_numbers[layout.roles.index("site")]


def _split_frame(frame: Any, arguments: dict[str, Any]) -> Blocks | None:
    if len(frame) <= SPEAKERS_PER_BLOCK:
        return None
    sample = convert_to_grid(frame.iloc[:SAMPLE_LINE_COUNT])
    if (found := _find_speaker_column(sample, arguments)) is None:
        return None
    # The grid starts with the levels of the index, if that holds labels.
    level_count, column = len(sample.rows[0]) - frame.shape[1], found[1] - 1
    labels = (
        frame.index.get_level_values(column)
        if column < level_count
        else frame.iloc[:, column - level_count]
    )
    indices = np.maximum(labels.factorize()[0], 0) // SPEAKERS_PER_BLOCK
    if not indices.any():
        return None
    parts = (partial(_read_frame, frame[indices == n], arguments) for n in range(indices.max() + 1))
    return Blocks(next(parts)(), parts, int(indices.max()) + 1)


def _read_frame(frame: Any, arguments: dict[str, Any]) -> Wordlist:
    return _read_grid(convert_to_grid(frame), arguments, Provenance(DATAFRAME_NAME))


def _split_text_file(path: Path, arguments: dict[str, Any]) -> Blocks | None:
    """Return the blocks of `path`, or None if it is small or must be read as a whole."""
    with path.open("rb") as file:
        lines = list(islice(file, SAMPLE_LINE_COUNT))
    data = b"".join(lines)
    if len(lines) < SAMPLE_LINE_COUNT or b"\0" in data:  # UTF-16 cannot be split at a byte.
        return None
    text = decode_text(data, str(path), arguments.get("encoding"))
    found = _find_speaker_column(parse_delimited_text(path, text), arguments)
    if found is None:
        return None
    header_count = found[0].table.row_numbers[0] - 1
    header = b"".join(lines[:header_count])
    starts = _find_block_starts(path, header_count, detect_delimiter(split_lines(text)), found[1])
    if len(starts) < 3:
        return None

    def iter_blocks() -> Iterator[Block]:
        with path.open("rb") as file:
            file.seek(len(header))
            for (start, skipped_count), (stop, _) in pairwise(starts):
                data = header + file.read(stop - start)
                yield partial(_read_bytes, path, data, header_count, skipped_count, arguments)

    parts = iter_blocks()
    return Blocks(next(parts)(), parts, len(starts) - 1)


def _find_block_starts(
    path: Path, header_count: int, delimiter: str, column: int
) -> list[tuple[int, int]]:
    """Return the byte offset and the number of preceding data lines of each block and of the end
    of the file. The list is empty unless each speaker's rows are consecutive, on one line each.
    """
    labels: set[str] = set()
    starts, previous_label, index = [], None, 0
    with path.open("rb") as file:
        offset = sum(map(len, islice(file, header_count)))
        starts.append((offset, 0))
        for index, data in enumerate(file):
            line = data.decode("latin-1")  # Only the delimiters and quotes are interpreted.
            cells = line.split(delimiter, column)
            if delimiter != "\t" and '"' in line:
                if line.count('"') % 2:
                    return []
                cells = next(csv.reader([line], delimiter=delimiter))
            label = cells[column - 1].strip(" \r\n") if len(cells) >= column else ""
            if label and label != previous_label:
                if label in labels:
                    return []
                if labels and not len(labels) % SPEAKERS_PER_BLOCK:
                    starts.append((offset, index))
                labels.add(previous_label := label)
            offset += len(data)
    return [*starts, (offset, index + 1)]


def _read_bytes(
    path: Path, data: bytes, header_count: int, skipped_count: int, arguments: dict[str, Any]
) -> Wordlist:
    """Read `data`: the header of `path`, and the rows that follow `skipped_count` data lines."""
    grid = parse_delimited_text(path, decode_text(data, str(path), arguments.get("encoding")))
    numbers = [number + skipped_count * (number > header_count) for number in grid.row_numbers]
    provenance = Provenance(str(path)).add_files(path)
    return _read_grid(replace(grid, row_numbers=numbers), arguments, provenance)


def _read_grid(grid: Grid, arguments: dict[str, Any], provenance: Provenance) -> Wordlist:
    options = ReadOptions.from_load_options(LoadOptions(**arguments))
    with suppress_warnings():
        layout = detect_layout(grid, options)
        assert layout is not None
        entries = read_long(layout, None) if layout.orientation == "long" else read_wide(layout)
        wordlist = convert_to_wordlist(entries, options, provenance)
        wordlist = unify_tones(wordlist) if options.is_transcribed else wordlist
        speakers = load(wordlist, diacritics=arguments.get("diacritics"))
    assert isinstance(speakers, Wordlist)
    return replace(speakers, provenance=provenance)
