"""Graded membership: each site is a mixture of K components."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import ClusterInput, Floats, Ints, Partition, Table, VariantFrequencies
from cldfdialect.kernels.cuts import iter_balanced_cuts
from cldfdialect.kernels.trees import build_tree, to_condensed

MAX_VARIANT_COUNT = 50
MIN_CONTRAST = 0.1


@dataclass(frozen=True)
class Mixture:
    """Give each site its shares of K components, by non-negative factorisation of its variants."""

    name: ClassVar[str] = "mixture"
    citation: ClassVar[str] = (
        "Lee, D. D. & Seung, H. S. (1999). Learning the parts of objects by non-negative matrix "
        "factorization. Nature 401, 788–791."
    )
    fits_each_count: ClassVar[bool] = True

    def cluster(self, data: ClusterInput) -> Iterator[Partition]:
        from cldfdialect.kernels.factorisation import factorise

        variants = data.variant_frequencies
        tree = build_tree(data.sites.ids, to_condensed(data.matrix), "ward")
        for cut, _ in iter_balanced_cuts(tree, data.matrix, data.area_counts):
            site_factors, variant_factors, _ = factorise(variants, np.eye(cut.max() + 1)[cut])
            shares, rates = normalise_factors(site_factors, variant_factors)
            assignment = assign_sites(shares)
            yield Partition(
                assignment,
                certainty=shares[np.arange(len(shares)), assignment],
                shares=shares,
                tables={"components": build_variant_table(variants, rates)} if cut.any() else {},
            )


def normalise_factors(site_factors: Floats, variant_factors: Floats) -> tuple[Floats, Floats]:
    """Return each site's shares, which sum to 1, and each variant's rate in each component.

    A share is the fraction of the site's fitted forms that the component contributes.
    """
    masses = np.maximum(variant_factors.sum(axis=0), np.finfo(float).eps)
    contributions = site_factors * masses + np.finfo(float).eps
    totals = contributions.sum(axis=1, keepdims=True)
    shares = contributions / totals
    typical_totals = (shares * totals).sum(axis=0) / shares.sum(axis=0)
    return shares.round(12), np.minimum(variant_factors / masses * typical_totals, 1)


def assign_sites(shares: Floats) -> Ints:
    """Return each site's largest component. One that is largest nowhere gets its best site."""
    assignment, component_count = shares.round(9).argmax(axis=1), shares.shape[1]
    for component in np.setdiff1d(np.arange(component_count), assignment):
        is_movable = np.bincount(assignment)[assignment] > 1
        assignment[np.where(is_movable, shares[:, component], -1).argmax()] = component
    return assignment


def build_variant_table(variants: VariantFrequencies, rates: Floats) -> Table:
    """Return each component's variants whose rate most exceeds that in any other component."""
    rows = []
    for component, inside in enumerate(rates.T):
        outside = np.delete(rates, component, axis=1).max(axis=1)
        contrast = (inside - outside).round(9)
        typical = np.flatnonzero(contrast >= MIN_CONTRAST)
        rows += [
            (component, variants.get_name(v), float(inside[v]), float(outside[v]))
            for v in typical[np.argsort(-contrast[typical], kind="stable")[:MAX_VARIANT_COUNT]]
        ]
    return Table(("Area", "Variant", "Rate", "MaxOtherRate"), rows)
