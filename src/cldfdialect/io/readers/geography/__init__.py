"""Readers for site locations: coordinate tables, KML, KMZ and GeoJSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from cldfdialect.exceptions import DialectError
from cldfdialect.model.sites import Sites

if TYPE_CHECKING:
    from cldfdialect.io.readers.geography.features import Feature

MAP_SUFFIXES = (".kml", ".kmz", ".geojson", ".json")


def read_sites(path: Path, encoding: str | None = None) -> Sites:
    """Read the sites of a table or map file, with their additional columns and the map outline."""
    if path.suffix.lower() in MAP_SUFFIXES:
        from cldfdialect.io.readers.geography.features import build_sites_from_features

        return build_sites_from_features(path, _read_features(path))
    from cldfdialect.io.readers.geography.site_table import read_site_table

    return read_site_table(path, encoding)


def read_polygons(path: Path) -> Any:
    """Return the union of all polygons in a KML, KMZ or GeoJSON file as a shapely geometry."""
    from cldfdialect.io.readers.geography.features import merge_polygons

    polygons = [polygon for feature in _read_features(path) for polygon in feature.polygons]
    if not polygons:
        raise DialectError(f"{path} has no polygon. Draw one around the sites to select.")
    return merge_polygons(polygons)


def _read_features(path: Path) -> list[Feature]:
    if path.suffix.lower() in (".kml", ".kmz"):
        from cldfdialect.io.readers.geography.kml import read_kml

        return read_kml(path)
    from cldfdialect.io.readers.geography.geojson import read_geojson

    return read_geojson(path)
