"""The spatial arrangement of areas and of columns of the sites."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cldfdialect.kernels.geodesy import compute_great_circle_distances
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.confounds import ArtefactSign
from cldfdialect.model.sites import Sites

MAX_SITE_COUNT = 500
MIN_SITE_COUNT = 12
NEIGHBOUR_COUNT = 3
MIN_SPATIAL_AUTOCORRELATION = 0.6
MAX_INTERSPERSED_AUTOCORRELATION = 0.15
MIN_INTERSPERSED_SIZE = 8
MIN_PART_SIZE, MIN_PART_SHARE = 5, 0.2
MIN_RELATIVE_GAP = 0.25
"""The distance between far-apart parts of an area, as a share of the diameter of the atlas."""
MAX_RELATIVE_DETOUR = 0.75
"""A site is between two points if it is within this share of their distance from both."""


@dataclass(frozen=True, eq=False)
class SpatialSample:
    """At most `MAX_SITE_COUNT` located sites, and their distances in kilometres."""

    indices: Ints
    km: Floats

    @classmethod
    def from_sites(cls, sites: Sites) -> Self | None:
        """Return a sample of `sites`, or None if they have too few distinct coordinates."""
        located = np.flatnonzero(sites.located)
        indices = np.sort(np.random.default_rng(0).permutation(located)[:MAX_SITE_COUNT])
        latitude, longitude = sites.latitude[indices], sites.longitude[indices]
        if len(set(zip(latitude, longitude, strict=True))) < MIN_SITE_COUNT:
            return None
        return cls(indices, compute_great_circle_distances(latitude, longitude))

    @cached_property
    def neighbours(self) -> Ints:
        """The nearest sites of each site. Speakers at the same coordinates are no neighbours."""
        km = np.where(self.km > 1e-3, self.km, np.inf)
        return np.argsort(km, axis=1, kind="stable")[:, :NEIGHBOUR_COUNT]

    def compute_autocorrelation(self, values: Floats | Mask) -> float:
        """Return Moran's I of `values`, with shape `[site, variable]`, pooled over variables."""
        centred = values[self.indices] - values[self.indices].mean(axis=0)
        covariance = np.sum(centred * centred[self.neighbours].mean(axis=1))
        return float(covariance / variance) if (variance := np.square(centred).sum()) else 0.0


def is_spatial_column(sites: Sites, design: Floats | Mask, is_known: Mask) -> bool:
    """Return whether neighbours among the `is_known` sites mostly share their rows of `design`."""
    sample = SpatialSample.from_sites(sites.take(is_known))
    if sample is None:
        return False
    return sample.compute_autocorrelation(design[is_known]) >= MIN_SPATIAL_AUTOCORRELATION


def iter_spatial_signs(sites: Sites, assignment: Ints) -> Iterator[ArtefactSign]:
    """Yield a sign for the areas that are interspersed, and for each disconnected one."""
    if (sample := SpatialSample.from_sites(sites)) is None:
        return
    interspersed = []
    for area in range(assignment.max() + 1):
        is_member = assignment == area
        sampled = is_member[sample.indices]
        if min(sampled.sum(), (~sampled).sum()) < MIN_INTERSPERSED_SIZE:
            continue
        if sample.compute_autocorrelation(is_member[:, None]) < MAX_INTERSPERSED_AUTOCORRELATION:
            interspersed.append(area)
        elif gap_km := _find_gap(sample, sampled):
            yield ArtefactSign("disconnected", (area,), gap_km=gap_km)
    if interspersed:
        yield ArtefactSign("interspersed", tuple(interspersed))


def _find_gap(sample: SpatialSample, is_member: Mask) -> float | None:
    """Return the distance between two large parts of an area, if other sites lie between them."""
    # Isolated members would link the parts.
    core = np.flatnonzero(is_member & (is_member[sample.neighbours].mean(axis=1) > 0.5))
    km = sample.km[np.ix_(core, core)]
    is_linked = km < MIN_RELATIVE_GAP * sample.km.max()
    components: Ints = np.arange(len(core))
    while (merged := _propagate_labels(is_linked, components)).sum() < components.sum():
        components = merged
    sizes = np.bincount(components, minlength=2)
    second, first = np.argsort(sizes, kind="stable")[-2:]
    if sizes[second] < max(MIN_PART_SIZE, MIN_PART_SHARE * len(core)):
        return None
    between = np.where(np.outer(components == first, components == second), km, np.inf)
    ends = core[list(np.unravel_index(between.argmin(), between.shape))]
    gap_km = float(between.min())
    is_between = ~is_member & (sample.km[ends].max(axis=0) < MAX_RELATIVE_DETOUR * gap_km)
    return gap_km if np.count_nonzero(is_between) >= NEIGHBOUR_COUNT else None


def _propagate_labels(is_linked: Mask, labels: Ints) -> Ints:
    """Return the lowest of `labels` among the sites that each site is linked to."""
    return np.where(is_linked, labels, len(labels)).min(axis=1, initial=len(labels))
