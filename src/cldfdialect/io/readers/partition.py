"""Resolution of a partition spec (column, file, saved result or mapping) to areas."""

import os
import re
from collections import Counter
from functools import cache, partial
from pathlib import Path

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import PartitionSpec
from cldfdialect.io.readers.partition_table import (
    convert_pandas_to_rows,
    is_pandas_object,
    parse_partition_table,
)
from cldfdialect.io.readers.selection import (
    SiteMatcher,
    get_site_column,
    normalize_key,
    parse_path_argument,
)
from cldfdialect.model.area_method import AreaMethod
from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Column
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites

AssignmentRow = tuple[str, str, str]
"""The context for error messages, the site name and the group label."""


def resolve_partition(sites: Sites, spec: PartitionSpec, parameter: str) -> Areas:
    """Return the groups defined by `spec`: a site table column, a file, a saved result, a
    mapping, a pandas object or an `Areas` object.

    A site without a label is in no group. `parameter` is the name of the Python parameter that
    holds `spec`, for error messages.
    """
    provenance, spec_context = Provenance(), f"`{parameter}`"
    method = None
    if isinstance(spec, str | os.PathLike) and (saved := _read_cldf_areas(sites, spec)):
        spec, provenance = saved, saved.provenance
    if isinstance(spec, Areas):
        assigned = zip(spec.sites.ids, spec.assignment.tolist(), strict=True)
        rows = [(spec_context, site, spec.labels[area]) for site, area in assigned if area >= 0]
        method = spec.area_method
    elif is_pandas_object(spec):
        table = convert_pandas_to_rows(spec, parameter)
        rows, method = _read_table_partition(sites, table, spec_context, parameter)
    elif hasattr(spec, "items"):
        rows = [
            (spec_context, str(site), "" if label is None else str(label))
            for site, label in spec.items()
        ]
    elif isinstance(spec, os.PathLike) or _is_file_spec(sites, spec):
        path = parse_path_argument(os.fspath(spec))
        if path.suffix.lower() == ".json":
            from cldfdialect.io.readers.saved import read_saved_partition

            area_by_site, provenance, method = read_saved_partition(path)
            rows = [(str(path), site, area) for site, area in area_by_site.items()]
        else:
            from cldfdialect.io.readers.tables import read_rows

            rows, method = _read_table_partition(sites, read_rows(path), str(path), parameter)
        provenance = provenance.add_files(path)
    else:
        cells = get_site_column(sites, spec, parameter)
        rows = _unify_label_case(
            [(spec_context, *row) for row in zip(sites.ids, cells, strict=True)]
        )

    get_matcher, site_labels = cache(partial(SiteMatcher, sites)), [""] * len(sites)
    for context, name, label in rows:
        is_exact = isinstance(spec, Areas) and name in sites.index
        site = sites.index[name] if is_exact else get_matcher().find_index(name, context)
        if site_labels[site] not in ("", label):
            raise DialectError(
                f'{context}: site "{sites.ids[site]}" is in both '
                f'"{site_labels[site]}" and "{label}".'
            )
        site_labels[site] = label
    labels = tuple(sorted(set(filter(None, site_labels)), key=_make_natural_sort_key))
    if not labels:
        raise DialectError(f"{spec_context}: no site has a group in {spec}.")
    code_by_label = {"": -1, **{label: code for code, label in enumerate(labels)}}
    assignment = Column.from_rows(site_labels).lookup(code_by_label.__getitem__)
    return Areas(sites, labels, assignment, provenance, area_method=method)


def _read_cldf_areas(sites: Sites, spec: str | os.PathLike[str]) -> Areas | None:
    """Return the areas in saved CLDF output, or None if `spec` is not a directory or metadata
    file.
    """
    if isinstance(spec, str) and normalize_key(spec) in map(normalize_key, sites.columns):
        return None
    path = parse_path_argument(os.fspath(spec))
    if not (spec and os.path.isdir(path)) and not path.name.endswith("-metadata.json"):  # noqa: PTH112
        return None
    from cldfdialect.io.readers.cldf.results import read_saved_areas

    return read_saved_areas(path)


def _is_file_spec(sites: Sites, spec: str) -> bool:
    if normalize_key(spec) in map(normalize_key, sites.columns):
        return False
    return spec.startswith("@") or bool(Path(spec).suffix) or os.path.isfile(spec)  # noqa: PTH113


def _read_table_partition(
    sites: Sites, table: list[list[str]], location: str, parameter: str
) -> tuple[list[AssignmentRow], AreaMethod | None]:
    memberships, method = parse_partition_table(sites, table, location, parameter)
    return _unify_label_case([(location, *membership) for membership in memberships]), method


def _unify_label_case(rows: list[AssignmentRow]) -> list[AssignmentRow]:
    """Replace labels that differ only in case by their most frequent spelling."""
    label_counts = Counter(label for _, _, label in rows)
    canonical_labels = {
        normalize_key(label): label
        for label in sorted(sorted(label_counts, reverse=True), key=label_counts.__getitem__)
    }
    return [
        (context, site, canonical_labels[normalize_key(label)]) for context, site, label in rows
    ]


def _make_natural_sort_key(label: str) -> list[int | str]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", label)]
