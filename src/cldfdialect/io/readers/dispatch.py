"""Selection of the reader for a path or URL."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.model.distances import Distances
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.wordlist import Wordlist

Loaded = Wordlist | Distances | Recordings | Embeddings

# Readers are imported lazily, so that start-up time includes only the selected one.


@contextmanager
def _disable_garbage_collection() -> Iterator[None]:
    """Disable the cyclic garbage collector temporarily.

    Table rows contain no reference cycles, and scanning them nearly doubles the read time.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_disable_garbage_collection()
def read_dataset(
    source: Path | str,
    options: ReadOptions,
    provenance: Provenance,
    known_sites: Collection[str] = (),
) -> Loaded:
    """Read the dataset at `source`, detecting its format.

    `known_sites` are used to identify the site in the file name of a recording.
    """
    if (
        isinstance(source, str)
        or source.is_dir()
        or source.suffix.lower() in (".json", ".py")
        or source.name == "values.csv"
    ):
        from cldfdialect.io.readers.cldf.dataset import read_cldf

        if loaded := read_cldf(source, options, provenance):
            options.reject_layout_options("a CLDF dataset")
            return loaded
    path = Path(source)
    if not (path.is_file() or path.is_dir()):  # Format detection would consume a pipe.
        raise DialectError(
            f"{path} is not a regular file or directory. Save the data to a file first."
        )
    provenance = provenance.add_files(path)

    from cldfdialect.io.readers.embeddings import contains_embeddings, read_embeddings

    if contains_embeddings(path):
        return read_embeddings(path, provenance, options.encoding, options.sites)
    if path.is_dir():
        options.reject_layout_options("a directory", "missing")
        return _read_directory(path, options, provenance, known_sites)
    if path.suffix.lower() in (".kml", ".kmz", ".geojson"):
        raise DialectError(
            f"{path} is a map. Pass the atlas as the dataset, and this file as `sites`."
        )
    if path.suffix.lower() in (".wav", ".flac", ".ogg", ".mp3"):
        raise DialectError(
            f"{path} is one recording. Pass the directory that contains all recordings."
        )
    if path.suffix.lower() == ".json":
        from cldfdialect.io.readers.saved import read_saved_distances

        return read_saved_distances(path, provenance)
    return _read_file(path, options, provenance)


def _read_directory(
    directory: Path, options: ReadOptions, provenance: Provenance, known_sites: Collection[str]
) -> Loaded:
    from cldfdialect.io.readers.atlas.entries import convert_to_wordlist
    from cldfdialect.io.readers.atlas.l04 import is_item_file, list_visible_files, read_items
    from cldfdialect.io.readers.recordings.directory import (
        contains_recordings,
        read_recording_directory,
    )

    if contains_recordings(directory):
        return read_recording_directory(directory, provenance, options.encoding, known_sites)
    files = list_visible_files(directory)
    items = list(filter(is_item_file, files))
    if not items:
        raise DialectError(
            f"{directory} contains no CLDF dataset, recordings or L04 item files. "
            "If your atlas is a table, pass the path of its file."
        )
    if skipped_names := [file.name for file in sorted(set(files).difference(items))]:
        provenance = emit_warnings(
            provenance,
            f"These are no L04 item files, and are not read: {format_list(skipped_names)}.",
        )
    return convert_to_wordlist(
        read_items(items, options.encoding), options, provenance.add_files(*items)
    )


def _has_value_header(rows: Sequence[Sequence[str]]) -> bool:
    """Return whether `rows` are a CLDF ValueTable, as a spreadsheet program may have saved it."""
    headers = ({cell.strip().lower().replace(" ", "_") for cell in row} for row in rows[:10])
    return any({"language_id", "parameter_id", "value"} <= header for header in headers)


def _read_file(path: Path, options: ReadOptions, provenance: Provenance) -> Loaded:
    from cldfdialect.io.readers import matrix, table_source
    from cldfdialect.io.readers.atlas.entries import convert_to_wordlist
    from cldfdialect.io.readers.atlas.l04 import is_item_file, read_items

    if is_item_file(path):
        options.reject_layout_options("an L04 item file", "missing")
        return convert_to_wordlist(read_items([path], options.encoding), options, provenance)
    if matrix.is_difference_file(path):
        options.reject_layout_options("an L04 or PHYLIP file")
        return matrix.read_difference_file(path, options.encoding, provenance)
    grid = table_source.read_dataset_grid(path, options)
    if options.data is None and path.stem.lower() == "values" and _has_value_header(grid.rows):
        options = replace(options, data="categories")
        note = f"{path.name} is a CLDF ValueTable: its values are read as `data='categories'`."
        provenance = emit_warnings(provenance, note)
    return table_source.read_grid_dataset(grid, options, provenance)
