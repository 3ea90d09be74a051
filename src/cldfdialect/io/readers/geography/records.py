"""Site records and their validation, common to all geographic file formats."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cldfdialect.exceptions import DialectError
from cldfdialect.model.sites import Sites

Position = tuple[float, float]
"""Longitude, then latitude."""


@dataclass(frozen=True)
class SiteRecord:
    id: str
    location: str = field(compare=False)
    name: str = ""
    position: Position | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


def validate_position(longitude: float, latitude: float, location: str) -> Position:
    """Validate a position and wrap its longitude to [-180, 180]. Pacific atlases use up to 360."""
    if not (abs(latitude) <= 90 and -180 <= longitude <= 360):
        raise DialectError(
            f"{location}: latitude {latitude:g}, longitude {longitude:g} is out of range. "
            "Use degrees (WGS 84), and check that the two are not swapped."
        )
    return longitude - 360 if longitude > 180 else longitude, latitude


def build_sites_from_records(records: Iterable[SiteRecord]) -> Sites:
    """Build `Sites` from `records`. Duplicate IDs must have identical values."""
    by_id: dict[str, SiteRecord] = {}
    for record in records:
        first = by_id.setdefault(record.id, record)
        if first != record:
            raise DialectError(
                f'{record.location}: site "{record.id}" is also in '
                f"{first.location.rpartition(', ')[2]}, with different values. "
                "Rename or remove one of them."
            )
    sites = by_id.values()
    positions = [site.position or (math.nan, math.nan) for site in sites]
    names = dict.fromkeys(name for site in sites for name in site.columns)
    return Sites.from_ids(
        list(by_id),
        names=[site.name for site in sites],
        longitude=[position[0] for position in positions],
        latitude=[position[1] for position in positions],
        columns={name: [site.columns.get(name, "") for site in sites] for name in names},
    )
