"""Reuse of an earlier clustering, unless an option changes it."""

from typing import Any

from cldfdialect.analysis.clustering.api import cluster
from cldfdialect.analysis.clustering.options import AreaOptions, ClustererOptions
from cldfdialect.analysis.distances.options import MeasureOptions
from cldfdialect.model.areas import Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.saved import SavedResults, get_saved_results
from cldfdialect.parallel.options import ExecutionOptions


def resolve_clustering(source: object, distances: Distances, options: AreaOptions) -> Clustering:
    """Return `source` if it is a clustering that `options` do not change, else cluster again.

    `distances` are those of `source`, which is a dataset or a result. Options that are not set
    explicitly keep the values of the earlier or saved clustering.
    """
    if not isinstance(source, Clustering):
        saved = get_applicable_saved_results(distances, options)
        method = saved.areas.area_method if saved and saved.areas else None
    elif options.get_explicit(AreaOptions).keys() <= {"jobs", "scheduler", "device"}:
        return source
    else:
        method = source.area_method
    earlier = method.to_record() if method else {}
    arguments = {name: earlier[name] for name in ("areas", "clusterer", "seed") if name in earlier}
    return cluster(
        distances, **arguments | options.get_explicit(ClustererOptions, ExecutionOptions)
    )


def get_applicable_saved_results(loaded: Any, options: AreaOptions) -> SavedResults | None:
    """Return the results saved with `loaded`, unless the sites, measure or clusterer changed."""
    saved, sites = get_saved_results(loaded), loaded.sites
    if saved is None or options.acoustic or options.control:
        return None
    if options.get_explicit(MeasureOptions, ClustererOptions):
        return None
    if loaded.provenance.steps.get("distances") not in (None, saved.steps.get("distances")):
        return None
    return saved if tuple(sites.get_ids(sites.counted)) == saved.counted else None
