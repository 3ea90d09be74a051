"""Sites as points in three dimensions, and their nearest neighbours."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from cldfdialect.analysis.distances.geography import COLOCATION_TOLERANCE_KM
from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.geodesy import EARTH_RADIUS_KM, compute_unit_vectors
from cldfdialect.model.arrays import Floats
from cldfdialect.model.sites import Sites

MAX_NEIGHBOUR_PAIR_COUNT = 5_000_000


def compute_points(sites: Sites) -> Floats:
    """Return geocentric coordinates in kilometres, which are NaN for a site without a location.

    Their Euclidean distances are within 0.1% of the great-circle distances up to 1,000 km.
    """
    return EARTH_RADIUS_KM * compute_unit_vectors(sites.latitude, sites.longitude)


def find_neighbours(points: Floats, neighbour_count: int) -> sparse.csr_array:
    """Return the binary matrix of each point's `neighbour_count` nearest other points.

    All points that tie with the last one are included, so the result does not depend on the order
    of `points`. At most a third of the points count as neighbours, apart from ties.
    """
    tree, count = KDTree(points), max(1, min(neighbour_count, len(points) // 3))
    radii = tree.query(points, [count + 1])[0][:, 0] + COLOCATION_TOLERANCE_KM
    counts = tree.query_ball_point(points, radii, return_length=True)
    if counts.sum() > MAX_NEIGHBOUR_PAIR_COUNT:
        raise DialectError(
            f"The sites have {counts.sum():,} pairs of neighbours; the limit is "
            f"{MAX_NEIGHBOUR_PAIR_COUNT:,}. Lower `neighbours`, or combine sites with `merge`."
        )
    rows = np.repeat(np.arange(len(points)), counts)
    columns = np.concatenate(tree.query_ball_point(points, radii))
    is_other = rows != columns
    return sparse.csr_array(
        (np.ones(is_other.sum()), (rows[is_other], columns[is_other])), shape=(len(points),) * 2
    )
