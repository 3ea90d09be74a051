"""Factor analysis of variants (Nerbonne 2006): principal components, rotated by varimax."""

import numpy as np

from cldfdialect.analysis.clustering.features import compute_variant_features
from cldfdialect.analysis.clustering.model import Factors
from cldfdialect.exceptions import DialectError, check_at_least, format_count
from cldfdialect.kernels.eigen import compute_leading_eigenpairs, normalize_signs
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances

MIN_SITE_FRACTION = 0.03
MAX_ITERATION_COUNT = 500


def extract_factors(distances: Distances, factor_count: int) -> Factors:
    """Extract `factor_count` rotated factors from the variants of the sites.

    Missing values are imputed with the variant's mean. Rare and nearly universal variants are
    dropped, because a single outlier site would make any two of them correlate perfectly.
    """
    check_at_least("factors", factor_count, 1)
    site_count = len(distances.sites)
    names, values, _ = compute_variant_features(distances, max(2, MIN_SITE_FRACTION * site_count))
    varying = np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    centred = values[:, varying].astype(float)
    centred = np.nan_to_num(centred - np.nanmean(centred, axis=0), copy=False)
    standardised = centred / centred.std(axis=0)
    variances, components = compute_leading_eigenpairs(
        standardised @ standardised.T, min(factor_count, site_count)
    )
    if (rank := int((variances > 1e-9 * variances[0]).sum())) < factor_count:
        raise DialectError(
            f"`factors={factor_count}` is too large: the variants of "
            f"{distances.provenance.dataset} support only "
            f"{format_count(rank, 'factor')}."
        )
    loadings = standardised.T @ components / np.sqrt(site_count)
    loadings = normalize_signs(loadings @ compute_varimax_rotation(loadings))
    explained = (loadings**2).mean(axis=0)
    order = np.argsort(-explained, kind="stable")
    loadings = loadings[:, order]
    scores = standardised @ np.linalg.pinv(loadings).T
    variants = tuple(names[variant] for variant in varying)
    return Factors(distances.sites, variants, loadings, scores, explained[order])


def compute_varimax_rotation(loadings: Floats) -> Floats:
    """Return the rotation matrix that maximises the variance of squared `loadings` (Kaiser
    1958).
    """
    rotation, previous_objective = np.eye(loadings.shape[1]), 0.0
    for _ in range(MAX_ITERATION_COUNT):
        rotated = loadings @ rotation
        gradient = loadings.T @ (rotated**3 - rotated * (rotated**2).mean(axis=0))
        left, singular_values, right = np.linalg.svd(gradient)
        rotation = left @ right
        if singular_values.sum() <= previous_objective * (1 + 1e-10):
            break
        previous_objective = singular_values.sum()
    return rotation
