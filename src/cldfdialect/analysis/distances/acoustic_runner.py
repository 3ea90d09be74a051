"""Distances from recordings or embeddings, through an `acoustic` plugin."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cldfdialect.analysis.distances.geography import compute_local_incoherence
from cldfdialect.analysis.distances.site_distances import describe_missing_pairs
from cldfdialect.analysis.distances.word_distances import (
    average_word_distances,
    check_distance_matrix,
)
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.table import Table
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.acoustic import (
    AcousticDistances,
    SpeechData,
    WordAlignment,
    WordDistances,
)
from cldfdialect.registry.resolve import (
    format_plugin_spec,
    get_plugin_name,
    make_output_error,
    wrap_plugin_errors,
)


@dataclass(eq=False)
class AcousticRunner:
    """One run of an acoustic plugin. The plugin's warnings accumulate in `provenance`."""

    data: Recordings | Embeddings
    plugin: Any
    responses: str
    groups: Areas | None
    groups_column: str | None
    run: ExecutionConfig
    provenance: Provenance

    def compute_distances(self) -> Distances:
        """Return the distances. Reference sites appear only in the table `dialectality`."""
        sites = self.data.sites
        distances = self._run_plugin(sites.counted)
        if distances.items is None or not (sites.reference & ~sites.excluded).any():
            return distances
        tables = {
            **distances.tables,
            "dialectality": _build_dialectality_table(self._run_plugin(~sites.excluded)),
        }
        return replace(
            distances, tables=tables, provenance=distances.provenance.merge(self.provenance)
        )

    def sweep_layers(self) -> Iterator[tuple[int, Distances]]:
        """Yield each layer of the plugin's model with the distances at that layer."""
        if not hasattr(self.plugin, "sweep"):
            raise DialectError(
                f"{get_plugin_name(self.plugin)} has no layers to sweep. Use `acoustic='dtw'`."
            )
        speech = self._build_input(self.data.sites.counted)
        with wrap_plugin_errors(self.plugin):
            for layer, plugin_output in self.plugin.sweep(speech):
                yield layer, self._convert_output(plugin_output, speech)

    def align_words(self, items: Collection[str] | None) -> Iterator[WordAlignment]:
        """Yield the alignment of each of `items`, or of all words if it is None."""
        if not hasattr(self.plugin, "align_words"):
            raise DialectError(
                f"{get_plugin_name(self.plugin)} does not align words. Use `acoustic='dtw'`."
            )
        with wrap_plugin_errors(self.plugin):
            output = self.plugin.align_words(self._build_input(self.data.sites.counted), items)
            self.provenance = self.provenance.add_step(
                "distances", acoustic=format_plugin_spec(self.plugin), **output.settings
            )
            yield from output.words

    def _run_plugin(self, site_mask: Mask) -> Distances:
        speech = self._build_input(site_mask)
        # `words` may be a generator, so plugin code also runs while the output is converted.
        with wrap_plugin_errors(self.plugin):
            return self._convert_output(self.plugin.listen(speech), speech)

    def _build_input(self, site_mask: Mask) -> SpeechData:
        data, groups = self.data.take_sites(site_mask), self.groups
        if groups is not None:
            groups = Areas(
                data.sites, groups.labels, groups.assignment[site_mask], groups.provenance
            )

        def compute_incoherence(words: Iterable[WordDistances]) -> float:
            return compute_local_incoherence(
                average_word_distances(words, data.sites, self.responses, self.plugin)
            )

        return SpeechData(
            data if isinstance(data, Recordings) else None,
            data if isinstance(data, Embeddings) else None,
            data.sites,
            groups,
            self.groups_column,
            self.run,
            self._add_warnings,
            compute_incoherence,
        )

    def _add_warnings(self, *messages: str) -> None:
        self.provenance = emit_warnings(self.provenance, *messages)

    def _convert_output(self, plugin_output: AcousticDistances, speech: SpeechData) -> Distances:
        """Validate `plugin_output`, and convert it to `Distances` with provenance."""
        if not isinstance(plugin_output, AcousticDistances):
            raise make_output_error(
                self.plugin, f"a {type(plugin_output).__name__}, not AcousticDistances"
            )
        if plugin_output.words is not None:
            distances = average_word_distances(
                plugin_output.words, speech.sites, self.responses, self.plugin
            )
            distances = self._drop_empty_sites(distances)
        elif plugin_output.matrix is not None:
            sites = plugin_output.sites or speech.sites
            check_distance_matrix(plugin_output.matrix, len(sites), self.plugin)
            distances = Distances(sites, np.asarray(plugin_output.matrix, float), self.provenance)
        else:
            raise make_output_error(self.plugin, "neither words nor a matrix")
        self._add_warnings(*describe_missing_pairs(distances.sites, distances.matrix))
        method = {
            "acoustic": format_plugin_spec(self.plugin, plugin_output.unused),
            "responses": None if plugin_output.words is None else self.responses,
        }
        provenance = self.provenance.add_step("distances", **{**method, **plugin_output.settings})
        return replace(distances, provenance=provenance, tables=plugin_output.tables)

    def _drop_empty_sites(self, distances: Distances) -> Distances:
        """Remove the sites that have no usable recording from `distances`."""
        comparable = np.count_nonzero(~np.isnan(distances.matrix), axis=1) > 1
        if not comparable.any():
            raise DialectError(
                "No two sites have recordings of one item that can be compared. "
                + " ".join(self.provenance.notes[-3:])
            )
        has_no_data = np.asarray(distances.coverage) == 0
        if has_no_data.any():
            names = format_list(distances.sites.get_ids(has_no_data))
            self._add_warnings(f"Left out the sites that have no usable recording: {names}.")
        return distances.take_sites(~has_no_data)


def _build_dialectality_table(distances: Distances) -> Table:
    sites = distances.sites
    to_references = distances.matrix[np.ix_(sites.counted, sites.reference)].tolist()
    rows = [
        (site, *row) for site, row in zip(sites.get_ids(sites.counted), to_references, strict=True)
    ]
    return Table(["Site", *sites.get_ids(sites.reference)], rows)
