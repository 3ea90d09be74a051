"""Conversion of the points and polygons of a map file to sites and an outline."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry import mapping

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.geography.records import (
    Position,
    SiteRecord,
    build_sites_from_records,
    validate_position,
)
from cldfdialect.model.sites import Sites


@dataclass(frozen=True)
class Feature:
    """A KML placemark or a GeoJSON feature."""

    record: SiteRecord
    polygons: Sequence[Any]


def build_polygon(rings: Sequence[Sequence[Position]], location: str) -> Any:
    """Build a polygon from a shell and holes, repairing self-intersecting rings."""
    if not rings or min(map(len, rings)) < 3:
        raise DialectError(f"{location}: a polygon needs at least three vertices.")
    for ring in rings:
        for position in ring:
            validate_position(*position, location)
    if _crosses_antimeridian(rings[0]):
        rings = [[(longitude % 360, latitude) for longitude, latitude in ring] for ring in rings]
    polygon = shapely.Polygon(rings[0], rings[1:])
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _crosses_antimeridian(ring: Sequence[Position]) -> bool:
    """Return whether `ring` jumps between 90°E-180° and 90°W-180°, and is contiguous in
    longitudes from 0 to 360. An edge from -180 to 180 spans the globe, as in a bounding box.
    """
    longitudes = np.array([longitude for longitude, _ in [*ring, ring[0]]])
    steps, shifted_steps = (np.abs(np.diff(x)) for x in (longitudes, longitudes % 360))
    is_pacific = np.abs(longitudes) > 90
    is_jump = (steps > 180) & (steps < 360) & is_pacific[1:] & is_pacific[:-1]
    return bool(is_jump.any() and (shifted_steps < 180).all())


def merge_polygons(polygons: Iterable[Any]) -> Any:
    return shapely.union_all(list(polygons))


def build_sites_from_features(path: Path, features: Sequence[Feature]) -> Sites:
    """Build sites from the points and an outline from the polygons. Without points, named
    polygons are the sites.
    """
    points = [feature.record for feature in features if feature.record.position]
    polygons = [polygon for feature in features for polygon in feature.polygons]
    if not points and not polygons:
        raise DialectError(f"{path} has no points and no polygons.")
    for point in points:
        if not point.id:
            raise DialectError(f"{point.location}: the point has no name. Name it after its site.")

    features_by_name: dict[str, list[Feature]] = defaultdict(list)
    for feature in features:
        if feature.record.id and not all(polygon.is_empty for polygon in feature.polygons):
            features_by_name[feature.record.id].append(feature)
    regions = {
        name: merge_polygons(polygon for part in parts for polygon in part.polygons)
        for name, parts in features_by_name.items()
    }
    sites = build_sites_from_records(
        points
        or [
            replace(
                features_by_name[name][0].record,
                position=validate_position(
                    region.point_on_surface().x, region.point_on_surface().y, str(path)
                ),
            )
            for name, region in regions.items()
        ]
    )
    outline = merge_polygons(polygons)
    return replace(
        sites,
        outline=None if outline.is_empty else mapping(outline),
        regions=_select_site_regions(sites, regions),
    )


def _select_site_regions(sites: Sites, regions: Mapping[str, Any]) -> dict[str, Any]:
    """Return the region of each site, or nothing unless most sites have one.

    An island of the outline can have the same name as a site.
    """
    site_regions = {site: mapping(regions[site]) for site in sites.ids if site in regions}
    return site_regions if 2 * len(site_regions) > len(sites) else {}
