"""The spatial agreement of two partitions of the same sites."""

import numpy as np

from cldfdialect.kernels.geodesy import unwrap_coordinates
from cldfdialect.model.arrays import Floats, Ints


def compute_cdistance(first: Ints, second: Ints, latitude: Floats, longitude: Floats) -> float:
    """Return the CDistance of Coen, Ansari & Fillmore (2010).

    It is 0 for equal partitions and 1 for spatially independent ones. As in Bartelds & Wieling
    (2022), coordinates are treated as Euclidean, in degrees.
    """
    from scipy.spatial.distance import cdist

    from cldfdialect.kernels.transport import compute_transport_cost

    points = unwrap_coordinates(latitude, longitude)
    first_areas, second_areas = (
        [points[p == area] for area in np.unique(p)] for p in (first, second)
    )
    costs = np.array(
        [
            [
                compute_transport_cost(np.ones(len(a)), np.ones(len(b)), cdist(a, b))
                for b in second_areas
            ]
            for a in first_areas
        ]
    )
    first_masses, second_masses = (
        np.array([len(a) for a in p]) / len(points) for p in (first_areas, second_areas)
    )
    independent_cost = float(first_masses @ costs @ second_masses)
    return (
        compute_transport_cost(first_masses, second_masses, costs) / independent_cost
        if independent_cost
        else np.nan
    )
