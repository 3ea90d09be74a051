"""The CLDF contents of groups of sites."""

from dataclasses import replace

import numpy as np

from cldfdialect.analysis.clustering.result import build_clustering_contents
from cldfdialect.analysis.distances.cldf import build_distance_contents
from cldfdialect.io.writers.cldf.contents import CldfContents, Membership
from cldfdialect.model.areas import Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.groups import Groups


def build_group_contents(groups: Groups, distances: Distances | None = None) -> CldfContents:
    """Return the membership of `groups`, with `distances` and any clustering that produced them."""
    sites, areas = groups.sites, groups.areas
    contents = build_distance_contents(distances) if distances else CldfContents(sites)
    if isinstance(areas, Clustering) and list(areas.sites.ids) == sites.get_ids(sites.counted):
        clustering_contents = build_clustering_contents(areas)
        if distances is None:
            return clustering_contents
        return replace(
            clustering_contents,
            sites=contents.sites,
            wordlist=contents.wordlist,
            distances=distances,
        )
    masks = {group.label: group.inside for group in groups.members}
    if areas is None:
        group = groups.members[0]
        masks["others" if group.label != "others" else "the rest"] = group.outside
    is_written = np.isin(sites.ids, contents.sites.ids)
    label_by_site = {
        site: label for label, mask in masks.items() for site in sites.get_ids(mask & is_written)
    }
    description = (
        "The dialect area, found by clustering."
        if groups.is_clustered
        else "The group, as the analyst named it."
    )
    method = areas.area_method if areas else None
    return replace(
        contents, membership=Membership(description, tuple(masks), label_by_site, method)
    )
