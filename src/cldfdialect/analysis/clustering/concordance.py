"""A test of whether the concepts of an atlas divide the sites in similar ways.

In noise each concept varies independently, so the distance covariance (Székely & Rizzo 2014) of
any two concepts has expectation 0. The statistic is its sum over all pairs of concepts, divided by
its standard deviation under independence.
"""

import numpy as np

from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances

MAX_SITE_COUNT = 200
MIN_ITEM_SITE_COUNT = 4
MIN_ITEM_COUNT = 5
CRITICAL_Z = 3.0
EARLY_STOPPING_Z = 12.0


def are_items_concordant(distances: Distances) -> bool | None:
    """Return whether the items agree more than independent items would.

    Return None if `distances` has no per-item values, or too few items that vary.
    """
    if distances.items is None:
        return None
    site_count = len(distances.sites)
    sample = np.sort(np.random.default_rng(0).permutation(site_count)[:MAX_SITE_COUNT])
    # Controlled columns make all items agree between strata, so only pairs within one count.
    strata = distances.control.strata[sample] if distances.control else np.zeros(len(sample))
    blocks = [sample[strata == code] for code in np.unique(strata)]
    blocks = [block for block in blocks if len(block) >= MIN_ITEM_SITE_COUNT]
    if not blocks:
        return None
    dimension = sum(len(block) * (len(block) - 3) / 2 for block in blocks)
    total = np.zeros(sum(len(block) ** 2 for block in blocks))
    item_count, z_score = 0, 0.0
    for item in distances.items:
        centred = np.concatenate([_u_centre(item.between(b[:, None], b)).ravel() for b in blocks])
        if (norm := np.linalg.norm(centred)) < 1e-9:
            continue
        # Unit norm keeps a few high-variance items from dominating the sum.
        total += centred / norm
        item_count += 1
        if item_count >= MIN_ITEM_COUNT:
            z_score = _compute_z_score(total, item_count, dimension)
            if z_score > EARLY_STOPPING_Z:
                return True
    return bool(z_score > CRITICAL_Z) if item_count >= MIN_ITEM_COUNT else None


def _compute_z_score(total: Floats, item_count: int, dimension: float) -> float:
    """Return the statistic for `total`, the sum of `item_count` U-centred matrices of norm 1."""
    covariance_sum = (np.vdot(total, total) - item_count) / 2
    pair_count = item_count * (item_count - 1) / 2
    return float(covariance_sum / np.sqrt(pair_count / dimension))


def _u_centre(matrix: Floats) -> Floats:
    """Return `matrix` without its row and column effects, with 0 for NaN and on the diagonal."""
    is_known = ~np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)
    site_count = np.count_nonzero(is_known.any(axis=1))
    if site_count < MIN_ITEM_SITE_COUNT:
        return np.zeros(matrix.shape)
    deviations = np.where(is_known, matrix - matrix[is_known].mean(dtype=float), 0.0)
    effects = deviations.sum(axis=1, dtype=float) / (site_count - 2)
    return np.where(is_known, deviations - effects - effects[:, None], 0.0)
