"""A map's data as GeoJSON (RFC 7946)."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import shapely

from cldfdialect.io.writers.geometry import split_at_antimeridian
from cldfdialect.io.writers.serialization import to_json_value
from cldfdialect.model.provenance import FORMAT_VERSION, Provenance
from cldfdialect.plotting.geometry.projection import Projection
from cldfdialect.plotting.geometry.shapes import Shape, extract_parts, merge_polygons

GRID_DEGREES = 1e-6  # about 10 cm


def format_geojson(
    features: Iterable[tuple[Shape | None, Mapping[str, Any]]],
    projection: Projection,
    provenance: Provenance,
    is_single_layer: bool = False,
) -> str:
    """Serialise projected shapes and their properties as a feature collection, one per line."""
    header = {
        "type": "FeatureCollection",
        "format_version": FORMAT_VERSION,
        "provenance": provenance.to_dict(),
    }
    rows = convert_features(features, projection, is_single_layer)
    body = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    unclosed_header = json.dumps(to_json_value(header), ensure_ascii=False)[:-1]
    return f'{unclosed_header}, "features": [\n{body}\n]}}\n'


def convert_features(
    features: Iterable[tuple[Shape | None, Mapping[str, Any]]],
    projection: Projection,
    is_single_layer: bool,
) -> Iterator[dict[str, Any]]:
    """Yield GeoJSON features. Those of a single layer get one geometry type."""
    for shape, properties in features:
        geometry = _convert_geometry(shape, projection)
        if is_single_layer and geometry and geometry["type"] in ("Polygon", "LineString"):
            geometry = {
                "type": f"Multi{geometry['type']}",
                "coordinates": [geometry["coordinates"]],
            }
        yield {"type": "Feature", "properties": to_json_value(properties), "geometry": geometry}


def _convert_geometry(shape: Shape | None, projection: Projection) -> Mapping[str, Any] | None:
    """Return the projected `shape` as a GeoJSON geometry in degrees."""
    if shape is None:
        return None
    dimension = int(shapely.get_dimensions(shape))
    shape = shapely.transform(shape, projection.inverse)
    if dimension == 2:
        shape = merge_polygons(shape)
    shape = split_at_antimeridian(shape)
    pieces = shapely.orient_polygons(
        extract_parts(shapely.set_precision(shape, GRID_DEGREES), dimension)
    )
    make_collection = (shapely.multipoints, shapely.multilinestrings, shapely.multipolygons)[
        dimension
    ]
    combined = pieces[0] if len(pieces) == 1 else make_collection(pieces)
    geometry: Mapping[str, Any] = combined.__geo_interface__
    return geometry
