"""Readers for results saved as JSON, and for the metadata common to all saved results."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.io.area_method import read_saved_method
from cldfdialect.io.readers.matrix import build_distances
from cldfdialect.io.readers.tables.cells import normalize_label
from cldfdialect.io.readers.text import read_json, read_text
from cldfdialect.model.area_method import AreaMethod
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import FORMAT_VERSION, Provenance
from cldfdialect.model.sites import Sites

Steps = dict[str, dict[str, Any]]


def read_saved_distances(path: Path, provenance: Provenance) -> Distances:
    document = read_json(path)
    result = document.get("result") if isinstance(document, dict) else None
    if result != "distances":
        description = f"the result of dialect.{result}" if result else "not CLDF metadata"
        raise DialectError(
            f"{path} is {description}. Expected a dataset or a result of dialect.distances."
        )
    with check_saved_record(path, document):
        labels = [normalize_label(str(site)) for site in document["sites"]]
        site_count = len(labels)
        matrix = np.array(document["matrix"], float).reshape(site_count, site_count)
        latitude, longitude = (
            np.array(document.get(name) or [None] * site_count, float).reshape(site_count)
            for name in ("latitude", "longitude")
        )
        steps = get_saved_steps(document)
    provenance = replace(provenance, steps={**steps, **provenance.steps})
    distances = build_distances(labels, matrix, provenance, lambda _: str(path))
    return replace(distances, sites=Sites.from_ids(labels, latitude=latitude, longitude=longitude))


def read_saved_partition(path: Path) -> tuple[dict[str, str], Provenance, AreaMethod | None]:
    """Return each site's area, the provenance and the method from the JSON output of `cluster`."""
    try:
        document = json.loads(read_text(path))
        areas = {site: str(area) for site, area in document["areas"].items() if area is not None}
    except ValueError, KeyError, TypeError, AttributeError:
        raise DialectError(f"{path} is not the JSON output of dialect.cluster.") from None
    if "format_version" not in document:  # A hand-written file has no provenance.
        return areas, Provenance(), None
    with check_saved_record(path, document):
        return areas, make_area_provenance(get_saved_steps(document)), read_saved_method(document)


def make_area_provenance(steps: Steps) -> Provenance:
    """Return the provenance of saved areas, which is empty if they were user-defined."""
    names = ("distances", "cluster") if "cluster" in steps else ()
    return Provenance(steps={step: steps[step] for step in names if step in steps})


@contextmanager
def check_saved_record(location: object, record: Mapping[str, Any]) -> Iterator[None]:
    """Check the format version of `record`, and convert parsing errors in the block to
    `DialectError`.
    """
    if record.get("format_version") != FORMAT_VERSION:
        raise DialectError(f"{location} has an unsupported format version. Update cldfdialect.")
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
        raise DialectError(f"{location} is damaged ({error!r}). Write the result again.") from error


def get_saved_steps(record: Mapping[str, Any]) -> Steps:
    """Return the provenance steps of `record`, with "load" renamed to "earlier load".

    Its options were applied to the original dataset, and must not count as applied to the saved
    result.
    """
    steps = record["provenance"]["steps"].items()
    return {"earlier load" if step == "load" else step: dict(options) for step, options in steps}
