"""Calls to the analyses' entry points, which reuse the request's source where it applies."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from cldfdialect.analysis.alignment.api import align_wordlist
from cldfdialect.analysis.clustering.mds import compute_mds
from cldfdialect.analysis.clustering.model import Scaling
from cldfdialect.analysis.clustering.result import ClusterResult
from cldfdialect.analysis.clustering.reuse import resolve_clustering
from cldfdialect.analysis.distances.api import compute_distances
from cldfdialect.analysis.distances.missing import fill_missing
from cldfdialect.analysis.groups.resolution import resolve_groups
from cldfdialect.io.readers.load import load_transcriptions
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.groups import Groups
from cldfdialect.plotting.builders.request import FigureRequest


def resolve_alignments(request: FigureRequest) -> Alignments:
    if request.inputs.alignments is not None and request.can_reuse_source:
        return request.inputs.alignments
    wordlist = load_transcriptions(request.wordlist, "This figure", LoadOptions())
    return align_wordlist(wordlist, request.options)


def resolve_distances(request: FigureRequest) -> Distances:
    """Return the distances of the dataset. Those of embeddings are Euclidean by default."""
    dataset, options = request.dataset, request.options
    if request.has_classifier_regions:
        return compute_distances(dataset, options, options.groups)
    if isinstance(dataset, Embeddings) and options.acoustic is None:
        included = dataset.take_sites(dataset.sites.counted)
        return Distances(included.sites, squareform(pdist(included.vectors)), included.provenance)
    return compute_distances(dataset, options)


def cluster_sites(request: FigureRequest, distances: Distances) -> Clustering:
    return resolve_clustering(request.source, distances, request.options)


def resolve_scaling(request: FigureRequest, distances: Distances) -> tuple[Scaling, Distances]:
    """Return the MDS of `distances`, and the distances with the imputation that it required."""
    scaling = request.source.scaling if isinstance(request.source, ClusterResult) else None
    if scaling is not None and scaling.sites.ids == distances.sites.ids:
        return scaling, distances
    imputed = fill_missing(distances)
    return compute_mds(imputed), imputed


def resolve_named_groups(request: FigureRequest) -> Groups | None:
    """Return the groups that the options or the source name, if any."""
    if not request.has_named_groups:
        return None
    return resolve_groups(request.dataset, request.group_options)


def convert_to_areas(groups: Groups) -> Areas:
    """Return `groups` as a partition of the sites that are not excluded."""
    sites, is_included = groups.sites, groups.sites.counted
    included_ids = tuple(sites.get_ids(is_included))
    if isinstance(groups.areas, Clustering) and groups.areas.sites.ids == included_ids:
        return groups.areas
    if groups.areas is None:
        group = groups.members[0]
        labels: tuple[str, ...] = (group.label, "others")
        assignment = np.select([group.inside, group.outside], [0, 1], -1)
    else:
        partition = resolve_partition(sites, groups.areas, "groups")
        labels, assignment = partition.labels, partition.assignment
    return Areas(sites.take(is_included), labels, assignment[is_included], groups.provenance)
