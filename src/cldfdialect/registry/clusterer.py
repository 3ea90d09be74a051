"""The `clusterer` interface."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table
from cldfdialect.model.tree import Tree
from cldfdialect.model.variant_frequencies import VariantFrequencies
from cldfdialect.parallel.execution import ExecutionConfig


class Features(NamedTuple):
    names: tuple[str, ...]
    values: Floats
    """Matrix `[site, feature]`, with NaN for missing values."""
    weights: Floats
    """For each feature, the weight of the concepts that contribute to it."""


class ClusterInput(Protocol):
    """Input of a clusterer, with at least two sites. Fields are computed lazily."""

    @property
    def area_counts(self) -> tuple[int, ...]:
        """The requested numbers of areas, ascending, between 1 and the number of sites."""

    @property
    def sites(self) -> Sites: ...

    @property
    def matrix(self) -> Floats:
        """The square distance matrix, without missing values. It must not be modified."""

    @property
    def run(self) -> ExecutionConfig:
        """The execution settings. Draw all random numbers from `run.random()`."""

    @property
    def trees(self) -> Mapping[str, Tree]:
        """The dendrogram of each of the seven linkage methods."""

    @property
    def cophenetic(self) -> dict[str, float]:
        """The cophenetic correlation of each dendrogram in `trees`."""

    @property
    def variants(self) -> Features:
        """The relative frequency of each distinct form among a site's responses to its concept."""

    @property
    def variant_frequencies(self) -> VariantFrequencies:
        """The same as a sparse matrix, without the forms that only one site uses."""

    @property
    def correspondences(self) -> Features:
        """For each segment of the reference variety, the relative frequency of each aligned
        segment at a site. Without a reference, the most frequent segment of each alignment
        column is used.
        """

    def resampled(self, runs: int, summary: Callable[[Floats], Any] = ...) -> Iterator[Any]:
        """Yield the condensed distance matrix of each of `runs` bootstrap samples of concepts,
        or its `summary`.

        The work is sent to the Dask scheduler only if `summary` is specified; it must be
        picklable.
        """


@dataclass(frozen=True, eq=False)
class Partition:
    """Output of a clusterer: an assignment of the sites to K areas, with optional diagnostics."""

    assignment: Ints
    """The area index of each site, from 0 to K - 1."""
    tree: Tree | None = None
    outliers: Mask | None = None
    support: Floats | None = None
    """For each area, from 0 to 1."""
    certainty: Floats | None = None
    """For each site, from 0 to 1."""
    method: str | None = None
    """The method to report, if the clusterer selected one of several."""
    cophenetic: Mapping[str, float] | None = None
    """The cophenetic correlations to report, if they differ from those of the input."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    """Additional results. Area indices in a column `Area` are replaced by area labels."""
    shares: Floats | None = None
    """Graded membership, as `[site, area]`. Each row sums to 1."""


class Clusterer(Protocol):
    def cluster(self, data: ClusterInput) -> Iterable[Partition | Ints]:
        """Return a partition or an assignment array for each of `data.area_counts`.

        A clusterer that needs a separate fit for each count can set the class attribute
        `fits_each_count = True`. If the user specifies `areas`, it then gets only that count.
        """
