"""Readers for distance matrices: square and triangular tables, L04 difference files, PHYLIP."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.layout.model import TableLayout, record_layout
from cldfdialect.io.readers.phylip import parse_phylip_rows
from cldfdialect.io.readers.selection import normalize_key
from cldfdialect.io.readers.tables import (
    MISSING_NUMBER_MARKERS,
    Grid,
    parse_number,
)
from cldfdialect.io.readers.tables.cells import unescape_label
from cldfdialect.io.readers.tables.delimited import read_ascii_prefix, split_lines
from cldfdialect.io.readers.text import read_text
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites

_L04_START = re.compile(r"(?:#[^\r\n]*+|\s)*+\d{1,9}[ \t]*[\r\n]")


def is_difference_file(path: Path) -> bool:
    """Return whether `path` starts with a site count, as L04 and PHYLIP files do."""
    return _L04_START.match(read_ascii_prefix(path)) is not None


def read_difference_file(path: Path, encoding: str | None, provenance: Provenance) -> Distances:
    """Read a PHYLIP file, or an L04 file: the site count, the labels, then the lower triangle."""
    lines = [line.strip() for line in split_lines(read_text(path, encoding))]
    line_numbers = [number for number, line in enumerate(lines, 1) if line and line[0] != "#"]
    site_count = (
        int(re.sub("[^0-9]", "", lines[line_numbers[0] - 1])[:9] or 0) if line_numbers else 0
    )
    body = [lines[number - 1] for number in line_numbers[1:]]
    labels, cells = list(map(unescape_label, body[:site_count])), body[site_count:]
    is_complete = len(labels) == site_count and len(cells) == site_count * (site_count - 1) // 2
    description = f"matrix of the distances between {format_count(site_count, 'site')}"
    may_be_phylip = not is_complete or " " in "".join(cells[:site_count])
    if may_be_phylip and (phylip := parse_phylip_rows(body, site_count)):
        labels, cells, starts = phylip

        def format_location(site: int) -> str:
            return f"{path}, line {line_numbers[starts[site] + 1]}"

        matrix = _parse_distances(cells, lambda n: format_location(n // site_count))
        provenance = record_layout(
            provenance, path, f"a PHYLIP {description}", orientation="matrix"
        )
        return build_distances(labels, matrix.reshape(site_count, -1), provenance, format_location)
    if not is_complete:
        raise DialectError(
            f"{path}: an L04 difference file for {site_count:,} sites has "
            f"{site_count * (site_count + 1) // 2:,} "
            f"lines of labels and distances, but this one has {len(body):,}. It may be "
            "truncated. A PHYLIP file needs a label and a full or triangular row for each site."
        )
    matrix = np.full((site_count, site_count), np.nan)
    matrix[np.tri(site_count, k=-1, dtype=bool)] = _parse_distances(
        cells, lambda n: f"{path}, line {line_numbers[site_count + 1 + n]}"
    )
    provenance = record_layout(provenance, path, f"an L04 {description}", orientation="matrix")
    return build_distances(labels, matrix, provenance, lambda _: str(path))


def read_pairs(layout: TableLayout, missing: Collection[str], provenance: Provenance) -> Distances:
    """Read a table with two sites and their distance in each row."""
    table = layout.table
    first, second = (table.get_labels(column, "site") for column in layout.get_columns("site"))
    cells = table.get_cells(layout.roles.index("distance"))
    values = _parse_distances(cells, table.format_location, missing)
    sites = Sites.from_ids(list({*first.values, *second.values}))
    a, b = (labels.lookup(sites.index.__getitem__) for labels in (first, second))
    matrix = np.full((len(sites), len(sites)), np.nan)
    matrix[a, b] = values
    for row in np.flatnonzero(~np.isclose(matrix[a, b], values, equal_nan=True))[:1]:
        raise DialectError(
            f'{table.format_location(row)}: the pair "{first[row]}", "{second[row]}" occurs again '
            "with another distance. Remove one of the rows."
        )
    return build_distances(sites.ids, matrix, provenance, lambda _: str(table.path))


def read_matrix(layout: TableLayout, missing: Collection[str], provenance: Provenance) -> Distances:
    """Read a square or triangular table, matching rows and columns by label."""
    table = layout.table
    row_labels = table.get_labels(0, "site").tolist()
    canonical_labels = {normalize_key(label): label for label in row_labels} | dict(
        zip(row_labels, row_labels, strict=True)
    )
    column_labels = [
        canonical_labels.get(label) or canonical_labels.get(normalize_key(label), label)
        for label in table.header[1:]
    ]
    for labels, axis_name in ((row_labels, "rows"), (column_labels, "columns")):
        if len(set(labels)) < len(labels):
            duplicate = next(label for n, label in enumerate(labels) if label in labels[:n])
            raise DialectError(
                f'{table.path}: site "{duplicate}" has two {axis_name}. Rename or remove one.'
            )
    # A triangle without its diagonal needs no first row and no last column, or the reverse.
    is_shifted = row_labels[:-1] == column_labels[1:] or row_labels[1:] == column_labels[:-1]
    unmatched = sorted(set(row_labels).symmetric_difference(column_labels))
    if unmatched and not (
        (is_shifted or len(unmatched) == 1) and any("" in row for row in table.rows)
    ):
        raise DialectError(
            f"{table.path}: a distance table needs the same sites in rows and columns, but these "
            "are only in one: "
            f"{format_list([label or '(no name)' for label in unmatched])}. "
            "If the cells are measurements, use `data='numbers'`."
        )
    sites = Sites.from_ids(list(dict.fromkeys([*column_labels, *row_labels])))
    columns = np.array([sites.index[label] for label in column_labels])
    matrix = np.full((len(sites), len(sites)), np.nan)
    for row, label in enumerate(row_labels):
        matrix[sites.index[label], columns] = _parse_distances(
            table.rows[row][1:],
            lambda n, row=row: f'{table.format_location(row)}, column "{column_labels[n]}"',  # type: ignore[misc]
            missing,
        )

    def format_location(site: int) -> str:
        return table.format_location(row_labels.index(sites.ids[site]))

    return build_distances(sites.ids, matrix, provenance, format_location)


def add_matrix_header(grid: Grid) -> Grid:
    """Return `grid` with its row labels as the header if it is a matrix without a header.

    The sites of a square matrix without any labels are numbered from 1.
    """
    if _is_square_matrix(grid, label_count=0):
        note = f"{grid.path.name} has no labels: the sites are numbered in the order of its rows."
        rows = [[str(number), *row] for number, row in enumerate(grid.rows, 1)]
        grid = replace(grid, rows=rows, notes=(*grid.notes, note))
    elif not (_is_square_matrix(grid, label_count=1) or _is_lower_triangle(grid)):
        return grid
    header = ["", *(row[0] for row in grid.rows)]
    numbers = [grid.row_numbers[0] - 1, *grid.row_numbers]
    return replace(grid, rows=[header, *grid.rows], row_numbers=numbers)


def _is_square_matrix(grid: Grid, label_count: int) -> bool:
    """Return whether `grid` is square after `label_count` columns, and has a zero diagonal."""
    return len(grid.rows) > 2 and all(
        len(row) == len(grid.rows) + label_count and parse_number(row[index + label_count]) == 0
        for index, row in enumerate(grid.rows)
    )


def _is_lower_triangle(grid: Grid) -> bool:
    offsets = (len(row) - row.count("") - index for index, row in enumerate(grid.rows))
    first = next(offsets, 0)
    is_triangle = (
        len(grid.rows) > 2 and first in (1, 2) and all(offset == first for offset in offsets)
    )
    return is_triangle and all(parse_number(row[1]) is not None for row in grid.rows[1:])


def _parse_distances(
    cells: Sequence[str], format_location: Callable[[int], str], missing: Collection[str] = ()
) -> Floats:
    if missing:
        cells = ["" if cell in missing else cell for cell in cells]
    try:
        return np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        numbers = list(map(parse_number, cells))
    for index, cell in enumerate(cells):
        if numbers[index] is None and cell.lower() not in MISSING_NUMBER_MARKERS:
            raise DialectError(
                f'{format_location(index)}: "{cell[:40]}" is not a distance. '
                "Write a number, or leave it empty."
            )
    return np.array(numbers, float)


def build_distances(
    labels: Sequence[str],
    matrix: Floats,
    provenance: Provenance,
    format_location: Callable[[int], str],
) -> Distances:
    """Validate `matrix`, fill each missing cell from its transpose, and return the distances."""
    if len(labels) < 2:
        raise DialectError(f"{provenance.dataset}: distances need at least two sites.")
    # Separately rounded triangles can differ in the last digit.
    tolerance = 1e-5 * np.fmax(np.abs(matrix), 1e-4)
    violations = {
        "is negative or infinite": (matrix < -1e-9) | np.isinf(matrix),
        "is not 0. A table of similarities must be converted to distances first": np.diag(
            np.abs(matrix.diagonal()) > 1e-6
        ),
    }
    for problem, cells in violations.items():
        for a, b in np.argwhere(cells)[:1]:
            raise DialectError(
                f'{format_location(a)}: the distance {matrix[a, b]:g} from "{labels[a]}" '
                f'to "{labels[b]}" {problem}.'
            )
    for a, b in np.argwhere(np.abs(matrix - matrix.T) > tolerance)[:1]:
        raise DialectError(
            f'{format_location(a)}: the table is not symmetric: "{labels[a]}" to "{labels[b]}" is '
            f"{matrix[a, b]:g}, but the reverse is {matrix[b, a]:g}. Correct it, or keep one "
            "triangle and leave the other empty."
        )
    matrix = np.maximum(np.fmax(matrix, matrix.T), 0)
    np.fill_diagonal(matrix, 0)
    sites = Sites.from_ids(labels)
    order = np.argsort([sites.index[label] for label in labels])
    return Distances(sites, matrix[np.ix_(order, order)], provenance)
