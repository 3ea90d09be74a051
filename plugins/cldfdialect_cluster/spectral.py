"""Hierarchical partitioning of the bipartite graph of sites and their features."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from cldfdialect import ClusterInput, DialectError, Features, Floats, Ints, Partition, Table
from cldfdialect.kernels.cuts import MIN_AREA_SHARE, MIN_AREA_SIZE
from cldfdialect.kernels.eigen import compute_leading_eigenpairs


class Bisection(NamedTuple):
    gain: tuple[bool, float]
    """Whether both sides reach the minimum size, and the variance that the split explains."""
    moved_sites: Ints
    outliers: Ints


@dataclass(frozen=True)
class BipartiteSpectral:
    """Cluster the sites together with their sound correspondences, without distances.

    features: the `correspondences` to the reference variety (--reference; without one, to the
        commonest sounds), or whole `variants`, which also suits categorical data.
    """

    name: ClassVar[str] = "bipartite-spectral"
    citation: ClassVar[str] = (
        "Wieling, M. & Nerbonne, J. (2011). Bipartite spectral graph partitioning for clustering "
        "dialect varieties and detecting their linguistic features. Computer Speech & Language "
        "25(3), 700–715."
    )

    features: Literal["correspondences", "variants"] = "correspondences"

    def cluster(self, data: ClusterInput) -> Iterator[Partition]:
        features = drop_rare_features(getattr(data, self.features))
        edges = features.values * features.weights
        assignment, outliers = np.zeros(len(edges), np.int64), np.zeros(len(edges), bool)
        bisections = [bisect_area(edges, np.arange(len(edges)))]
        for area_count in range(1, max(data.area_counts) + 1):
            if area_count > 1:
                area = max(range(area_count - 1), key=lambda area: bisections[area].gain)
                assignment[bisections[area].moved_sites] = area_count - 1
                outliers[bisections[area].outliers] = True
                bisections[area] = bisect_area(edges, np.flatnonzero(assignment == area))
                bisections.append(bisect_area(edges, np.flatnonzero(assignment == area_count - 1)))
            if area_count in data.area_counts:
                tables = (
                    {"features": build_feature_table(features, assignment)}
                    if area_count > 1
                    else {}
                )
                yield Partition(assignment.copy(), outliers=outliers.copy(), tables=tables)


def drop_rare_features(features: Features) -> Features:
    """Drop rare features, which would isolate single sites, and impute NaN with the mean."""
    names, values, weights = features
    if np.any(values < 0):
        raise DialectError("bipartite-spectral requires frequencies, but a value is below 0.")
    retained = np.flatnonzero((values > 0).sum(axis=0) > MIN_AREA_SHARE * len(values))
    values = values[:, retained].astype(float)
    imputed = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    return Features(tuple(names[feature] for feature in retained), imputed, weights[retained])


def bisect_area(edges: Floats, sites: Ints) -> Bisection:
    """Split `sites` into two areas.

    Outliers would dominate the cut, so they are removed first and then assigned to the side with
    the nearer mean.
    """
    min_size = max(MIN_AREA_SIZE, MIN_AREA_SHARE * len(edges))
    if len(sites) < 2:
        return Bisection((False, -1), sites[:0], sites[:0])
    variance, (smaller, larger) = initial_cut = compute_spectral_cut(edges, sites)
    while len(smaller) < min_size:
        if len(larger) < 2 * min_size or not variance:
            return Bisection((False, initial_cut[0] * len(sites)), initial_cut[1][0], sites[:0])
        variance, (smaller, larger) = compute_spectral_cut(edges, larger)
    outliers = np.setdiff1d(sites, np.concatenate([smaller, larger]))
    to_smaller, to_larger = (
        np.linalg.norm(np.sqrt(edges[outliers]) - np.sqrt(edges[side].mean(axis=0)), axis=1)
        for side in (smaller, larger)
    )
    moved_sites = np.concatenate([smaller, outliers[to_smaller < to_larger]])
    return Bisection((True, variance * len(sites)), moved_sites, outliers)


def compute_spectral_cut(edges: Floats, sites: Ints) -> tuple[float, list[Ints]]:
    """Cut along the second singular vector of the degree-normalised graph (Dhillon 2001).

    Return the squared singular value and the two sides, the smaller first.
    """
    graph = edges[sites]
    site_degrees = np.maximum(graph.sum(axis=1, keepdims=True), np.finfo(float).eps)
    graph = graph[:, graph.any(axis=0)]
    expected = site_degrees * graph.sum(axis=0) / site_degrees.sum()
    # Subtracting the expected weights removes the trivial first singular vector.
    scaled = (graph - expected) / np.sqrt(expected)
    [variance], vector = compute_leading_eigenpairs(scaled @ scaled.T, 1)
    if variance < 1e-12:
        return 0, [sites[-1:], sites[:-1]]
    position = (vector / np.sqrt(site_degrees)).ravel()
    order = np.argsort(position, kind="stable")
    sides = np.split(sites[order], [find_two_means_split(position[order])])
    return float(f"{variance:.9g}"), sorted(sides, key=len)


def find_two_means_split(sorted_values: Floats) -> int:
    """Return the split index of `sorted_values` that minimises the within-part variance."""
    sizes = np.arange(1, len(sorted_values))
    between = np.cumsum(sorted_values - sorted_values.mean())[:-1] ** 2 / (sizes * sizes[::-1])
    return int((between / between.max()).round(9).argmax()) + 1


def build_feature_table(features: Features, assignment: Ints) -> Table:
    """Return each feature with the area in which it is most frequent, by decreasing contrast."""
    names, values, weights = features
    members = assignment == np.arange(assignment.max() + 1)[:, None]
    sums, sizes = members @ values, members.sum(axis=1)
    area = (sums / sizes[:, None]).argmax(axis=0)
    area_sums = sums[area, np.arange(len(names))]
    inside, outside = (
        area_sums / sizes[area],
        (sums.sum(axis=0) - area_sums) / (len(values) - sizes[area]),
    )
    contrast = (weights * (inside - outside) ** 2 / (inside + outside)).round(9)
    order = np.argsort(-contrast, kind="stable")[: np.count_nonzero(contrast)]
    rows = [
        (int(area[feature]), names[feature], float(inside[feature]), float(outside[feature]))
        for feature in order
    ]
    return Table(("Area", "Feature", "RateInside", "RateOutside"), rows)
