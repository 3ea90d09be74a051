"""The result of `evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cldfdialect.analysis.clustering.result import build_clustering_contents
from cldfdialect.analysis.clustering.verdict import describe_structure
from cldfdialect.analysis.confounds.text import build_artefact_document
from cldfdialect.analysis.distances.cldf import build_distance_contents
from cldfdialect.analysis.evaluation import tables as evaluation
from cldfdialect.analysis.evaluation.model import Borrowing, Quality
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.areas import Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class EvaluateResult(Result):
    """The result of `evaluate`: quality statistics of a distance measure.

    Attributes
    ----------
    distances : Distances
        The evaluated distances.
    measures : tuple of Quality
        The statistics of `distances`, followed by those of each measure in `compare`.
    areas : Clustering or None
        The areas that `borrowings` refers to.
    borrowings : sequence of Borrowing or None
        The candidate borrowings, if they were searched for.
    layers : mapping of int to Quality
        For recordings, the statistics of each requested layer of the speech model.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command = "evaluate"

    distances: Distances
    measures: tuple[Quality, ...]
    areas: Clustering | None
    borrowings: Sequence[Borrowing] | None
    layers: Mapping[int, Quality]
    provenance: Provenance
    main_table_name: str | None = None
    """The key in `get_tables` that replaces the table of measures as the main table."""

    @property
    def alpha(self) -> float:
        """Cronbach's alpha of `distances`; NaN for a matrix without per-concept distances."""
        return self.measures[0].alpha

    @property
    def local_incoherence(self) -> float:
        """The local incoherence of `distances`; NaN if the sites have no coordinates."""
        return self.measures[0].local_incoherence

    def to_table(self) -> Table:
        return self.get_tables()[self.main_table_name or "measures"]

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self.distances, ("layers",) if self.layers else ("geography", "heatmap"))

    def get_tables(self) -> Mapping[str, Table]:
        tables = {"measures": evaluation.build_measure_table(self.measures)}
        if self.borrowings is not None:
            tables["borrowings"] = evaluation.build_borrowing_table(self.borrowings)
        if self.layers:
            tables["layers"] = evaluation.build_measure_table(list(self.layers.values()), "Layer")
        return tables

    def to_text(self) -> str:
        if self.main_table_name:
            return format_table(self.to_table())
        paragraphs = evaluation.format_quality(self.distances, self.measures)
        if self.areas is not None and self.areas.has_artefacts:
            caution = "A survey artefact that affects many concepts also raises their agreement."
            paragraphs.insert(1, wrap_paragraph(f"{describe_structure(self.areas)} {caution}"))
        if self.layers:
            paragraphs.append(evaluation.format_layers(list(self.layers.values())))
        if self.areas is not None and self.borrowings is not None:
            paragraphs.append(evaluation.format_borrowings(self.borrowings, self.areas))
        return "\n\n".join(paragraphs)

    def to_dict(self) -> Mapping[str, Any]:
        first, *others = map(evaluation.build_quality_document, self.measures)
        return {
            **first,
            "compared": others,
            **build_artefact_document(self.areas),
            "borrowings": self.borrowings
            and [borrowing._asdict() for borrowing in self.borrowings],
            "layers": {
                layer: evaluation.build_quality_document(quality)
                for layer, quality in self.layers.items()
            },
        }

    def _build_cldf_contents(self) -> CldfContents:
        if self.areas:
            return build_clustering_contents(self.areas).add_tables(self.get_tables())
        return build_distance_contents(self.distances).add_tables(self.get_tables())
