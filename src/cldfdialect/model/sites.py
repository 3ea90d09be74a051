"""The sites of an atlas."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cldfdialect._utils.limits import MAX_SITE_COUNT
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.model.arrays import Floats, Ints, Mask

Geometry = Mapping[str, Any]
"""A GeoJSON geometry, in degrees of longitude and latitude."""


@dataclass(frozen=True, eq=False)
class Sites:
    """A table of sites, sorted by ID so that no result depends on the input's row order.

    Attributes
    ----------
    ids, names : tuple of str
        The unique IDs and the display names.
    latitude, longitude : ndarray of float
        Coordinates in degrees; NaN if unknown.
    columns : mapping of str to tuple of str
        Additional columns of the site table.
    excluded, reference : ndarray of bool
        Masks of the excluded sites and of the reference varieties.
    outline : mapping or None
        The outline of the study area, as a GeoJSON geometry.
    regions : mapping of str to mapping
        User-supplied GeoJSON polygons by site ID.
    """

    ids: tuple[str, ...]
    names: tuple[str, ...]
    latitude: Floats
    longitude: Floats
    columns: Mapping[str, tuple[str, ...]]
    excluded: Mask
    reference: Mask
    outline: Geometry | None = None
    regions: Mapping[str, Geometry] = field(default_factory=dict)

    @classmethod
    def from_ids(
        cls,
        ids: Sequence[str],
        *,
        names: Sequence[str] | None = None,
        latitude: Sequence[float] | Floats | None = None,
        longitude: Sequence[float] | Floats | None = None,
        columns: Mapping[str, Sequence[str]] | None = None,
        outline: Geometry | None = None,
        regions: Mapping[str, Geometry] | None = None,
    ) -> Self:
        """Create sites from parallel columns in any row order."""
        if len(ids) > MAX_SITE_COUNT:
            raise DialectError(f"There are {len(ids):,} sites; the limit is {MAX_SITE_COUNT:,}.")
        if duplicates := sorted(site for site, count in Counter(ids).items() if count > 1):
            raise DialectError(
                f"Duplicate site IDs: {format_list(duplicates)}. Rename or merge them."
            )
        unknown = np.full(len(ids), np.nan)
        unsorted = cls(
            tuple(ids),
            tuple(name or site for site, name in zip(ids, names or ids, strict=True)),
            unknown if latitude is None else np.asarray(latitude, float),
            unknown if longitude is None else np.asarray(longitude, float),
            {name: tuple(values) for name, values in (columns or {}).items()},
            np.zeros(len(ids), bool),
            np.zeros(len(ids), bool),
            outline,
            regions or {},
        )
        return unsorted.take(np.array(sorted(range(len(ids)), key=ids.__getitem__), int))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        """The row index of each site ID."""
        return {site: index for index, site in enumerate(self.ids)}

    @property
    def counted(self) -> Mask:
        """The mask of the sites included in counts, distances and areas."""
        return ~(self.excluded | self.reference)

    @property
    def located(self) -> Mask:
        """The mask of the sites that have coordinates."""
        return ~(np.isnan(self.latitude) | np.isnan(self.longitude))

    def get_ids(self, selection: Ints | Mask) -> list[str]:
        """Return the IDs of the sites in `selection`, which is a mask or an array of indices."""
        return [self.ids[site] for site in np.arange(len(self))[selection]]

    def take(self, selection: Ints | Mask) -> Self:
        """Return the sites in `selection`, which is a mask or an array of ascending indices."""
        indices = np.arange(len(self))[selection].tolist()

        def select_rows(values: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(values[site] for site in indices)

        return replace(
            self,
            ids=select_rows(self.ids),
            names=select_rows(self.names),
            latitude=self.latitude[selection],
            longitude=self.longitude[selection],
            columns={name: select_rows(values) for name, values in self.columns.items()},
            excluded=self.excluded[selection],
            reference=self.reference[selection],
        )
