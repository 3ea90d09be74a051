"""The public function `load`."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from cldfdialect._utils.options import Pathlike, Selection, document_options
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.checks.coordinates import find_placeholder_positions
from cldfdialect.io.readers.checks.warnings import iter_site_warnings, iter_wordlist_warnings
from cldfdialect.io.readers.dispatch import Loaded, read_dataset
from cldfdialect.io.readers.location import locate_dataset
from cldfdialect.io.readers.options import LoadOptions, SiteTable, TableOptions
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.result import Atlas
from cldfdialect.io.readers.segmentation.diacritics import strip_segment
from cldfdialect.io.readers.segmentation.mapping import map_segments
from cldfdialect.io.readers.segmentation.tones import unify_tones
from cldfdialect.io.readers.site_options import apply_site_options, read_site_option
from cldfdialect.io.readers.tables.dataframe import (
    DATAFRAME_NAME,
    convert_to_grid,
    is_pandas_object,
)
from cldfdialect.model.exclusion import record_withheld_terms
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.wordlist import Wordlist

if TYPE_CHECKING:
    from pandas import DataFrame

type Dataset = Pathlike | DataFrame | Loaded


@document_options(LoadOptions)
def load(
    dataset: Dataset,
    *,
    sites: SiteTable | None = None,
    exclude: Selection | None = None,
    reference: Selection | None = None,
    merge: str | None = None,
    diacritics: str | None = None,
    data: str | None = None,
    transpose: bool = False,
    site_column: str | None = None,
    concept_column: str | None = None,
    form_column: str | None = None,
    ignore_columns: Selection | None = None,
    sheet: str | None = None,
    missing: Selection | None = None,
    encoding: str | None = None,
    xsampa: bool = False,
    profile: Pathlike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Loaded:
    """Read a dataset.

    Excluded and reference sites stay in the data, because alignments use every form. They are
    marked in `sites.excluded` and `sites.reference`. Written files omit the excluded sites.

    Parameters
    ----------
    dataset : path, DataFrame or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`. `sites`, `exclude`, `reference`, `merge` and `diacritics` also apply to
        loaded data.
    {options}

    Returns
    -------
    Atlas, Distances, Recordings or Embeddings
        The data, which every analysis accepts as its `dataset`.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> atlas = cd.load("demo")
    >>> len(atlas.sites), len(atlas.concepts)
    (60, 120)
    """
    options = LoadOptions.from_arguments(locals())
    read_options = ReadOptions.from_load_options(options)
    site_table = read_site_option(options)
    record = options.get_record(TableOptions)
    if read_options.profile:
        record["profile"] = read_options.profile.name
    for name in options.get_explicit().keys() & {"ignore_columns", "missing"}:
        record[name] = ",".join(getattr(read_options, name))

    is_loaded = isinstance(dataset, Loaded)
    if isinstance(dataset, str | os.PathLike):
        location = locate_dataset(dataset)
        provenance = _record_reading(
            Provenance(os.fspath(dataset), location.version), record, read_options
        )
        site_ids = site_table.ids if site_table else ()
        loaded = read_dataset(location.source, read_options, provenance, site_ids)
    elif is_pandas_object(dataset):
        from cldfdialect.io.readers.table_source import read_grid_dataset

        if options.sheet is not None:
            raise DialectError("`sheet` applies to a workbook, not to a DataFrame.")
        provenance = _record_reading(Provenance(DATAFRAME_NAME), record, read_options)
        loaded = read_grid_dataset(convert_to_grid(dataset), read_options, provenance)
    else:
        loaded = _check_loaded_dataset(dataset, record)
    loaded = apply_site_options(
        loaded, site_table, read_options.sites, options.merge, options.exclude, options.reference
    )
    loaded = _apply_diacritics_option(loaded, options.diacritics)
    if isinstance(loaded, Wordlist) and not is_loaded:
        loaded = _validate_wordlist(loaded)
    if site_table is not None or not is_loaded:
        loaded = _validate_sites(loaded)
    loaded = record_withheld_terms(loaded)
    if isinstance(loaded, Wordlist) and not isinstance(loaded, Atlas):
        return Atlas.from_model(loaded)
    return loaded


def get_data_kind(loaded: Loaded) -> str:
    """Return what `loaded` contains: "transcriptions", "categories", "distances", and so on."""
    if isinstance(loaded, Wordlist):
        return loaded.kind
    return next(kind.__name__.lower() for kind in get_args(Loaded) if isinstance(loaded, kind))


def load_transcriptions(dataset: Dataset, caller: str, options: LoadOptions) -> Wordlist:
    """Load `dataset`, and raise an error that names `caller` unless it contains transcriptions."""
    loaded = load(dataset, **options.get_explicit(LoadOptions))
    if not isinstance(loaded, Wordlist) or loaded.kind != "transcriptions":
        raise DialectError(
            f"{caller} needs transcriptions, and {loaded.provenance.dataset} holds "
            f"{get_data_kind(loaded)}. Try dialect.distances or dialect.cluster."
        )
    return loaded


def _apply_diacritics_option(loaded: Loaded, diacritics: str | None) -> Loaded:
    applied = loaded.provenance.steps.get("load", {}).get("diacritics", "keep")
    if diacritics in (None, applied):
        return loaded
    if diacritics == "keep":
        raise DialectError(
            "Cannot apply `diacritics='keep'` to data that were loaded with `diacritics='strip'`. "
            "Load the file again."
        )
    if not isinstance(loaded, Wordlist) or loaded.kind != "transcriptions":
        raise DialectError(
            f"`diacritics='strip'` applies to transcriptions, and {loaded.provenance.dataset} "
            f"holds {get_data_kind(loaded)}."
        )
    provenance = loaded.provenance.add_step("load", diacritics=diacritics)
    return replace(map_segments(loaded, strip_segment), provenance=provenance)


def _record_reading(
    provenance: Provenance, record: dict[str, Any], options: ReadOptions
) -> Provenance:
    provenance = provenance.add_step("load", **record) if record else provenance
    return provenance.add_files(*filter(None, [options.profile]))


def _check_loaded_dataset(dataset: object, record: dict[str, Any]) -> Loaded:
    """Return `dataset` if it is loaded data that were read with the options in `record`."""
    if not isinstance(dataset, Loaded):
        raise DialectError(
            f"`dataset` must be a path, a DataFrame or the result of load() or distances(), not a "
            f"{type(dataset).__name__}."
        )
    applied = {"data": get_data_kind(dataset), **dataset.provenance.steps.get("load", {})}
    for name, value in record.items():
        # The encoding may be that of the site table, and "recordings" only selects within CLDF.
        if value != applied.get(name) and name != "encoding" and value != "recordings":
            raise DialectError(
                f"Cannot apply `{name}={value!r}` to a loaded dataset. "
                "Pass it to load() with the file path."
            )
    return dataset


def _validate_wordlist(wordlist: Wordlist) -> Wordlist:
    """Exclude the sites without forms, and add warnings about probable typing errors."""
    sites, notes = wordlist.sites, []
    if not len(wordlist.responses):
        raise DialectError(f"{wordlist.provenance.dataset} has no forms: every cell is missing.")
    is_empty = np.bincount(wordlist.responses.site, minlength=len(sites)) == 0
    if is_empty.any():
        notes.append(
            f"Left out the sites that have no forms: {format_list(sites.get_ids(is_empty))}."
        )
        sites = replace(sites, excluded=sites.excluded | is_empty)
    wordlist = replace(wordlist, sites=sites)
    # Saved alignments refer to the segments as they were written.
    if wordlist.kind == "transcriptions" and wordlist.saved is None:
        wordlist = unify_tones(wordlist)
    notes += iter_wordlist_warnings(wordlist)
    return replace(wordlist, provenance=emit_warnings(wordlist.provenance, *notes))


def _validate_sites(loaded: Loaded) -> Loaded:
    """Remove placeholder coordinates, and add warnings about the sites."""
    sites, notes = loaded.sites, []
    if (is_placeholder := find_placeholder_positions(sites)).any():
        notes.append(
            "Latitude 0, longitude 0 is far from all other sites, and is read as no coordinates: "
            f"{format_list(sites.get_ids(is_placeholder))}."
        )
        sites = replace(
            sites,
            latitude=np.where(is_placeholder, np.nan, sites.latitude),
            longitude=np.where(is_placeholder, np.nan, sites.longitude),
        )
        loaded = replace(loaded, sites=sites)
    notes += iter_site_warnings(sites)
    return replace(loaded, provenance=emit_warnings(loaded.provenance, *notes)) if notes else loaded
