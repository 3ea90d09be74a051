"""GeoJSON reader."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.geography.features import Feature, build_polygon
from cldfdialect.io.readers.geography.records import Position, SiteRecord, validate_position
from cldfdialect.io.readers.tables import normalize_label
from cldfdialect.io.readers.tables.layout import SITE_COLUMNS
from cldfdialect.io.readers.text import read_json

_ID_PROPERTIES = ("id", "site", "name", "label", "title", *SITE_COLUMNS)
# Exceptions raised by JSON that does not have the structure of GeoJSON.
_SHAPE_ERRORS = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)


def read_geojson(path: Path) -> list[Feature]:
    document = read_json(path)
    location = str(path)
    try:
        if document["type"] == "FeatureCollection":
            members = document["features"]
        else:
            members = [document if document["type"] == "Feature" else {"geometry": document}]
        features = []
        for number, member in enumerate(members, 1):
            location = f"{path}, feature {number}"
            features.append(_parse_feature(member, location))
    except _SHAPE_ERRORS as error:
        raise DialectError(
            f"{location}: this is not GeoJSON. Each feature needs a geometry with a type and with "
            "coordinates as [longitude, latitude]."
        ) from error
    return features


def _parse_feature(member: Mapping[str, Any], location: str) -> Feature:
    columns = {
        normalize_label(name): normalize_label(str(value).strip())
        for name, value in (member.get("properties") or {}).items()
        if isinstance(value, str | int | float)
    }
    name_by_key = {name.lower(): name for name, value in columns.items() if value}
    key = next((name_by_key[name] for name in _ID_PROPERTIES if name in name_by_key), None)
    site = columns.pop(key) if key else normalize_label(str(member.get("id", "")))
    name = columns.pop(name_by_key.get("name", ""), "")

    parts = list(_iter_geometries(member["geometry"]))
    points = [
        validate_position(*_parse_position(point), location)
        for kind, point in parts
        if kind == "Point"
    ]
    if len(points) > 1:
        raise DialectError(f'{location}: "{site}" has {len(points)} points. Expected at most one.')
    polygons = [
        build_polygon([list(map(_parse_position, ring)) for ring in rings], location)
        for kind, rings in parts
        if kind == "Polygon"
    ]
    return Feature(
        SiteRecord(site, location, name, points[0] if points else None, columns), polygons
    )


def _iter_geometries(geometry: Mapping[str, Any] | None) -> Iterator[tuple[str, Any]]:
    """Yield the type and coordinates of each simple geometry in `geometry`."""
    if geometry is None:
        return
    kind = geometry["type"]
    if kind == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _iter_geometries(member)
    elif kind.startswith("Multi"):
        yield from ((kind.removeprefix("Multi"), part) for part in geometry["coordinates"])
    else:
        yield kind, geometry["coordinates"]


def _parse_position(coordinates: Any) -> Position:
    longitude, latitude, *_ = coordinates
    return float(longitude), float(latitude)
