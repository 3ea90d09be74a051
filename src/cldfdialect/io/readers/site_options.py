"""Application of the `sites`, `merge`, `exclude` and `reference` options to a loaded dataset."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from os import PathLike
from pathlib import Path

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.dispatch import Loaded
from cldfdialect.io.readers.geography import read_sites
from cldfdialect.io.readers.geography.site_table import (
    LATITUDE_COLUMNS,
    build_sites_from_rows,
    find_site_id_column,
)
from cldfdialect.io.readers.merge import pool_distances, pool_sites, pool_wordlist
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.io.readers.selection import (
    get_selection_path,
    get_site_column,
    normalize_key,
    select_sites,
)
from cldfdialect.io.readers.site_matching import find_unmatched_ids, join_site_table, match_sites
from cldfdialect.io.readers.tables import WORKBOOK_SUFFIXES, Grid, find_table, read_grid
from cldfdialect.io.readers.tables.dataframe import (
    DATAFRAME_NAME,
    convert_to_grid,
    is_pandas_object,
)
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist

SiteSpec = str | PathLike[str] | Iterable[str] | None


def read_site_option(options: LoadOptions) -> Sites | None:
    """Read the file or pandas object in `options.sites`, if there is one."""
    source = options.sites
    if source is None:
        return None
    if is_pandas_object(source):
        grid = convert_to_grid(source)
    elif not isinstance(source, str | PathLike):
        raise DialectError(f"`sites` must be a path or a DataFrame, not a {type(source).__name__}.")
    elif (path := expand_user_path(source)).suffix.lower() in WORKBOOK_SUFFIXES:
        grid = read_grid(path, select_sheet=_select_site_sheet)
    else:
        return read_sites(path, options.encoding)
    table = find_table(grid)
    if not table.rows:
        raise DialectError(f"{table.path} lists no sites.")
    columns, rows = range(len(table.header)), range(len(table.rows))
    return build_sites_from_rows(table, find_site_id_column(table), columns, rows)


def _select_site_sheet(sheets: Sequence[Grid]) -> Grid:
    """Return the first of `sheets` with a latitude column, or else the first."""
    return max(
        sheets,
        key=lambda sheet: any(
            cell.lower() in LATITUDE_COLUMNS for row in sheet.rows[:3] for cell in row
        ),
    )


def apply_site_options(
    loaded: Loaded,
    site_table: Sites | None,
    sites_path: Path | None,
    merge: str | None,
    exclude: SiteSpec,
    reference: SiteSpec,
) -> Loaded:
    """Apply the site options to `loaded`. `site_table` holds the sites read from `sites_path`,
    which is None for a DataFrame.

    With `merge`, each option can refer either to the speakers or to the merged sites.
    """
    pending_specs = {
        option: spec if isinstance(spec, str | PathLike) else list(spec)
        for option, spec in (("exclude", exclude), ("reference", reference))
        if spec is not None
    }
    if merge and merge != loaded.provenance.steps.get("load", {}).get("merge"):
        if site_table and _describes_speakers(site_table, loaded.sites, merge):
            loaded, site_table = _attach_site_table(loaded, site_table, sites_path), None
        for option, spec in list(pending_specs.items()):
            with suppress(DialectError):  # On failure, retry below with the merged sites.
                loaded = _mark_sites(loaded, option, spec)
                del pending_specs[option]
        loaded = _merge_speakers(loaded, merge)
    if site_table is not None:
        loaded = _attach_site_table(loaded, site_table, sites_path)
    for option, spec in pending_specs.items():
        loaded = _mark_sites(loaded, option, spec)
    return loaded


def _describes_speakers(site_table: Sites, speakers: Sites, merge: str) -> bool:
    """Return whether `site_table` describes the speakers rather than the merged sites."""
    has_column = normalize_key(merge) in map(normalize_key, speakers.columns)
    return not has_column or bool((match_sites(speakers, site_table) >= 0).mean() > 0.5)


def _attach_site_table(loaded: Loaded, site_table: Sites, sites_path: Path | None) -> Loaded:
    table_indices = match_sites(loaded.sites, site_table)
    provenance = loaded.provenance.add_files(*filter(None, [sites_path]))
    sites_path = sites_path or Path(DATAFRAME_NAME)
    provenance = provenance.add_step("load", sites=sites_path.name)
    if (table_indices >= 0).any():
        if missing_ids := loaded.sites.get_ids(table_indices < 0):
            provenance = emit_warnings(
                provenance,
                f"{sites_path.name} lacks {format_count(len(missing_ids), 'site')}: "
                f"{format_list(missing_ids)}.",
            )
    elif find_unmatched_ids(site_table, table_indices):
        concept_ids = loaded.concepts.ids if isinstance(loaded, Wordlist) else ()
        is_transposed = 2 * len(site_table.index.keys() & concept_ids) > len(concept_ids)
        raise DialectError(
            f"{sites_path} has none of the sites of {provenance.dataset}: it lists "
            f"{format_list(site_table.ids, 3)}, and the data have "
            f"{format_list(loaded.sites.ids, 3)}. "
            + (
                "Sites and concepts seem to be swapped: use `transpose=True` for sites in "
                "columns, or `site_column` for sites in rows."
                if is_transposed
                else "Use the same site IDs in both."
            )
        )
    return replace(
        loaded,
        sites=join_site_table(loaded.sites, site_table, table_indices),
        provenance=provenance,
    )


def _mark_sites(loaded: Loaded, option: str, spec: str | PathLike[str] | Iterable[str]) -> Loaded:
    """Set the `option` flag ("exclude" or "reference") of the sites selected by `spec`."""
    sites, provenance = loaded.sites, loaded.provenance
    mask = select_sites(sites, spec, option)
    if option == "exclude":
        sites = replace(sites, excluded=(mask := mask | sites.excluded))
    else:
        sites = replace(sites, reference=(mask := mask | sites.reference))
    if path := get_selection_path(spec):
        provenance = provenance.add_files(path)
    provenance = provenance.add_step("load", **{option: sites.get_ids(mask)})
    return replace(loaded, sites=sites, provenance=provenance)


def _merge_speakers(loaded: Loaded, column: str) -> Loaded:
    """Pool the speakers that have the same value in `column` into one site."""
    speakers = loaded.sites
    values = get_site_column(speakers, column, "merge")
    if not any(values):
        raise DialectError(
            f'`merge`: the column "{column}" is empty. It must hold the site of each speaker.'
        )
    counted_values = set(compress(values, speakers.counted)) - {""}
    merged_site_ids = [
        # Excluded and reference speakers are not pooled with counted ones.
        f"{value}: {speaker}" if value in counted_values and not is_counted else value or speaker
        for speaker, value, is_counted in zip(speakers.ids, values, speakers.counted, strict=True)
    ]
    sites = pool_sites(speakers, merged_site_ids)
    notes = [
        f"Pooled {format_count(len(speakers), 'speaker')} into {format_count(len(sites), 'site')}."
    ]
    if unassigned := [
        speaker for speaker, value in zip(speakers.ids, values, strict=True) if not value
    ]:
        notes.append(
            f"These have no {column} and stay sites of their own: {format_list(unassigned)}."
        )
    loaded = replace(
        loaded, provenance=emit_warnings(loaded.provenance.add_step("load", merge=column), *notes)
    )
    if isinstance(loaded, Wordlist):
        return pool_wordlist(loaded, sites, merged_site_ids)
    if isinstance(loaded, Distances):
        return pool_distances(loaded, sites, merged_site_ids)
    return loaded.pool_sites(sites, merged_site_ids)
