"""Classification of the structure in distances: areas, a continuum, or noise."""

import numpy as np

from cldfdialect.analysis.clustering.concordance import are_items_concordant
from cldfdialect.analysis.clustering.mds import double_centre
from cldfdialect.analysis.clustering.quality import (
    MIN_SITE_COUNT,
    compute_border_sharpness,
    find_informative_sites,
)
from cldfdialect.kernels.cuts import iter_balanced_cuts
from cldfdialect.kernels.eigen import compute_leading_eigenpairs
from cldfdialect.kernels.silhouette import (
    CANDIDATE_AREA_COUNTS,
    compute_silhouettes,
    select_area_count,
)
from cldfdialect.model.areas import Structure
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.tree import Tree

# The threshold for n sites scales as 1/√n. The factor and range were calibrated by simulation.
GRADIENT_THRESHOLD_FACTOR, GRADIENT_THRESHOLD_RANGE = 1.5, (0.15, 0.4)
MAX_CONTINUUM_SHARPNESS = 0.5
"""An area above this that is too small to count as sharp is no evidence of a continuum either."""


def classify_structure(distances: Distances, tree: Tree) -> tuple[Structure, int]:
    """Return the structure type of `distances`, and the area count of the partition tested.

    The partition is the best cut of `tree`, so the result is independent of the user's options.
    """
    matrix = distances.matrix
    area_counts = [count for count in CANDIDATE_AREA_COUNTS if count <= len(matrix)]
    cuts = dict(zip(area_counts, iter_balanced_cuts(tree, matrix, area_counts), strict=True))
    area_count = select_area_count(
        compute_silhouettes(matrix, {count: cut for count, (cut, _) in cuts.items()})
    )
    return _classify_partition(distances, cuts[area_count][0]), area_count


def classify_borders(sharp: Mask, assignment: Ints) -> Structure | None:
    """Return the structure type that the `sharp` areas imply, or None if there are none."""
    if not sharp.any():
        return None
    return "distinct" if sharp[assignment].mean() > 0.5 else "mixed"


def _classify_partition(distances: Distances, assignment: Ints) -> Structure:
    if not distances.matrix.any():
        return "none"
    informative = distances.take_sites(find_informative_sites(distances.matrix))
    if len(informative.sites) < MIN_SITE_COUNT:
        return "unknown"
    is_concordant = are_items_concordant(informative)
    if is_concordant is False:
        return "none"
    sharpness, sharp = compute_border_sharpness(distances.matrix, assignment)
    if structure := classify_borders(sharp, assignment):
        return structure
    if not (is_concordant or _has_gradient(informative.matrix)):
        return "none"
    return "unknown" if (sharpness > MAX_CONTINUUM_SHARPNESS).any() else "continuum"


def _has_gradient(matrix: Floats) -> bool:
    """Return whether the leading eigenvector explains more of `matrix` than expected of noise."""
    site_count = len(matrix)
    # Noise adds a constant to each off-diagonal distance. Imputing the diagonal cancels it.
    means = matrix.sum(axis=1) / (site_count - 1)
    adjusted = matrix.copy()
    np.fill_diagonal(adjusted, 2 * means - means.mean())
    gram_matrix = double_centre(adjusted)
    norm = np.linalg.norm(gram_matrix)
    if norm <= 1e-9 * means.mean():
        return False
    explained_fraction = (compute_leading_eigenpairs(gram_matrix, 1).values[0] / norm) ** 2
    threshold = np.clip(GRADIENT_THRESHOLD_FACTOR / np.sqrt(site_count), *GRADIENT_THRESHOLD_RANGE)
    return bool(explained_fraction > threshold)
