"""The description of how a dataset is read: its table, segments, sites and findings."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cldfdialect
from cldfdialect._utils.log import log, suppress_warnings
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.preview import preview_table
from cldfdialect.io.readers.result import Atlas
from cldfdialect.model.sites import Sites
from cldfdialect.web.worker.roles import assign_roles
from cldfdialect.web.worker.site_map import build_site_map

PREVIEW_ROW_COUNT, PREVIEW_CONCEPT_COUNT = 20, 30
MAX_FINDING_COUNT = 500
_NON_TABLE_SUFFIXES = (".json", ".npz", ".npy", ".kml", ".kmz", ".geojson")


def inspect_dataset(
    dataset: str | None, options: dict[str, Any], *, should_assign: bool
) -> dict[str, Any]:
    """Describe `dataset`. An error in the data is part of the description, beside the preview."""
    if should_assign:
        dataset, options = assign_roles(dataset, options)
    description: dict[str, Any] = {"settings": {"dataset": dataset, "options": options}}
    if dataset is None:
        return description
    try:
        if Path(dataset).is_file() and Path(dataset).suffix.lower() not in _NON_TABLE_SUFFIXES:
            with suppress_warnings():
                description["preview"] = asdict(
                    preview_table(dataset, PREVIEW_ROW_COUNT, **options)
                )
        loaded = cldfdialect.load(dataset, **options)
        log.info("Checking the data")
        with suppress_warnings():
            check = cldfdialect.check(loaded)
    except DialectError as error:
        return description | {"error": str(error)}
    if "layout" not in loaded.provenance.steps:
        description.pop("preview", None)  # The file is not read as a table.
    if isinstance(loaded, Atlas):
        description |= _describe_forms(loaded, description.get("preview"))
    elif isinstance(loaded, cldfdialect.Recordings):
        rows = [(take.site, take.item, Path(take.source).name) for take in loaded.takes]
        description["preview"] = _pivot_responses(loaded.sites, sorted({r[1] for r in rows}), rows)
    log.info("Drawing the map")
    return description | {
        "summary": check.summary,
        "inventory": list(check.inventory.items()),
        "findings": check.to_table().to_records()[:MAX_FINDING_COUNT],
        "findingCount": len(check.findings),
        "sites": _describe_sites(loaded.sites),
        "siteColumns": {name: list(values) for name, values in loaded.sites.columns.items()},
        "map": build_site_map(loaded.sites),
    }


def _describe_sites(sites: Sites) -> list[dict[str, Any]]:
    return [
        {"id": site, "name": name, "isCounted": is_counted}
        for site, name, is_counted in zip(
            sites.ids, sites.names, sites.counted.tolist(), strict=True
        )
    ]


def _describe_forms(atlas: Atlas, preview: dict[str, Any] | None) -> dict[str, Any]:
    """Return the concepts, a preview if there is none, and the segments of the previewed forms."""
    rows = atlas.to_table().rows
    preview = preview or _pivot_responses(atlas.sites, atlas.concepts.ids, rows)
    text = "\n".join(cell for row in preview["rows"] for cell in row)
    # Only transcriptions have a fourth column, with the segments.
    segments = {row[2]: row[3] for row in rows if len(row) > 3}
    return {
        "concepts": list(atlas.concepts.ids),
        "preview": preview,
        "segments": [item for item in segments.items() if str(item[0]) in text],
    }


def _pivot_responses(all_sites: Sites, all_concepts: Sequence[str], rows: Any) -> dict[str, Any]:
    """Return a preview with the first sites in rows and the first concepts in columns."""
    sites = all_sites.get_ids(~all_sites.excluded)[: PREVIEW_ROW_COUNT - 1]
    concepts = all_concepts[:PREVIEW_CONCEPT_COUNT]
    forms: dict[tuple[str, str], list[str]] = {(s, c): [] for s in sites for c in concepts}
    for site, concept, form, *_ in rows:
        forms.get((site, concept), []).append(str(form))
    return {
        "rows": [
            ["Site", *concepts],
            *([site, *(" / ".join(forms[site, c]) for c in concepts)] for site in sites),
        ],
        "row_roles": ["header", *["data"] * len(sites)],
        "column_roles": ["site", *["form"] * len(concepts)],
        "isDerived": True,
    }
