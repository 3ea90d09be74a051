"""The input and the output of a figure builder."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

import numpy as np

from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.correspondences.options import MetricOptions
from cldfdialect.analysis.distances.acoustic import compares_groups
from cldfdialect.analysis.distances.api import load_for_distances
from cldfdialect.analysis.groups.options import GroupOptions, NamedGroupOptions, RankingOptions
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.concepts import select_concepts
from cldfdialect.io.readers.load import get_data_kind, load
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.areas import Areas
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.maps.theme import Theme
from cldfdialect.plotting.options import MapOptions


class HasProvenance(Protocol):
    @property
    def provenance(self) -> Provenance: ...


class FigureContent(NamedTuple):
    """The output of a builder."""

    subject: Theme | Chart
    provenance: Provenance
    steps: tuple[str, ...] = ()
    """For a map, which of the steps "align", "distances" and "cluster" it depends on."""
    statistics: Mapping[str, float] = MappingProxyType({})
    """The numbers that the subtitle reports, by name."""


def get_plot_inputs(source: object) -> PlotInputs:
    """Return the plot inputs of a result, of a model object inside a result, or of a dataset."""
    match source:
        case Result():
            return source.get_plot_inputs()
        case Areas():
            return PlotInputs(source.distances, ("areas", "dendrogram"))
        case Alignments():
            return PlotInputs(source.wordlist, ("alignment",), alignments=source)
    return PlotInputs(source)


@dataclass(frozen=True, eq=False)
class FigureRequest:
    """The arguments of `map`. The dataset is loaded on first use."""

    source: Any
    """A dataset, or the result of an analysis."""
    options: MapOptions

    @cached_property
    def inputs(self) -> PlotInputs:
        return get_plot_inputs(self.source)

    @cached_property
    def dataset(self) -> Any:
        """The loaded data, with the loading options applied."""
        return load_for_distances(self.inputs.data, self.options)

    @cached_property
    def wordlist(self) -> Wordlist:
        data = self.dataset
        if isinstance(data, Distances) and data.wordlist is not None:
            data = load(data.wordlist, **self.options.get_explicit(LoadOptions))
        if not isinstance(data, Wordlist):
            raise DialectError(
                f"This figure requires a wordlist, but {data.provenance.dataset} contains "
                f"{get_data_kind(data)}."
            )
        return data

    @cached_property
    def concept_index(self) -> int:
        """The index of `options.concept`, by default of the concept with the most forms."""
        concepts, concept = self.wordlist.concepts, self.options.concept
        if concept is None:
            return int(np.diff(self.wordlist.concept_starts).argmax())
        matches = np.flatnonzero(select_concepts(concepts, [concept], "concept"))
        if len(matches) != 1:
            candidates = format_list(concepts.take(matches).ids if len(matches) else concepts.ids)
            raise DialectError(f"`concept={concept!r}` is ambiguous. Pass one ID of: {candidates}.")
        return int(matches[0])

    @property
    def can_reuse_source(self) -> bool:
        """Whether no option could change the result that `source` holds."""
        names = self.options.get_explicit(
            GroupOptions, AlignerOptions, MetricOptions, RankingOptions
        )
        return names.keys() <= {"jobs", "scheduler", "device"}

    @property
    def has_classifier_regions(self) -> bool:
        """Whether `options.groups` defines the regions of an acoustic classifier."""
        return self.options.groups is not None and compares_groups(self.dataset, self.options)

    @cached_property
    def group_options(self) -> MapOptions:
        """`options` with the groups to draw: the explicit ones, or else those of `source`."""
        options, groups = self.options, self.inputs.groups
        if self.has_classifier_regions:
            options = replace(options, groups=None)
        is_reclustered = options.areas is not None or options.clusterer is not None
        if groups is None or is_reclustered or options.get_explicit(NamedGroupOptions):
            return options
        if groups.areas is not None:
            return replace(options, groups=groups.areas)
        group, get_ids = groups.members[0], groups.sites.get_ids
        return replace(options, group=get_ids(group.inside), against=get_ids(group.outside))

    @property
    def has_named_groups(self) -> bool:
        return bool(self.group_options.get_explicit(NamedGroupOptions))

    def merge_provenance(self, *results: HasProvenance | None) -> Provenance:
        """Return the merged provenance of `source`, `dataset` and `results`; later ones win."""
        provenance = Provenance() if self.inputs.data is self.source else self.source.provenance
        for result in (self.dataset, *results):
            if result is not None:
                provenance = result.provenance.merge(provenance)
        return provenance
