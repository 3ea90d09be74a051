"""Reader for tables with one form per row: spreadsheets, LingPy, EDICTOR and `forms.csv`."""

from dataclasses import replace
from typing import cast

import numpy as np

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.atlas.entries import Entries
from cldfdialect.io.readers.geography.site_table import build_sites_from_rows
from cldfdialect.io.readers.layout.model import ColumnRole, TableLayout
from cldfdialect.io.readers.layout.names import has_name
from cldfdialect.model.arrays import Column, factorize_keys
from cldfdialect.model.build import build_concepts
from cldfdialect.model.sites import Sites


def read_long(layout: TableLayout, merge: str | None) -> Entries:
    """Read a long table. `merge` names the column by which speakers will be pooled."""
    table = layout.table

    def encode_optional(role: ColumnRole) -> Column[str] | None:
        column = layout.find_column(role)
        return None if column is None else table.encode_column(column)

    site, concept = layout.roles.index("site"), layout.roles.index("concept")
    site_labels = table.get_labels(site, "site")
    concept_labels = table.get_labels(concept, "concept")
    tokens = encode_optional("segments")
    forms = encode_optional("form") or cast(Column[str], tokens).map(_join_segments)
    if tokens is None and not any(forms.values):
        raise DialectError(f"{table.path} has no forms: their column is empty.")
    sites = _build_sites(layout, site, site_labels)
    if merge and table.find_column(merge) == site:  # The speakers are already pooled by site.
        sites = replace(sites, columns={**sites.columns, merge: sites.ids})
    details = layout.get_columns("form metadata")
    unused = [
        table.header[n] for n in details if not has_name(table, n, ("id", "alignment", "cogid"))
    ]
    return Entries(
        sites,
        build_concepts(dict.fromkeys(concept_labels.values, "")),
        site_labels,
        concept_labels,
        forms,
        table.format_location,
        value=encode_optional("value"),
        details={table.header[n]: table.encode_column(n) for n in details},
        tokens=None if tokens is None else tokens.map(lambda cell: tuple(cell.split())),
        cognate_sets=encode_optional("cognates"),
        by_morpheme=any(has_name(table, n, ["cogids"]) for n in layout.get_columns("cognates")),
        notes=[f"{table.path.name}: not analysed: {format_list(unused)}."] if unused else [],
    )


def _join_segments(segments: str) -> str:
    return segments.replace(" ", "")


def _build_sites(layout: TableLayout, site: int, labels: Column[str]) -> Sites:
    """Return the sites with their metadata. Conflicting coordinates raise `DialectError`."""
    first_rows, site_indices = factorize_keys(labels.codes)
    columns, rows = layout.get_columns("site metadata"), set(first_rows.tolist())
    for column in columns:
        codes = layout.table.encode_column(column).codes
        rows.update(np.flatnonzero(codes != codes[first_rows][site_indices]).tolist())
    return build_sites_from_rows(layout.table, site, columns, sorted(rows))
