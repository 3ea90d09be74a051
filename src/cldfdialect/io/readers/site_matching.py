"""Joining a dataset's sites with the coordinates, outline and columns of a map or site table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cldfdialect.io.readers.selection import normalize_key
from cldfdialect.io.readers.tables.layout import SITE_COLUMNS
from cldfdialect.model.arrays import Ints
from cldfdialect.model.sites import Sites


def _normalize_loosely(label: str) -> str:
    """Remove accents, case, spaces and punctuation, so that `7_sillano` matches `7 Sillano`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", label).casefold())


def match_sites(sites: Sites, site_table: Sites) -> Ints:
    """Return the index of each site in `site_table`, or -1. Exact matches take precedence."""
    site_labels = [sites.ids, sites.names]
    table_labels = [site_table.ids, site_table.names]
    table_labels += [
        cells for name, cells in site_table.columns.items() if name.lower() in SITE_COLUMNS
    ]
    table_indices = np.full(len(sites), -1)
    for key in (str, normalize_key, _normalize_loosely):
        for labels in site_labels:
            for candidates in table_labels:
                _match_by_key(
                    labels, candidates, key, table_indices, allow_shared=labels is sites.names
                )
    # One side may have only the numeric prefixes of the other side's IDs.
    if all(label.isdigit() for label in site_table.ids) != all(
        label.isdigit() for label in sites.ids
    ):
        _match_by_key(
            sites.ids, site_table.ids, _get_numeric_prefix, table_indices, allow_shared=False
        )
    return table_indices


def _get_numeric_prefix(label: str) -> str:
    return re.sub(r"^0+(?=\d)|\D.*", "", label)


def _match_by_key(
    labels: Sequence[str],
    candidates: Sequence[str],
    key: Callable[[str], str],
    table_indices: Ints,
    allow_shared: bool,
) -> None:
    """Fill `table_indices` for the unmatched sites whose key equals that of exactly one unused
    candidate.

    With `allow_shared`, several sites (speakers of one location) can match the same candidate.
    """
    unmatched_keys = {
        site: key(labels[site]) for site in np.flatnonzero(table_indices < 0).tolist()
    }
    if not unmatched_keys:
        return
    used_rows = set(table_indices.tolist())
    unused_rows = [
        (key(label), row) for row, label in enumerate(candidates) if row not in used_rows
    ]
    candidate_counts, site_counts = (
        Counter(name for name, _ in unused_rows),
        Counter(unmatched_keys.values()),
    )
    row_by_key = dict(unused_rows)
    for site, name in unmatched_keys.items():
        if name and candidate_counts[name] == 1 and (allow_shared or site_counts[name] == 1):
            table_indices[site] = row_by_key[name]


def join_site_table(sites: Sites, site_table: Sites, table_indices: Ints) -> Sites:
    """Return `sites` updated with the non-empty values of their rows in `site_table`."""
    pairs = [(site, row) for site, row in enumerate(table_indices.tolist()) if row >= 0]

    def update_cells(old_cells: Sequence[str], new_cells: Sequence[str]) -> tuple[str, ...]:
        cells = list(old_cells)
        for site, row in pairs:
            cells[site] = new_cells[row] or cells[site]
        return tuple(cells)

    latitude, longitude = sites.latitude.copy(), sites.longitude.copy()
    located = site_table.located
    regions = dict(sites.regions)
    for site, row in pairs:
        if located[row]:
            latitude[site], longitude[site] = site_table.latitude[row], site_table.longitude[row]
        if site_table.ids[row] in site_table.regions:
            regions[sites.ids[site]] = site_table.regions[site_table.ids[row]]
    columns = dict(sites.columns)
    name_by_key = {normalize_key(name): name for name in columns}
    for name, cells in site_table.columns.items():
        name = name_by_key.get(normalize_key(name), name)
        columns[name] = update_cells(columns.get(name, [""] * len(sites)), cells)
    names = [
        name if name != label else ""
        for label, name in zip(site_table.ids, site_table.names, strict=True)
    ]
    return replace(
        sites,
        names=update_cells(sites.names, names),
        latitude=latitude,
        longitude=longitude,
        columns=columns,
        outline=site_table.outline or sites.outline,
        regions=regions,
    )


def find_unmatched_ids(site_table: Sites, table_indices: Ints) -> list[str]:
    """Return the IDs in `site_table` that match no site, except polygons, which belong to the
    outline.
    """
    unmatched_ids = site_table.get_ids(~np.isin(np.arange(len(site_table)), table_indices))
    return [site_id for site_id in unmatched_ids if site_id not in site_table.regions]
