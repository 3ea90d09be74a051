"""Reader for atlas tables: sites along one axis and items along the other."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.atlas.entries import Entries
from cldfdialect.io.readers.geography.site_table import build_sites_from_rows
from cldfdialect.io.readers.layout import names
from cldfdialect.io.readers.layout.model import TableLayout
from cldfdialect.io.readers.layout.sample import is_code
from cldfdialect.io.readers.tables import TextTable, normalize_label
from cldfdialect.io.readers.tables.layout import drop_unused_values
from cldfdialect.model.arrays import Column, Ints
from cldfdialect.model.build import build_concepts
from cldfdialect.model.sites import Sites

_LONG_TABLE_HINT = (
    " If each row is one form, set `site_column`, `concept_column` and `form_column`."
)


def read_wide(layout: TableLayout) -> Entries:
    """Read a table with the sites in its rows or in its columns."""
    table, is_transposed = layout.table, layout.orientation == "sites in columns"
    row_kind, column_kind = ("item", "site") if is_transposed else ("site", "item")
    label_column = layout.roles.index("concept" if is_transposed else "site")
    columns = layout.get_columns("form")
    if not (columns and table.rows):
        raise DialectError(
            f"{table.path} has no forms beside the {row_kind}s in "
            f"{table.format_column_name(label_column)}. Set `site_column` or `concept_column`."
        )
    _reject_missing_header(table, column_kind)
    notes = _describe_metadata(layout, row_kind, column_kind)
    for column in columns:
        if not table.header[column]:
            raise DialectError(
                f"{table.format_column_location(column)}: the column has no name. "
                f"Name its {column_kind}, or skip it with "
                f"`ignore_columns={table.get_column_reference(column)!r}`."
            )
    cells = table.all_cells
    codes = cells.codes.reshape(len(table.rows), -1)
    labels = _get_row_labels(layout, label_column, row_kind, notes)
    continuations = [row for row, label in enumerate(labels) if not label]
    # A tab makes the key of a continuation row distinct from every label.
    keys = [label or f"\t{row}" for row, label in enumerate(labels)]
    rows = _deduplicate_labels(
        keys, codes, row_kind, "row", table.row_numbers, table.format_location
    )
    for row in continuations:
        labels[row] = labels[row - 1]
    unique_indices = _deduplicate_labels(
        [table.header[n] for n in columns],
        codes.T[columns],
        column_kind,
        "column",
        [table.column_numbers[n] for n in columns],
        lambda n: table.format_column_location(columns[n]),
    )
    columns = [columns[n] for n in unique_indices]

    # Sorted column-major order is the order in which a Wordlist stores its responses.
    rows.sort(key=labels.__getitem__)
    columns.sort(key=table.header.__getitem__)
    column_indices, row_indices = np.indices((len(columns), len(rows)), np.int32).reshape(2, -1)
    row_labels = Column([labels[row] for row in rows], row_indices)
    column_labels = Column([table.header[column] for column in columns], column_indices)
    site, concept = (column_labels, row_labels) if is_transposed else (row_labels, column_labels)
    return Entries(
        _build_column_sites(layout, columns)
        if is_transposed
        else _build_row_sites(layout, label_column, rows, site.values),
        build_concepts(dict.fromkeys(concept.values, "")),
        site,
        concept,
        drop_unused_values(Column(cells.values, codes[rows].T[columns].ravel())),
        lambda n: f'{table.format_location(rows[row_indices[n]])}, column "{column_labels[n]}"',
        notes=notes,
    )


def _describe_metadata(layout: TableLayout, row_kind: str, column_kind: str) -> list[str]:
    """Return warnings that name the rows and columns that are not analysed."""
    table, notes = layout.table, []
    metadata = [*layout.get_columns("site metadata"), *layout.get_columns("concept metadata")]
    if titles := [table.header[column] for column in metadata if table.header[column]]:
        notes.append(
            f"These columns describe the {row_kind}s, and are no {column_kind}s: "
            f"{format_list(list(dict.fromkeys(titles)))}."
        )
    if titles := list(map(table.format_column_name, layout.get_columns("ignored"))):
        notes.append(f"These columns hold no forms, and are skipped: {format_list(titles)}.")
    if titles := [title for title, _ in layout.metadata_rows.values()]:
        notes.append(f"These rows describe the sites, and are no items: {format_list(titles)}.")
    return notes


def _get_row_labels(
    layout: TableLayout, label_column: int, row_kind: str, notes: list[str]
) -> list[str]:
    """Return the row labels, and append to `notes` how empty or repeated glosses were resolved.

    A row that continues the item above it has an empty label.
    """
    table = layout.table
    labels = list(map(normalize_label, table.get_cells(label_column)))
    counts = Counter(filter(None, labels))
    if row_kind == "site" or len(counts) == len(labels):
        return table.get_labels(label_column, row_kind).tolist()
    if 2 * len(counts) <= counts.total() or not labels[0]:  # It is probably a long table.
        return table.get_labels(label_column, row_kind).tolist()
    is_numbered = label_column > 0 and any(map(is_code, table.get_cells(0)))
    numbers = table.get_cells(0) if is_numbered else [""] * len(labels)
    first_rows: dict[str, int] = {}
    distinct = {
        label
        for row, label in enumerate(labels)
        if label and table.rows[first_rows.setdefault(label, row)] != table.rows[row]
    }
    if distinct:
        glosses = format_list(sorted(distinct))
        notes.append(f"Each row of these glosses is an item of its own: {glosses}.")
    labels = [
        f"{label} ({number or f'row {row_number}'})" if label in distinct else label or number
        for label, number, row_number in zip(labels, numbers, table.row_numbers, strict=True)
    ]
    if continued := [
        str(n) for n, label in zip(table.row_numbers, labels, strict=True) if not label
    ]:
        notes.append(
            "These rows have no gloss, and are read as further forms of the item above: "
            f"{format_list(continued)}."
        )
    return labels


def _build_row_sites(
    layout: TableLayout, label_column: int, rows: Sequence[int], ids: Sequence[str]
) -> Sites:
    table, columns = layout.table, layout.get_columns("site metadata")
    if not columns:
        return Sites.from_ids(ids)
    # An item such as "name" must not be taken for a site column.
    header = [name if n in (label_column, *columns) else "" for n, name in enumerate(table.header)]
    if not header[0] and not all(map(str.isdigit, table.get_cells(0))):
        header[0] = "Group"
    table = replace(table, header=header)
    return build_sites_from_rows(table, label_column, columns, rows)


def _build_column_sites(layout: TableLayout, columns: Sequence[int]) -> Sites:
    table, metadata = layout.table, layout.metadata_rows.values()
    if not metadata:
        return Sites.from_ids([table.header[column] for column in columns])
    header = ["", *(title for title, _ in metadata)]
    transposed = TextTable(
        table.path,
        [[table.header[column], *(cells[column] for _, cells in metadata)] for column in columns],
        [next(iter(layout.metadata_rows))] * len(columns),
        header=header,
        column_numbers=list(range(1, len(header) + 1)),
    )
    return build_sites_from_rows(transposed, 0, range(len(header)), range(len(columns)))


def _reject_missing_header(table: TextTable, column_kind: str) -> None:
    """Raise `DialectError` if the header appears to be a data row, which would otherwise be
    lost.
    """
    if names.has_name(
        table, 0, names.INDEX_NAMES, names.SITE_NAMES, names.CONCEPT_NAMES, ("", "name")
    ):
        return
    cells, titles = table.all_cells, table.header[1:]
    code_by_text = {text: code for code, text in enumerate(cells.values)}
    codes = cells.codes.reshape(len(table.rows), -1)[:, 1:]
    recurs = (codes == [code_by_text.get(name, -1) if name else -1 for name in titles]).any(axis=0)
    if recurs.sum() > max(2, len(titles) / 2):
        raise DialectError(
            f'{table.path}: the row of "{table.header[0]}" looks like data, since most of its '
            f"cells recur below. Add a header that names the {column_kind}s or, "
            "if this is the header, empty its first cell."
        )


def _deduplicate_labels(
    labels: Sequence[str],
    codes: Ints,
    label_kind: str,
    axis_name: str,
    numbers: Sequence[int],
    format_location: Callable[[int], str],
) -> list[int]:
    """Return the index of the first row or column with each label.

    Raise `DialectError` if a duplicate label has different `codes`.
    """
    index_by_label: dict[str, int] = {}
    for index, label in enumerate(labels):
        first_index = index_by_label.setdefault(label, index)
        if first_index != index and (codes[first_index] != codes[index]).any():
            raise DialectError(
                f'{format_location(index)}: {label_kind} "{label}" is also in '
                f"{axis_name} {numbers[first_index]}, with other forms. "
                f"Rename or merge the {axis_name}s."
                + (_LONG_TABLE_HINT if 2 * len(set(labels)) <= len(labels) > 2 else "")
            )
    return list(index_by_label.values())
