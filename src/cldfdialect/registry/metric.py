"""The `metric` interface."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from cldfdialect.model.arrays import Floats, Ints, Mask


class Alternations(NamedTuple):
    """Parallel arrays over the alignment columns in which the modal segment inside the group,
    `first`, differs from the modal segment outside it, `second`.
    """

    first: Ints
    second: Ints
    contrast: Floats
    """The mean, over the two segments, of the difference in relative frequency between sides."""
    weight: Floats
    """The share of the sites that have a form, divided among a concept's columns of the pair."""


class Counts(Protocol):
    """Input of a metric: segment co-occurrence counts for a group of sites against other sites.
    Fields are computed lazily.

    Indices refer to `segments`: the gap, the boundary, the segments that reach the minimum
    frequency, and a last entry that pools all rarer segments. Each of a site's n forms for a
    concept has weight 1/n.
    """

    @property
    def segments(self) -> tuple[str, ...]: ...

    @property
    def cross(self) -> Floats:
        """`[i, j]`: how often `i` inside the group is aligned with `j` outside it."""

    @property
    def inside(self) -> Floats:
        """Like `cross`, for pairs of forms inside the group, including each form with itself."""

    @property
    def outside(self) -> Floats:
        """Like `inside`, for pairs of forms outside the group."""

    @property
    def columns_inside(self) -> Floats:
        """`[column, i]`: the frequency of `i` in that alignment column inside the group."""

    @property
    def columns_outside(self) -> Floats:
        """Like `columns_inside`, outside the group."""

    @property
    def alternations(self) -> Alternations:
        """The columns in which one segment prevails inside the group and another outside it."""

    @property
    def sites_inside(self) -> Mask:
        """Mask of the sites in the group."""

    @property
    def sites_outside(self) -> Mask:
        """Mask of the sites that the group is compared with."""

    @property
    def pairs(self) -> Ints:
        """One row `i, j` for each pair of segments that co-occur in an alignment column."""

    @property
    def by_site(self) -> Floats:
        """`[k, pair, site]`: the site's frequency of the first segment (k = 0), the second (k =
        1) and any segment (k = 2), in the columns where the segments of a row of `pairs`
        co-occur.
        """

    def sites_where(self, test: Callable[[Floats], Mask]) -> Floats:
        """Return `[side, ..., pair]`: the number of sites inside (side 0) and outside (side 1)
        that satisfy `test`, which maps a subset of the pairs of `by_site` to a mask `[..., pair,
        site]`.

        If `test` is a method of the metric, its result is cached across permutations. If only
        some pairs' scores are needed, as for confidence intervals, the other pairs have 0.
        """


class Scores(NamedTuple):
    """Matrices over `Counts.segments`; `[i, j]` scores `i` inside the group against `j` outside.

    A pair is listed if it occurs and its characteristicness is above 0.
    """

    characteristicness: Floats
    distinctiveness: Floats | None = None
    representativeness: Floats | None = None


class Metric(Protocol):
    def score(self, counts: Counts) -> Scores | Floats:
        """Return a score for each pair of segments; higher is more characteristic of the group."""
