"""Saved results that are loaded with a dataset, and their file and parameter names in CLDF."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cldfdialect.model.areas import Areas
from cldfdialect.model.distances import Distances
from cldfdialect.model.wordlist import Wordlist

SOFTWARE = "cldfdialect"
WORDLIST_METADATA, STRUCTURE_METADATA = "cldf-metadata.json", "structure-metadata.json"
DISTANCE_TABLE, AREA_PARAMETER = "distances.csv", "area"

AlignedRows = Mapping[tuple[str, tuple[str, ...]], tuple[str, ...]]
"""Maps a cognate set ID and the segments of one of its rows to the aligned segments."""


@dataclass(frozen=True, eq=False, repr=False)
class SavedResults:
    """The contents of a CLDF result directory, reused by steps whose options are unchanged."""

    steps: Mapping[str, Mapping[str, Any]]
    counted: tuple[str, ...]
    """The IDs of the sites that were included in the analysis."""
    wordlist: Wordlist | None
    aligned_rows: AlignedRows | None
    distances: Distances | None
    areas: Areas | None


def get_saved_results(data: object) -> SavedResults | None:
    """Return the results that were loaded with `data`, or with the wordlist of its distances."""
    for holder in (data, getattr(data, "wordlist", None)):
        if isinstance(saved := getattr(holder, "saved", None), SavedResults):
            return saved
    return None


def get_generator_record(metadata: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return cldfdialect's `prov:wasGeneratedBy` entry in `metadata`, or {} if there is none."""
    generators = metadata.get("prov:wasGeneratedBy")
    for record in generators if isinstance(generators, list) else ():
        if isinstance(record, dict) and record.get("dc:title") == SOFTWARE:
            return record
    return {}
