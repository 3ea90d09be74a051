"""The CLDF contents of a distance matrix."""

from dataclasses import replace

import numpy as np

from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.model.distances import Distances, compute_mean_distances
from cldfdialect.model.sites import Sites


def build_distance_contents(distances: Distances) -> CldfContents:
    """Return `distances` with its wordlist, its tables and each site's mean distance."""
    sites, wordlist = distances.sites, distances.wordlist
    means = compute_mean_distances(distances)
    return CldfContents(
        _merge_sites(sites, wordlist.sites) if wordlist else sites,
        wordlist,
        distances=distances,
        measures={"Mean distance": dict(zip(sites.ids, means.tolist(), strict=True))},
        tables=distances.tables,
    )


def _merge_sites(matrix_sites: Sites, all_sites: Sites) -> Sites:
    """Return `all_sites`, updated with the site table and exclusions of `matrix_sites`.

    The options `sites` and `exclude` may have been applied after the distances were computed.
    """
    in_matrix = np.isin(all_sites.ids, matrix_sites.ids)
    latitude, longitude = all_sites.latitude.copy(), all_sites.longitude.copy()
    latitude[in_matrix], longitude[in_matrix] = matrix_sites.latitude, matrix_sites.longitude
    columns = dict(all_sites.columns)
    for title, cells in matrix_sites.columns.items():
        new_cells = dict(zip(matrix_sites.ids, cells, strict=True))
        old_cells = zip(all_sites.ids, columns.get(title, ("",) * len(all_sites)), strict=True)
        columns[title] = tuple((dict(old_cells) | new_cells).values())
    return replace(
        all_sites,
        latitude=latitude,
        longitude=longitude,
        columns=columns,
        excluded=all_sites.excluded | ~(in_matrix | all_sites.reference),
        outline=matrix_sites.outline,
        regions=matrix_sites.regions,
    )
