"""Cluster again on one fold of the concepts, so that the areas can be tested on the other."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.analysis.clustering.algorithm import partition_sites
from cldfdialect.analysis.distances.api import compute_distances
from cldfdialect.analysis.distances.options import DistanceOptions
from cldfdialect.analysis.distances.saved import get_recorded_options
from cldfdialect.analysis.groups.folds import Reclusterer, get_item_ids
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from cldfdialect.model.area_method import AreaMethod
from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.groups import Groups
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.clusterer import Clusterer
from cldfdialect.registry.resolve import format_plugin_spec, resolve_plugin

type FoldAssignments = dict[tuple[bytes, int], Ints]
"""The area of each site, keyed by the fold's concept mask and the number of areas."""

MIN_RESTORED_AGREEMENT = 0.8
"""The adjusted Rand index at which a saved method counts as reproducing the saved areas. It is
below 1 so that the user may move a few sites by hand."""


class ReclusteringError(DialectError):
    """Areas that were found in the data cannot be found again, so they cannot be cross-validated.

    The message gives the reason, in complete sentences.
    """


def make_reclusterer(
    groups: Groups,
    data: Wordlist | Distances,
    clusterer: object | None,
    execution: ExecutionConfig,
    cache: FoldAssignments | None = None,
) -> Reclusterer | None:
    """Return a function that clusters the sites on a subset of the concepts, by the areas' method.

    Return None if the user named the groups, or if they were found in other data. The function
    raises `ReclusteringError` if the method cannot be restored or fails on the subset.

    `data` is what the areas are tested on: a wordlist, or the distances of word recordings.
    `clusterer` supplies the plugin object of saved areas; it is used only if it has the saved spec.
    `cache` shares assignments between calls for different numbers of areas.
    """
    areas = groups.areas
    if areas is None or (method := areas.area_method) is None:
        return None
    if method.data_kind == ("speech" if isinstance(data, Wordlist) else "wordlist"):
        return None
    measured = areas.distances and areas.distances.items
    if measured and set(_get_concept_ids(areas.distances)).isdisjoint(get_item_ids(data)):
        return None
    execution = execution if method.seed is None else replace(execution, seed=method.seed)
    assignments = {} if cache is None else cache
    return _FoldClusterer(areas, method, data, clusterer, execution, assignments)


@dataclass(eq=False)
class _FoldClusterer:
    areas: Areas
    method: AreaMethod
    data: Wordlist | Distances
    supplied_clusterer: object | None
    execution: ExecutionConfig
    assignments: FoldAssignments
    _restored: tuple[Distances, Clusterer] | ReclusteringError | None = field(default=None)

    def __call__(self, fold: Mask) -> Ints:
        key = fold.tobytes(), len(self.areas.labels)
        if key in self.assignments:
            return self.assignments[key]
        distances, plugin = self._get_restored_method()
        concepts = {c for c, is_in in zip(get_item_ids(self.data), fold, strict=True) if is_in}
        mask = np.array([concept in concepts for concept in _get_concept_ids(distances)])
        if not mask.any():
            raise ReclusteringError("The areas rest on too few concepts to hold out half of them.")
        with _convert_errors("The areas cannot be found again on half of the concepts."):
            by_count = self._cluster(distances.take_items(mask), plugin, self.data.sites)
        self.assignments.update({(key[0], count): cut for count, cut in by_count.items()})
        return self.assignments[key]

    def _cluster(self, distances: Distances, plugin: Clusterer, sites: Sites) -> dict[int, Ints]:
        """Return the area of each of `sites`, or -1, for each number of areas."""
        result = partition_sites(distances, plugin, len(self.areas.labels), self.execution)
        rows = [result.distances.sites.index.get(site, -1) for site in sites.ids]
        return {count: np.append(cut, -1)[rows] for count, cut in result.assignments.items()}

    def _get_restored_method(self) -> tuple[Distances, Clusterer]:
        if self._restored is None:
            try:
                self._restored = self._restore_method()
            except ReclusteringError as error:
                self._restored = error
        if isinstance(self._restored, ReclusteringError):
            raise self._restored
        return self._restored

    def _restore_method(self) -> tuple[Distances, Clusterer]:
        spec, distances = self.method.clusterer, self.areas.distances
        if spec is None:
            raise ReclusteringError(
                "The areas were found by dialect.cluster, but their table does not record the "
                "method. Run dialect.cluster again and use its new output."
            )
        with _convert_errors("The clusterer that found the areas cannot be restored."):
            if isinstance(spec, str) and self.supplied_clusterer is not None:
                supplied = resolve_plugin("clusterer", self.supplied_clusterer)
                spec = supplied if format_plugin_spec(supplied) == spec else spec
            plugin = resolve_plugin("clusterer", spec)
        if distances is None or distances.items is None:
            distances = self._restore_distances()
        elif not isinstance(self.method.clusterer, str):
            return distances, plugin  # These are the very objects that found the areas.
        with _convert_errors("The areas cannot be found again."):
            found = self._cluster(distances, plugin, self.areas.sites)[len(self.areas.labels)]
        has_area = self.areas.assignment >= 0
        agreement = compute_adjusted_rand_index(
            self.areas.assignment[has_area], found[has_area] + 1
        )
        if agreement < MIN_RESTORED_AGREEMENT:
            raise ReclusteringError(
                "The saved method does not reproduce the saved areas on this data (adjusted Rand "
                f"index {agreement:.2f}). If they come from independent data, pass a table with "
                "only the columns Site and Area."
            )
        return distances, plugin

    def _restore_distances(self) -> Distances:
        """Return the per-concept distances of the sites that have an area."""
        if self.method.data_kind is None:
            raise ReclusteringError(
                "The areas were found in a distance matrix that does not record its measure. "
                "Cluster the atlas itself, or the JSON output of dialect.distances."
            )
        data = self.data
        has_area = np.isin(data.sites.ids, self.areas.sites.get_ids(self.areas.assignment >= 0))
        if isinstance(data, Distances):
            return data.take_sites(has_area)
        names = set(DistanceOptions.get_names()) - set(LoadOptions.get_names())
        step = Provenance(steps={"distances": self.method.distance_options})
        arguments = get_recorded_options(step, names)
        sites = replace(data.sites, excluded=~has_area & ~data.sites.reference)
        with _convert_errors("The distances in which the areas were found cannot be restored."):
            if isinstance(weights := arguments.get("weights"), dict):
                # A saved wordlist lacks the concepts of weight 0.
                arguments["weights"] = {c: w for c, w in weights.items() if c in data.concepts.ids}
            options = DistanceOptions(
                **arguments, seed=self.execution.seed, jobs=self.execution.jobs
            )
            return compute_distances(replace(data, sites=sites), options)


def _get_concept_ids(distances: Distances | None) -> tuple[str, ...]:
    return () if distances is None else get_item_ids(distances.wordlist or distances)


@contextmanager
def _convert_errors(summary: str) -> Iterator[None]:
    """Raise a `DialectError` of the block as a `ReclusteringError`, and suppress its warnings."""
    try:
        with suppress_warnings():
            yield
    except DialectError as error:
        raise ReclusteringError(f"{summary} {error}") from error
