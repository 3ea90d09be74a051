"""Readers for the sites and concepts referenced by the rows of a CLDF table."""

import math
from dataclasses import replace

import numpy as np
import pycldf

from cldfdialect.exceptions import format_suggestion
from cldfdialect.io.readers.cldf.table import CldfTable, make_cell_splitter
from cldfdialect.io.readers.tables import normalize_label
from cldfdialect.model.arrays import Column, Floats, Ints
from cldfdialect.model.build import build_concepts
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Concepts

_CONCEPT_TERMS = {
    "Concepticon_ID": "concepticonReference",
    "Concepticon_Gloss": "Concepticon_Gloss",
}


def read_sites(dataset: pycldf.Dataset, rows: CldfTable) -> tuple[Sites, Column[str]]:
    """Return the sites of the LanguageTable and the site ID of each row of `rows`."""
    site = rows.get_required_column("languageReference", "site")
    table = CldfTable.read_optional(dataset, "LanguageTable")
    if table is None:
        return Sites.from_ids(site.values), site
    labels, first_rows = _read_labels(table, "site")
    standard_indices = {
        table.get_column_index(term) for term in ("id", "name", "latitude", "longitude")
    }
    extra_columns = [
        name for index, name in enumerate(table.header) if name and index not in standard_indices
    ]
    sites = Sites.from_ids(
        list(labels.values()),
        names=table.get_column("name").take(first_rows).tolist(),
        latitude=_read_coordinates(table, "latitude", 90)[first_rows],
        longitude=_read_coordinates(table, "longitude", 180)[first_rows],
        columns={name: table.get_column(name).take(first_rows).tolist() for name in extra_columns}
        | _read_standard_columns(table, {"Macroarea": "macroarea"}, first_rows),
    )
    labels = _key_by_referenced_column(labels, table, rows, "languageReference")
    return sites, _map_site_labels(rows, site, labels, table)


def read_site_references(dataset: pycldf.Dataset, rows: CldfTable, name: str) -> Column[str]:
    """Return the site IDs referenced by the additional column `name` of `rows`."""
    table = CldfTable(dataset, "LanguageTable")
    return _map_site_labels(
        rows, rows.get_required_column(name, "site"), _read_labels(table, "site")[0], table
    )


def _map_site_labels(
    rows: CldfTable, site: Column[str], labels: dict[str, str], table: CldfTable
) -> Column[str]:
    for name in site.values:
        if name not in labels:
            raise rows.make_value_error(
                site, name, _format_unknown_reference("site", name, labels, table)
            )
    return site.map(labels.__getitem__)


def read_concepts(
    dataset: pycldf.Dataset, rows: CldfTable
) -> tuple[Concepts, Column[tuple[str, ...]]]:
    """Return the concepts of the ParameterTable and the concept IDs of each row of `rows`.

    CLDF allows several concepts per form, or none unless the column is required.
    """
    schema = rows.get_schema("parameterReference")
    if schema and not schema.inherit("required") and any(rows.get_cells("parameterReference")):
        cells = rows.get_column("parameterReference")
    else:
        cells = rows.get_required_column("parameterReference", "concept")
    references = cells.map(make_cell_splitter(schema))
    referenced_ids = dict.fromkeys(name for names in references.values for name in names)
    table = CldfTable.read_optional(dataset, "ParameterTable")
    if table is None:
        return build_concepts(dict.fromkeys(referenced_ids, "")), references
    label_by_id, first_rows = _read_labels(table, "concept")
    labels = _key_by_referenced_column(label_by_id, table, rows, "parameterReference")
    for names in references.values:
        for name in set(names) - labels.keys():
            raise rows.make_value_error(
                references, names, _format_unknown_reference("concept", name, labels, table)
            )
    titles = table.get_column("name").take(first_rows).tolist()
    concepts = build_concepts(dict(zip(label_by_id.values(), titles, strict=True)))
    row_by_label = dict(zip(label_by_id.values(), first_rows, strict=True))
    concept_rows = np.array([row_by_label[concept] for concept in concepts.ids], int)
    columns = _read_standard_columns(table, _CONCEPT_TERMS, concept_rows)
    concepts = replace(concepts, columns={name: tuple(cells) for name, cells in columns.items()})
    return concepts, references.map(lambda names: tuple(labels[name] for name in names))


def _read_standard_columns(
    table: CldfTable, terms: dict[str, str], rows: Ints
) -> dict[str, list[str]]:
    """Return the `rows` of each nonempty column in `terms`, which maps names to CLDF properties."""
    columns = {
        name: table.get_column(term if table.get_schema(term) else name).take(rows).tolist()
        for name, term in terms.items()
    }
    return {name: cells for name, cells in columns.items() if any(cells)}


def _read_labels(table: CldfTable, noun: str) -> tuple[dict[str, str], Ints]:
    """Return the mapping from CLDF IDs to labels, and the first row index of each ID.

    CLDF IDs have a restricted character set, so an imported atlas stores its original IDs in a
    `Label` column.
    """
    ids = table.get_required_column("id", f"{noun}'s ID").tolist()
    first_row_by_id: dict[str, int] = {}
    for row, name in enumerate(ids):
        if table.get_row(first_row_by_id.setdefault(name, row)) != table.get_row(row):
            raise table.make_row_error(
                row,
                f'the {noun} "{name}" is also in line {table.line_numbers[first_row_by_id[name]]}, '
                "with different values. Rename or merge the rows.",
            )
    first_rows = np.array(list(first_row_by_id.values()), int)
    labels = table.get_column("Label").map(normalize_label).take(first_rows).tolist()
    has_unique_labels = all(labels) and len(set(labels)) == len(labels)
    return dict(
        zip(first_row_by_id, labels if has_unique_labels else first_row_by_id, strict=True)
    ), first_rows


def _key_by_referenced_column(
    label_by_id: dict[str, str], table: CldfTable, rows: CldfTable, term: str
) -> dict[str, str]:
    """Return the labels by the column of `table` that the foreign key `term` of `rows` names."""
    name = rows.get_referenced_column(term)
    if table.get_column_index(name) in (None, table.get_column_index("id")):
        return label_by_id
    labels: dict[str, str] = {}
    pairs = zip(table.get_column(name).tolist(), table.get_column("id").tolist(), strict=True)
    for row, (key, row_id) in enumerate(pairs):
        if key and labels.setdefault(key, label_by_id[row_id]) != label_by_id[row_id]:
            raise table.make_row_error(
                row, f'the {name} "{key}" is not unique, but {rows.location} refers to rows by it.'
            )
    return labels


def _format_unknown_reference(noun: str, name: str, known: dict[str, str], table: CldfTable) -> str:
    return f'the {noun} "{name}" is not in {table.location}.{format_suggestion(name, known)}'


def _read_coordinates(table: CldfTable, term: str, limit: int) -> Floats:
    column = table.get_column(term)

    def parse_degrees(text: str) -> float:
        try:
            degrees = float(text.replace(",", ".") or "nan")
        except ValueError:
            degrees = math.inf
        if abs(degrees) > limit:
            message = f'the {term} "{text}" is not a number between -{limit} and {limit}.'
            raise table.make_value_error(column, text, message)
        return degrees

    return column.lookup(parse_degrees, float)
