"""Reader for CLDF datasets with categorical or numeric values."""

import json
from dataclasses import replace
from typing import Any

import csvw
import numpy as np
import pycldf
from csvw.datatypes import DATATYPES

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.atlas.entries import Entries, convert_to_wordlist
from cldfdialect.io.readers.cldf.metadata import add_dataset_provenance
from cldfdialect.io.readers.cldf.references import read_concepts, read_sites
from cldfdialect.io.readers.cldf.table import CldfTable, make_cell_splitter
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.tables import MISSING_NUMBER_MARKERS, parse_number
from cldfdialect.model.arrays import Column
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.wordlist import DataKind, Wordlist

Items = Column[tuple[str, ...]]

_NUMERIC_TYPES = tuple(DATATYPES[name] for name in ("decimal", "float"))


def has_forms(dataset: pycldf.Dataset) -> bool:
    """Return whether forms are the primary data. A StructureDataset may list forms only as
    examples.
    """
    is_about_values = dataset.module == "StructureDataset" and "ValueTable" in dataset
    return "FormTable" in dataset and not is_about_values


def read_values(dataset: pycldf.Dataset, reading: ReadOptions, provenance: Provenance) -> Wordlist:
    """Read the values of a StructureDataset, or the forms of a Wordlist, as categories or
    numbers.
    """
    uses_forms = has_forms(dataset)
    table = CldfTable(dataset, "FormTable" if uses_forms else "ValueTable")
    if not len(table):
        raise DialectError(f"{table.location} has no rows.")
    sites, site = read_sites(dataset, table)
    concepts, references = read_concepts(dataset, table)
    value = table.get_column("value")
    if uses_forms:
        kind, items = reading.data, table.get_list_column("form")
    else:
        items, is_declared_numeric = _parse_value_column(dataset, table)
        kind = reading.data or _infer_data_kind(table, items, is_declared_numeric)
        items = items if kind == "numbers" else read_categories(dataset, table, items)

    expanded = [
        (row, concept, text)
        for row, (row_concepts, texts) in enumerate(
            zip(references.tolist(), items.tolist(), strict=True)
        )
        for concept in row_concepts
        for text in texts or ("",)
    ]
    rows = np.array([row for row, _, _ in expanded])
    entries = Entries(
        sites,
        concepts,
        site.take(rows),
        Column.from_rows([concept for _, concept, _ in expanded]),
        Column.from_rows([text for _, _, text in expanded]),
        lambda row: f"{table.location}, line {table.line_numbers[rows[row]]}",
        value=value.take(rows) if any(value.values) else None,
        details={name: cells.take(rows) for name, cells in table.get_source_columns().items()},
        has_variants=False,
        notes=table.notes
        + ([] if reading.data else [f"The values are read as {kind}; --data changes that."]),
    )
    return convert_to_wordlist(
        entries, replace(reading, data=kind), add_dataset_provenance(dataset, provenance)
    )


def _parse_value_column(dataset: pycldf.Dataset, table: CldfTable) -> tuple[Items, bool]:
    """Return the values of each row, and whether all are declared as numeric."""
    specs, default_schema = _read_column_specs(dataset), table.get_schema("value")
    parameter, value = table.get_column("parameterReference"), table.get_column("value")
    pairs = Column.from_rows(list(zip(parameter.tolist(), value.tolist(), strict=True)))

    def parse_values(pair: tuple[str, str]) -> tuple[str, ...]:
        schema = specs.get(pair[0], default_schema)
        items, datatype = make_cell_splitter(schema)(pair[1]), _get_numeric_type(schema)
        if not (datatype and datatype.format):
            return items
        try:
            return tuple(str(datatype.read(item)) for item in items)
        except ValueError:
            message = f'"{pair[1]}" does not match the declared number format.'
            raise table.make_value_error(pairs, pair, message) from None

    return pairs.map(parse_values), all(
        _get_numeric_type(specs.get(name, default_schema)) for name in parameter.values
    )


def _read_column_specs(dataset: pycldf.Dataset) -> dict[str, csvw.Column]:
    """Return the CSVW column description of each parameter that has a ColumnSpec."""
    table, specs = CldfTable.read_optional(dataset, "ParameterTable"), {}
    if table is None:
        return {}
    rows = zip(
        table.get_column("id").tolist(), table.get_column("columnSpec").tolist(), strict=True
    )
    for row, (name, text) in enumerate(rows):
        try:
            if spec := json.loads(text or "null"):
                specs[name] = csvw.Column.fromvalue(spec)
        except Exception as error:  # csvw reports a malformed description in many ways.
            raise table.make_row_error(
                row, f"the ColumnSpec is not a valid column description: {error}"
            ) from error
    return specs


def _get_numeric_type(schema: Any) -> csvw.Datatype | None:
    datatype = schema and schema.inherit("datatype")
    return datatype if datatype and issubclass(datatype.basetype, _NUMERIC_TYPES) else None


def _infer_data_kind(table: CldfTable, values: Items, is_declared_numeric: bool) -> DataKind:
    """Return "numbers" if there are no codes and the values are declared numeric or include
    non-integers, else "categories".
    """
    texts = (text for items in values.values for text in items)
    numbers = [parse_number(text) for text in texts if text.lower() not in MISSING_NUMBER_MARKERS]
    if None in numbers or any(table.get_column("codeReference").values):
        return "categories"
    return (
        "numbers"
        if is_declared_numeric or any(number and number % 1 for number in numbers)
        else "categories"
    )


def read_categories(dataset: pycldf.Dataset, table: CldfTable, values: Items) -> Items:
    """Return the names of each row's codes, or its `values` if it has no code."""
    names: dict[str, str] = {}
    if codes := CldfTable.read_optional(dataset, "CodeTable"):
        ids, features, titles = (
            codes.get_column(term).tolist() for term in ("id", "parameterReference", "name")
        )
        if len(set(zip(features, titles, strict=True))) == len(ids):
            names = dict(zip(ids, titles, strict=True))
    code_names = table.get_list_column("codeReference").map(
        lambda code_ids: tuple(names.get(code_id) or code_id for code_id in code_ids)
    )
    return Column.from_rows(
        [
            row_names or row_values
            for row_names, row_values in zip(code_names.tolist(), values.tolist(), strict=True)
        ]
    )
