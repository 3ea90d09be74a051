"""The metadata files of the CLDF datasets that cldfdialect writes."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pycldf

from cldfdialect._utils.version import VERSION
from cldfdialect.io.writers.checksums import compute_checksum
from cldfdialect.io.writers.cldf.sources import BIBLIOGRAPHY_FILENAME
from cldfdialect.io.writers.directories import Manifest
from cldfdialect.io.writers.serialization import to_json_value
from cldfdialect.model.provenance import FORMAT_VERSION, Provenance
from cldfdialect.model.saved import (
    SOFTWARE,
    STRUCTURE_METADATA,
    WORDLIST_METADATA,
    get_generator_record,
)

_METADATA_FILENAMES = {"Wordlist": WORDLIST_METADATA, "StructureDataset": STRUCTURE_METADATA}


def create_dataset(module: type[pycldf.Dataset], directory: Path) -> pycldf.Dataset:
    """Return an in-memory dataset of `module` in `directory`, with only its required table."""
    return module.from_metadata(directory)


def write_metadata(
    datasets: list[pycldf.Dataset], title: str, provenance: Provenance, record: Mapping[str, Any]
) -> Path:
    """Write the metadata of `datasets`, and return the metadata path of the last one.

    The datasets share one directory. Call this after all other files are written, because the
    generator record lists them.
    """
    directory = datasets[0].directory
    paths = [directory / _METADATA_FILENAMES[dataset.module] for dataset in datasets]
    filenames = sorted(path.name for path in [*directory.iterdir(), *paths])
    origin = {"dc:title": provenance.dataset, "dc:hasVersion": provenance.version}
    generator = {
        "dc:title": SOFTWARE,
        "dc:hasVersion": VERSION,
        "format_version": FORMAT_VERSION,
        **to_json_value(record),
        "files": filenames,
    }
    properties = {
        "dc:title": title,
        "dc:bibliographicCitation": provenance.citation,
        **provenance.rights,
        "dc:source": BIBLIOGRAPHY_FILENAME if BIBLIOGRAPHY_FILENAME in filenames else None,
        "prov:wasDerivedFrom": [{name: value for name, value in origin.items() if value}],
        "prov:wasGeneratedBy": [generator],
    }
    for dataset, path in zip(datasets, paths, strict=True):
        dataset.properties.update({name: value for name, value in properties.items() if value})
        dataset.write_metadata(path)
    generator["checksums"] = {name: compute_checksum(directory / name) for name in filenames}
    for dataset, path in zip(datasets, paths, strict=True):
        dataset.write_metadata(path)
    return paths[-1]


def read_import_manifest(directory: Path) -> Manifest:
    """Return the files that `import` wrote to `directory`."""
    return _read_manifest(directory, is_result=False)


def read_result_manifest(directory: Path) -> Manifest:
    """Return the files that an analysis wrote to `directory`."""
    return _read_manifest(directory, is_result=True)


def _read_manifest(directory: Path, is_result: bool) -> Manifest:
    for filename in _METADATA_FILENAMES.values():
        # Without a valid record, no file counts as a previous output.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record = get_generator_record(json.loads((directory / filename).read_bytes()))
            if ("result" in record) == is_result:
                return {name: record.get("checksums", {}).get(name) for name in record["files"]}
    return {}
