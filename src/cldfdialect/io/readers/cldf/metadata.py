"""Discovery and parsing of CLDF metadata."""

import csv
import json
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pycldf
from csvw import TableGroup
from csvw.utils import is_url
from pycldf.module import get_module_impl

from cldfdialect._utils.download import read_bytes
from cldfdialect.exceptions import DialectError
from cldfdialect.model.provenance import Provenance

# Order of preference if a directory contains several datasets.
_PREFERRED_MODULES = ("Wordlist", "StructureDataset")
_RIGHTS_PROPERTIES = ("dc:license", "dc:rights", "dc:rightsHolder", "dc:accessRights")


def find_cldf(location: Path | str) -> pycldf.Dataset | None:
    """Return the dataset at a metadata file or URL, in a directory or its `cldf/`, or next to a
    module.
    """
    if isinstance(location, str) or _is_metadata(location):
        return open_metadata(location)
    if is_value_table(location):
        return _open_values(location.parent)
    directory = location.parent if location.suffix == ".py" else location
    if not directory.is_dir():
        return None
    for candidate in (directory, directory / "cldf"):
        if metadata_paths := [
            path for path in sorted(candidate.glob("*.json")) if _is_metadata(path)
        ]:
            return _select_dataset({path: open_metadata(path) for path in metadata_paths})
        has_forms = (candidate / "forms.csv").is_file()
        if has_forms or is_value_table(candidate / "values.csv"):
            for path in candidate.glob("*-metadata.json"):
                # Raise for invalid metadata instead of reading the tables with the default schema.
                open_metadata(path)
            module = pycldf.Wordlist if has_forms else pycldf.StructureDataset
            return module.from_metadata(candidate)
    if location.suffix == ".py":
        raise DialectError(
            f"{location} has no sibling directory cldf/. First run: cldfbench makecldf {location}"
        )
    return None


def is_value_table(path: Path) -> bool:
    """Return whether `path` has the name and the columns that CLDF requires of a metadata-free
    StructureDataset.
    """
    if path.name != "values.csv" or not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = next(csv.reader([file.readline(4096)]), [])
    return {"ID", "Language_ID", "Parameter_ID", "Value"} <= set(header)


def _open_values(directory: Path) -> pycldf.Dataset:
    """Return the StructureDataset in `directory`, with the default schema if it has no metadata."""
    datasets = map(open_metadata, filter(_is_metadata, sorted(directory.glob("*.json"))))
    structures = (dataset for dataset in datasets if dataset.module == "StructureDataset")
    return next(structures, None) or pycldf.StructureDataset.from_metadata(directory)


def _is_metadata(path: Path) -> bool:
    try:
        return bool(pycldf.sniff(path))
    except ValueError, AttributeError, RecursionError:  # JSON, but not UTF-8 or not CLDF's shape.
        return False


def open_metadata(location: Path | str) -> pycldf.Dataset:
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern unused properties.
            if not is_url(location):
                return pycldf.Dataset.from_metadata(location)
            group = TableGroup.from_url(str(location), data=json.loads(read_bytes(location)))
            module: type[pycldf.Dataset] = get_module_impl(pycldf.Dataset, group) or pycldf.Dataset
            return module(group)
    except DialectError:
        raise
    except Exception as error:  # csvw reports a malformed description in many ways.
        problem = "could not be read as" if is_url(location) else "is not valid"
        raise DialectError(f"{location} {problem} CLDF metadata: {error}") from error


def _select_dataset(datasets: dict[Path, pycldf.Dataset]) -> pycldf.Dataset:
    for module in _PREFERRED_MODULES:
        paths = [path for path, dataset in datasets.items() if dataset.module == module]
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths)
            raise DialectError(
                f"{paths[0].parent} contains several {module}s: {names}. Specify one."
            )
        if paths:
            return datasets[paths[0]]
    return next(iter(datasets.values()))


def add_dataset_provenance(dataset: pycldf.Dataset, provenance: Provenance) -> Provenance:
    """Return `provenance` with the version, citation, rights and files of `dataset`."""
    properties = dataset.properties
    citation = properties.get("dc:bibliographicCitation")
    provenance = replace(
        provenance,
        version=provenance.version
        or _get_repository_version(properties.get("prov:wasDerivedFrom")),
        citation=citation if isinstance(citation, str) else None,
        rights={name: properties[name] for name in _RIGHTS_PROPERTIES if properties.get(name)},
        bibliography=_locate_bibliography(dataset),
    )
    if is_url(dataset.directory):
        return provenance
    tables = (Path(table.url.resolve(table.base)) for table in dataset.tables)
    return provenance.add_files(dataset.directory / dataset.filename, *tables)


def _locate_bibliography(dataset: pycldf.Dataset) -> str | None:
    """Return the path or URL of the dataset's BibTeX file. It is copied to the CLDF output, so
    `dc:source` must name a .bib file inside the dataset's directory.
    """
    name = dataset.properties.get("dc:source") or "sources.bib"
    if not isinstance(name, str) or not re.fullmatch(r"(\w[\w .-]*/)*\w[\w .-]*\.bib", name):
        return None
    path = dataset.bibpath
    return str(path.absolute() if isinstance(path, Path) else path)


def _get_repository_version(sources: Any) -> str | None:
    for source in sources if isinstance(sources, list) else ():
        if isinstance(source, dict) and source.get("dc:title") == "Repository":
            return source.get("dc:created")
    return None
