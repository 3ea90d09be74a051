"""Reading of a table file or DataFrame as an atlas, distances, embeddings or a manifest."""

import re
from dataclasses import replace
from pathlib import Path

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers import matrix, tables
from cldfdialect.io.readers.atlas.entries import convert_to_wordlist
from cldfdialect.io.readers.atlas.long import read_long
from cldfdialect.io.readers.atlas.wide import read_wide
from cldfdialect.io.readers.embeddings import is_embedding_table, read_embedding_table
from cldfdialect.io.readers.layout.detection import detect_atlas_layout, drop_ignored_columns
from cldfdialect.io.readers.layout.distances import detect_distance_layout
from cldfdialect.io.readers.layout.model import TableLayout, record_layout
from cldfdialect.io.readers.layout.sheets import select_atlas_sheet
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.tables.layout import FILE_COLUMNS, SAMPLE_ROW_COUNT
from cldfdialect.io.readers.tables.space_separated import parse_space_separated_text
from cldfdialect.io.readers.text import read_text
from cldfdialect.model.distances import Distances
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.wordlist import Wordlist

# A comma between digits can be a decimal comma in a space-separated table.
_DELIMITER = re.compile(r"[\t;]|(?<!\d),|,(?!\d)")


def read_dataset_grid(path: Path, options: ReadOptions) -> tables.Grid:
    """Read the cells of `path`: of a workbook, `options.sheet` or the sheet with the data."""
    grid = tables.read_grid(path, options.encoding, options.sheet, select_atlas_sheet)
    is_text = path.suffix.lower() not in tables.WORKBOOK_SUFFIXES
    if not (is_text and grid.rows and len(grid.rows[0]) == 1):
        return grid
    text = read_text(path, options.encoding)
    is_undelimited = all(len(row) == 1 for row in grid.rows[:SAMPLE_ROW_COUNT])
    if is_undelimited or not _DELIMITER.search(text):
        return parse_space_separated_text(path, text) or grid
    return grid


def detect_layout(grid: tables.Grid, options: ReadOptions) -> TableLayout | None:
    """Return the layout of `grid`, or None if it holds embeddings or lists recordings."""
    if options.speech == "embeddings":
        return None
    may_be_embeddings = options.data is None and is_embedding_table(grid)
    try:
        table = tables.find_table(matrix.add_matrix_header(grid))
    except DialectError:
        if may_be_embeddings:
            return None
        raise
    if options.data is None and (layout := _detect_distances(table, options)):
        # A list of pairs is never a table of embeddings, and a matrix has a zero diagonal.
        diagonal = (row[n] for n, row in enumerate(layout.table.rows[:3], 1) if n < len(row))
        if not (may_be_embeddings and any(map(tables.parse_number, diagonal))):
            return layout
    is_numeric = tables.parse_number(grid.rows[-1][-1]) is not None
    if may_be_embeddings or _is_manifest(table) or (options.speech and is_numeric):
        return None
    return detect_atlas_layout(table, options)


def _is_manifest(table: tables.TextTable) -> bool:
    has_file_name = any("." in cell for row in table.rows[:1] for cell in row)
    if not (has_file_name or table.has_column(*FILE_COLUMNS)):
        return False  # This avoids importing the audio modules, which is slow.
    from cldfdialect.io.readers.recordings.manifest import is_manifest

    return is_manifest(table)


def _detect_distances(table: tables.TextTable, options: ReadOptions) -> TableLayout | None:
    try:
        table = drop_ignored_columns(table, options)
    except DialectError:  # The name may be in a second header row, which only an atlas has.
        return None
    return detect_distance_layout(table, options)


def read_grid_dataset(
    grid: tables.Grid, options: ReadOptions, provenance: Provenance
) -> Wordlist | Distances | Recordings | Embeddings:
    """Read `grid`, log its layout in one line, and record the layout in the provenance."""
    layout = detect_layout(grid, options)
    if layout is None:
        options.reject_layout_options("embeddings or a list of recordings", "sheet")
        if options.speech != "embeddings" and not is_embedding_table(grid):
            table = tables.find_table(grid)
            if _is_manifest(table):
                from cldfdialect.io.readers.recordings.manifest import read_manifest

                return read_manifest(
                    table, emit_warnings(provenance, *table.notes), options.encoding
                )
        return read_embedding_table(grid, provenance)
    provenance = emit_warnings(provenance, *layout.table.notes)
    loaded: Wordlist | Distances
    if layout.orientation in ("matrix", "pairs"):
        read = matrix.read_matrix if layout.orientation == "matrix" else matrix.read_pairs
        loaded = read(layout, options.missing or (), provenance)
        description = layout.describe(len(loaded.sites))
    else:
        is_long = layout.orientation == "long"
        entries = read_long(layout, options.merge) if is_long else read_wide(layout)
        loaded = convert_to_wordlist(entries, options, provenance)
        description = layout.describe(len(loaded.sites), len(loaded.concepts))
    provenance = record_layout(loaded.provenance, grid.path, description, **layout.get_record())
    return replace(loaded, provenance=provenance)
