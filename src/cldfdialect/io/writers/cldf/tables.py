"""Schema, IDs and rows of a single CLDF table."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pycldf

Columns = dict[str, Iterable[Any]]
ColumnSpec = Mapping[str, Any]
"""A CSVW column description."""

TERMS_URL = "http://cldf.clld.org/v1.0/terms.rdf#"
ID_COLUMN = {"name": "ID", "required": True, "propertyUrl": f"{TERMS_URL}id"}
LABEL_COLUMN = {
    "name": "Label",
    "dc:description": "The name in the source, which CLDF's IDs cannot hold",
}


def write_component(
    dataset: pycldf.Dataset,
    component: str,
    columns: Columns,
    *custom_specs: ColumnSpec,
    **properties: str,
) -> None:
    """Write `columns` as the table `component`.

    Each column is a standard column of the component or is described by one of `custom_specs`.
    """
    is_new = component not in dataset
    table = dataset.add_component(component, **properties) if is_new else dataset[component]
    spec_by_title = {spec.get("titles", spec["name"]): dict(spec) for spec in custom_specs}
    standard_names = [column.name for column in table.tableSchema.columns]
    dataset.remove_columns(
        table, *(name for name in standard_names if name in spec_by_title or name not in columns)
    )
    dataset.add_columns(table, *(spec for name, spec in spec_by_title.items() if name in columns))
    write_rows(table, zip(*(columns[name] for name in _get_header(table)), strict=True))


def write_rows(table: Any, rows: Iterable[Iterable[Any]]) -> None:
    with table.url.resolve(table.base).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_get_header(table))
        writer.writerows(rows)


def _get_header(table: Any) -> list[str]:
    return [str(column.titles or column.name) for column in table.tableSchema.columns]


def make_column_spec(title: str, used_titles: Collection[str]) -> tuple[str, ColumnSpec]:
    """Return a variant of `title` that is not in `used_titles`, and its column description.

    A title with characters that CSVW forbids in names gets a generated column name.
    """
    while title.casefold() in map(str.casefold, used_titles):
        title += "_"
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", title):
        return title, {"name": title}
    return title, {"name": f"Column.{len(used_titles) + 1}", "titles": title}


def make_cldf_ids(labels: Sequence[str], fallback: str) -> list[str]:
    """Return a unique, valid CLDF ID for each of `labels`. Valid labels are unchanged.

    `fallback` is the stem for a label that has no valid character.
    """
    used_ids = {label for label in labels if re.fullmatch(r"[a-zA-Z0-9_-]+", label)}
    valid_labels, duplicate_counts, ids = set(used_ids), Counter[str](), []
    for label in labels:
        name = label
        if label not in valid_labels:
            ascii_label = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
            stem = name = re.sub(r"[^a-zA-Z0-9-]+", "_", ascii_label).strip("_") or fallback
            while name in used_ids:
                duplicate_counts[stem] += 1
                name = f"{stem}_{duplicate_counts[stem] + 1}"
            used_ids.add(name)
        ids.append(name)
    return ids


def map_labels_to_ids(labels: Sequence[str], fallback: str) -> dict[str, str]:
    return dict(zip(labels, make_cldf_ids(labels, fallback), strict=True))
