"""Reader for any CLDF dataset, including the extensions that `import` and `--cldf` write."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pycldf

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.cldf.metadata import add_dataset_provenance, find_cldf
from cldfdialect.io.readers.cldf.table import CldfTable
from cldfdialect.io.readers.cldf.values import has_forms, read_values
from cldfdialect.io.readers.cldf.wordlist import read_wordlist
from cldfdialect.io.readers.geography import read_sites
from cldfdialect.io.readers.read_options import ReadOptions
from cldfdialect.io.readers.tables import parse_number
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.saved import get_generator_record
from cldfdialect.model.wordlist import Wordlist


def read_cldf(
    location: Path | str, reading: ReadOptions, provenance: Provenance
) -> Wordlist | Distances | Recordings | None:
    """Read the CLDF dataset at `location`, or return None if there is none."""
    dataset = find_cldf(location)
    if dataset is None:
        return None
    if reading.speech == "recordings":
        from cldfdialect.io.readers.cldf.media_table import read_media

        return read_media(dataset, add_dataset_provenance(dataset, provenance))
    record = get_generator_record(dataset.properties)
    if "result" in record and "FormTable" not in dataset and reading.data is None:
        from cldfdialect.io.readers.cldf.results import read_saved_matrix

        return _attach_outline(dataset, read_saved_matrix(dataset, provenance))
    if record and (kind := dataset.properties.get("dc:type")) in ("categories", "numbers"):
        reading = replace(reading, data=reading.data or kind)
    if has_forms(dataset) and reading.data in (None, "transcriptions"):
        wordlist = read_wordlist(dataset, provenance, reading)
    elif "FormTable" in dataset or "ValueTable" in dataset:
        wordlist = read_values(dataset, reading, provenance)
    else:
        raise DialectError(
            f"{provenance.dataset} is a CLDF {dataset.module} with no FormTable or ValueTable. "
            "Expected a Wordlist or a StructureDataset."
        )
    if record:
        wordlist = _attach_outline(dataset, _attach_weights(dataset, wordlist))
    if "result" in record and wordlist.kind == dataset.properties.get("dc:type"):
        from cldfdialect.io.readers.cldf.results import attach_saved_results

        return attach_saved_results(dataset, wordlist)
    return wordlist


def _attach_weights(dataset: pycldf.Dataset, wordlist: Wordlist) -> Wordlist:
    table = CldfTable.read_optional(dataset, "ParameterTable")
    if table is None or table.get_column_index("Weight") is None:
        return wordlist
    weight_by_label = {}
    for row, (label, cell) in enumerate(
        zip(table.get_cells("Label"), table.get_cells("Weight"), strict=True)
    ):
        weight_by_label[label] = weight = parse_number(cell or "1") or 0
        if weight <= 0:
            raise table.make_row_error(row, f'the weight "{cell}" is not a positive number.')
    weights = np.array([weight_by_label.get(concept, 1.0) for concept in wordlist.concepts.ids])
    return replace(wordlist, concepts=replace(wordlist.concepts, weights=weights))


def _attach_outline[Data: (Wordlist, Distances)](dataset: pycldf.Dataset, loaded: Data) -> Data:
    name = dataset.properties.get("dc:spatial")
    if not isinstance(name, str) or not isinstance(dataset.directory, Path):
        return loaded
    path = dataset.directory / Path(name).name
    if not path.is_file():
        return loaded
    map_sites = read_sites(path)
    sites = replace(loaded.sites, outline=map_sites.outline, regions=map_sites.regions)
    return replace(loaded, sites=sites, provenance=loaded.provenance.add_files(path))
