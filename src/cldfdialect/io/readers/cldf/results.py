"""Reader for the output of `--cldf`: forms, alignments, distances and areas."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pycldf
from csvw.metadata import Link

from cldfdialect.exceptions import DialectError
from cldfdialect.io.area_method import read_saved_method
from cldfdialect.io.readers.cldf.metadata import add_dataset_provenance, find_cldf, open_metadata
from cldfdialect.io.readers.cldf.references import read_site_references, read_sites
from cldfdialect.io.readers.cldf.table import CldfTable
from cldfdialect.io.readers.cldf.values import read_categories
from cldfdialect.io.readers.matrix import build_distances
from cldfdialect.io.readers.saved import (
    Steps,
    check_saved_record,
    get_saved_steps,
    make_area_provenance,
)
from cldfdialect.model.areas import Areas
from cldfdialect.model.distances import Distances
from cldfdialect.model.forms import STRESS_MARKS
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.saved import (
    AREA_PARAMETER,
    DISTANCE_TABLE,
    STRUCTURE_METADATA,
    AlignedRows,
    SavedResults,
    get_generator_record,
)
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import GAP_SYMBOL
from cldfdialect.model.wordlist import Wordlist

_STRESS_CHARACTERS = "".join(STRESS_MARKS.values())


def attach_saved_results(dataset: pycldf.Dataset, wordlist: Wordlist) -> Wordlist:
    """Return `wordlist` with the saved results of `dataset` attached."""
    sites, steps = _restore_analysis_state(dataset, wordlist.sites)
    structure = _open_structure_dataset(dataset)
    provenance = (
        add_dataset_provenance(structure, wordlist.provenance) if structure else wordlist.provenance
    )
    wordlist = replace(wordlist, sites=sites, provenance=_prepend_saved_steps(provenance, steps))
    distance_provenance = _prepend_saved_steps(provenance, steps, "distances")
    distances = structure and _read_distances(structure, sites, distance_provenance)
    areas = structure and _read_areas(structure, steps, distances)
    counted_ids = tuple(sites.get_ids(sites.counted))
    saved = SavedResults(
        steps, counted_ids, wordlist, _read_aligned_rows(dataset), distances, areas
    )
    return replace(wordlist, saved=saved)


def read_saved_matrix(structure: pycldf.Dataset, provenance: Provenance) -> Distances:
    """Read the distances from the StructureDataset of a result directory."""
    sites, steps = _restore_analysis_state(structure, _read_structure_sites(structure))
    provenance = _prepend_saved_steps(
        add_dataset_provenance(structure, provenance), steps, "distances"
    )
    distances = _read_distances(structure, sites, provenance)
    if distances is None:
        raise DialectError(
            f"{provenance.dataset} contains results but no distances. Pass its directory "
            "or the original atlas."
        )
    saved = SavedResults(
        steps, distances.sites.ids, None, None, None, _read_areas(structure, steps, distances)
    )
    return replace(distances, provenance=provenance, saved=saved)


def read_saved_areas(path: Path) -> Areas:
    dataset = find_cldf(path)
    structure = dataset and _open_structure_dataset(dataset)
    areas = structure and _read_areas(
        structure, _restore_analysis_state(structure, _read_structure_sites(structure))[1], None
    )
    if not areas:
        raise DialectError(
            f"{path} contains no areas. Expected the output of dialect.cluster --cldf."
        )
    return areas


def _open_structure_dataset(dataset: pycldf.Dataset) -> pycldf.Dataset | None:
    if STRUCTURE_METADATA not in get_generator_record(dataset.properties).get("files", ()):
        return None
    if dataset.module == "StructureDataset":
        return dataset
    return open_metadata(Link(STRUCTURE_METADATA).resolve(dataset.tablegroup.base))


def _read_structure_sites(structure: pycldf.Dataset) -> Sites:
    return read_sites(structure, CldfTable(structure, "ValueTable"))[0]


def _restore_analysis_state(dataset: pycldf.Dataset, sites: Sites) -> tuple[Sites, Steps]:
    """Return `sites` with the saved excluded and reference flags, and the saved provenance
    steps.
    """
    record: Mapping[str, Any] = get_generator_record(dataset.properties)
    with check_saved_record(dataset.directory, record):
        excluded, reference = (
            np.isin(sites.ids, list(record[name])) for name in ("excluded", "reference")
        )
        return replace(sites, excluded=excluded, reference=reference), get_saved_steps(record)


def _prepend_saved_steps(provenance: Provenance, steps: Steps, *step_names: str) -> Provenance:
    """Return `provenance` preceded by the saved load step and the saved steps `step_names`."""
    saved_steps = {step: steps[step] for step in ("earlier load", *step_names) if step in steps}
    return replace(provenance, steps={**saved_steps, **provenance.steps})


def _read_aligned_rows(dataset: pycldf.Dataset) -> AlignedRows | None:
    table = CldfTable.read_optional(dataset, "CognateTable")
    if table is None or table.get_column_index("alignment") is None:
        return None
    sets, texts = table.get_column("cognatesetReference"), table.get_column("alignment")
    rows: dict[tuple[str, tuple[str, ...]], tuple[str, ...]] = {}
    for label, text in dict.fromkeys(zip(sets.tolist(), texts.tolist(), strict=True)):
        cells = tuple(cell.lstrip(_STRESS_CHARACTERS) for cell in text.split())
        segments = tuple(cell for cell in cells if cell != GAP_SYMBOL)
        if rows.setdefault((label, segments), cells) != cells:
            message = f'the set {label} aligns "{" ".join(segments)}" in two ways. Keep only one.'
            raise table.make_value_error(texts, text, message)
    return rows


def _read_distances(
    structure: pycldf.Dataset, sites: Sites, provenance: Provenance
) -> Distances | None:
    table = CldfTable.read_optional(structure, DISTANCE_TABLE)
    if table is None:
        return None
    first, second = (
        read_site_references(structure, table, name).lookup(sites.index.__getitem__)
        for name in ("First", "Second")
    )
    cells = table.get_column("Distance")

    def parse_distance(text: str) -> float:
        try:
            return float(text or "nan")
        except ValueError:
            raise table.make_value_error(
                cells, text, f'the distance "{text}" is not a number.'
            ) from None

    matrix = np.full((len(sites), len(sites)), np.nan)
    matrix[first, second] = cells.lookup(parse_distance, float)
    has_distances = np.isin(np.arange(len(sites)), np.concatenate([first, second]))
    site_count = int(has_distances.sum())
    if len(table) != site_count * (site_count - 1) // 2:
        raise DialectError(
            f"{table.location} has {len(table):,} rows, and needs one for each pair of its "
            f"{site_count:,} sites. Write the results again."
        )
    ids, matrix = sites.get_ids(has_distances), matrix[np.ix_(has_distances, has_distances)]
    distances = build_distances(ids, matrix, provenance, lambda _: table.location)
    return replace(distances, sites=sites.take(has_distances))


def _read_areas(
    structure: pycldf.Dataset, steps: Steps, distances: Distances | None
) -> Areas | None:
    values = CldfTable(structure, "ValueTable")
    sites, site = read_sites(structure, values)
    is_area = values.get_column("parameterReference").lookup(AREA_PARAMETER.__eq__, bool)
    if not is_area.any():
        return None
    category_labels = read_categories(structure, values, values.get_list_column("value"))
    label = category_labels.map("".join).take(is_area).sort_values()
    assignment = np.full(len(sites), -1)
    assignment[site.take(is_area).lookup(sites.index.__getitem__)] = label.codes
    files = add_dataset_provenance(structure, Provenance()).files
    record = get_generator_record(structure.properties)
    with check_saved_record(structure.directory, record):
        method = read_saved_method(record)
    provenance = make_area_provenance(steps).add_files(*files)
    areas = Areas(sites, tuple(label.values), assignment, provenance, area_method=method)
    if distances is None or "cluster" not in steps or method is None:
        return areas
    has_distances = np.isin(sites.ids, distances.sites.ids)
    return replace(
        areas, sites=distances.sites, assignment=assignment[has_distances], distances=distances
    )
