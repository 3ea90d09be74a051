"""A partition of the sites into areas."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from cldfdialect.model.area_method import AreaMethod
from cldfdialect.model.arrays import Floats, Ints, Mask, split_rows
from cldfdialect.model.confounds import ArtefactSign, Confound
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table
from cldfdialect.model.tree import Tree

Structure = Literal["distinct", "mixed", "continuum", "none", "unknown"]


@dataclass(frozen=True, eq=False, repr=False)
class Areas:
    """A partition of `sites`, computed by a clusterer or specified by the user."""

    sites: Sites
    labels: tuple[str, ...]
    assignment: Ints
    """For each site, the index of its area in `labels`, or -1 if it is unassigned."""
    provenance: Provenance
    distances: Distances | None = None
    """The clustered distances, or None for user-specified groups."""
    area_method: AreaMethod | None = field(default=None, kw_only=True)
    """The method that found the areas in data, or None for user-specified groups."""

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.assignment[self.assignment >= 0], minlength=len(self.labels))

    def find_typical_sites(self, area: int, max_count: int = 3) -> list[str]:
        """Return the IDs of up to `max_count` sites with the lowest mean distance within `area`."""
        if self.distances is None:
            return []
        members = np.flatnonzero(self.assignment == area)
        matrix = self.distances.matrix
        mean_distances = np.concatenate(
            [
                np.nanmean(matrix[rows].take(members, 1), axis=1)
                for rows in split_rows(members, len(matrix))
            ]
        )
        return self.sites.get_ids(members[np.argsort(mean_distances, kind="stable")[:max_count]])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Clustering(Areas):
    """Areas computed by a clusterer, with their quality statistics."""

    distances: Distances
    """The clustered distances, with missing values imputed."""
    method: str
    """The selected linkage, or else the clusterer's name."""
    cophenetic: Mapping[str, float]
    """The cophenetic correlation of each linkage."""
    partitions: Mapping[int, Ints]
    """The assignment for each area count up to 12. When an area splits, its larger part keeps
    its index.
    """
    silhouettes: Mapping[int, float]
    """The mean silhouette for each area count above 1 in `partitions`."""
    area_count_is_automatic: bool
    """Whether the area count was selected by silhouette rather than by the user."""
    structure: Structure
    """The type of structure in the distances, independent of the clusterer and the area count.
    If `is_confounded`, it is "unknown" or "none".
    """
    structure_area_count: int
    """The area count of the `cophenetic` partition, from which `structure` is classified."""
    sharpness: Floats
    """For each area, the fraction of its difference from other areas that occurs at its border."""
    sharp: Mask
    """For each area, whether `sharpness` exceeds the threshold expected in a continuum."""
    outliers: Mask
    """The sites that were assigned to the nearest area after the areas were defined."""
    thin: Mask
    """The outliers that have too few concepts to be clustered. They are not in the tree."""
    tree: Tree | None
    support: Floats | None
    """For each area, the mean Jaccard index with its best match in the perturbed runs."""
    certainty: Floats | None
    """For each site, the fraction of perturbed runs that assign it to that best match. With
    `shares`, it is the site's share of its own area.
    """
    tables: Mapping[str, Table]
    """Additional tables returned by the clusterer, by name."""
    shares: Floats | None = None
    """The graded membership as `[site, area]`, if the clusterer computes it; NaN for thin sites."""
    confounds: tuple[Confound, ...] = ()
    """The survey columns, and the pattern of missing data, that areas follow."""
    artefact_signs: tuple[ArtefactSign, ...] = ()
    """The patterns that suggest a survey artefact. They are searched only without `confounds`."""

    @property
    def has_artefacts(self) -> bool:
        """Whether there are `confounds` or `artefact_signs`."""
        return bool(self.confounds or self.artefact_signs)

    @property
    def is_confounded(self) -> bool:
        """Whether most sites lie in areas that follow one of `confounds`."""
        areas = [area for confound in self.confounds for area in confound.areas]
        return bool(np.isin(self.assignment, areas).mean() > 0.5)
