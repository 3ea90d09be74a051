"""The sites as a LanguageTable, and their outline and regions as a GeoJSON file."""

import json
import re
from pathlib import Path

import numpy as np
import pycldf

from cldfdialect.io.writers.cldf.tables import (
    LABEL_COLUMN,
    Columns,
    ColumnSpec,
    make_cldf_ids,
    make_column_spec,
    write_component,
)
from cldfdialect.model.arrays import Floats
from cldfdialect.model.sites import Sites

OUTLINE_FILENAME = "outline.geojson"
_STANDARD_COLUMN_PATTERNS = {
    "Glottocode": r"([a-z0-9]{4}[1-9][0-9]{3})?",
    "ISO639P3code": r"([a-z]{3})?",
    "Macroarea": r".*",
}


def write_sites(dataset: pycldf.Dataset, sites: Sites) -> None:
    columns: Columns = {
        "ID": make_cldf_ids(sites.ids, "site"),
        "Name": sites.names,
        "Latitude": _format_degrees(sites.latitude),
        "Longitude": _format_degrees(sites.longitude),
        "Label": sites.ids,
    }
    custom_specs: list[ColumnSpec] = [LABEL_COLUMN]
    for name, cells in sites.columns.items():
        if name == "Label" and cells == sites.ids:
            continue
        title, spec = make_column_spec(name, columns)
        columns[title] = cells
        pattern = _STANDARD_COLUMN_PATTERNS.get(title)
        if not (pattern and all(re.fullmatch(pattern, cell) for cell in cells)):
            custom_specs.append(spec)
    write_component(dataset, "LanguageTable", columns, *custom_specs)
    if sites.outline or sites.regions:
        _write_outline(sites, dataset.directory / OUTLINE_FILENAME)
        dataset.properties["dc:spatial"] = OUTLINE_FILENAME


def _format_degrees(values: Floats) -> list[str]:
    return [
        "" if np.isnan(value) else np.format_float_positional(value, trim="-") for value in values
    ]


def _write_outline(sites: Sites, path: Path) -> None:
    from cldfdialect.io.writers.geometry import normalize_polygons

    shapes = [
        ({}, sites.outline),
        *(({"id": site}, shape) for site, shape in sites.regions.items()),
    ]
    features = [
        {"type": "Feature", "properties": properties, "geometry": normalize_polygons(shape)}
        for properties, shape in shapes
        if shape
    ]
    document = {"type": "FeatureCollection", "features": features}
    path.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
