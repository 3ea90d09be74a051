"""Distances between sites, and between their responses to single items."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.control import Control
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table
from cldfdialect.model.wordlist import Wordlist


@dataclass(frozen=True, eq=False)
class ItemDistances:
    """The distances for one item, stored once per pair of distinct cells.

    Attributes
    ----------
    item : int
        The index of the item.
    cell : ndarray of int
        The cell index of each site, or -1 if the site has no response for the item.
    matrix : ndarray of float
        The distance between sites `a` and `b` is `matrix[cell[a], cell[b]]`. It is NaN if the
        two cells cannot be compared.
    """

    item: int
    cell: Ints
    matrix: Floats

    def between(self, first: Ints, second: Ints) -> Floats:
        """Return the item's distances between sites.

        Parameters
        ----------
        first, second : ndarray of int
            Site indices, which are broadcast against each other.

        Returns
        -------
        ndarray of float
            The distances, with NaN where either site has no response for the item.
        """
        first_cells, second_cells = self.cell[first], self.cell[second]
        return np.pad(self.matrix, (0, 1), constant_values=np.nan)[first_cells, second_cells]


class Items(Protocol):
    """Per-item distances, recomputed on each iteration to bound memory use."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def weights(self) -> Floats: ...

    def __iter__(self) -> Iterator[ItemDistances]: ...

    def aggregate_subset(self, mask: Mask) -> tuple["Items", Floats, Ints]:
        """Return the items in `mask`, their site distance matrix, and each site's item count."""


@dataclass(frozen=True, eq=False)
class SegmentCosts:
    """The cost matrix of `segments`, whose first is the gap. An infinite cost forbids aligning
    two segments.
    """

    segments: tuple[str, ...]
    matrix: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Distances:
    """A symmetric matrix of distances between sites.

    Attributes
    ----------
    sites : Sites
        The sites of the rows and columns.
    matrix : ndarray of float
        The distances, with NaN where two sites share no item.
    provenance : Provenance
        The dataset, options and warnings.
    items : Items or None
        The per-item distances whose weighted mean is `matrix`; None for a matrix read from a
        file.
    tables : mapping of str to Table
        Additional tables that the measure produced.
    coverage : ndarray of int or None
        The number of items at each site, if known.
    wordlist : Wordlist or None
        The loaded wordlist, including excluded sites. Its concepts are the items.
    costs : SegmentCosts or None
        The segment costs that were used, if any.
    control : Control or None
        The columns whose effect was removed from `matrix`. `items` still contain that effect.
    """

    sites: Sites
    matrix: Floats
    provenance: Provenance
    items: Items | None = None
    tables: Mapping[str, Table] = field(default_factory=dict)
    coverage: Ints | None = None
    wordlist: Wordlist | None = None
    costs: SegmentCosts | None = None
    control: Control | None = field(default=None, kw_only=True)
    saved: object = field(default=None, kw_only=True)
    """The results that were loaded with the data. Read them with `get_saved_results`."""

    def take_sites(self, mask: Mask) -> Self:
        """Return the distances between the sites selected by `mask`."""
        if mask.all():
            return self
        return replace(
            self,
            sites=self.sites.take(mask),
            matrix=self.matrix[np.ix_(mask, mask)],
            items=None if self.items is None else _SiteSubsetItems(self.items, mask),
            coverage=None if self.coverage is None else self.coverage[mask],
            control=self.control and self.control.take(mask),
        )

    def take_items(self, mask: Mask) -> Self:
        """Return the distances over the items selected by `mask`, with the same segment costs."""
        if self.items is None:
            raise DialectError("Cannot select items: the distances have no per-item values.")
        items, matrix, coverage = self.items.aggregate_subset(mask)
        if self.control:
            matrix = self.control.compute_residual_distances(matrix)
        wordlist = self.wordlist and self.wordlist.take_concepts(mask)
        return replace(
            self, matrix=matrix, items=items, tables={}, coverage=coverage, wordlist=wordlist
        )


@dataclass(frozen=True, eq=False)
class _SiteSubsetItems:
    """A view of `items` restricted to the sites in `site_mask`."""

    items: Items
    site_mask: Mask

    @property
    def names(self) -> tuple[str, ...]:
        return self.items.names

    @property
    def weights(self) -> Floats:
        return self.items.weights

    def aggregate_subset(self, mask: Mask) -> tuple[Items, Floats, Ints]:
        items, matrix, coverage = self.items.aggregate_subset(mask)
        sites = self.site_mask
        return _SiteSubsetItems(items, sites), matrix[np.ix_(sites, sites)], coverage[sites]

    def __iter__(self) -> Iterator[ItemDistances]:
        return (replace(item, cell=item.cell[self.site_mask]) for item in self.items)


def compute_mean_distances(distances: Distances) -> Floats:
    """Return each site's mean distance to the other sites, ignoring NaN."""
    pair_counts = np.count_nonzero(~np.isnan(distances.matrix), axis=1) - 1
    return np.nansum(distances.matrix, axis=1) / np.where(pair_counts > 0, pair_counts, np.nan)
