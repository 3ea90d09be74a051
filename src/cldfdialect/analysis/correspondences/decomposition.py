"""Split the distance between each group and the other sites by correspondence and concept."""

from collections.abc import Mapping
from typing import Any, ClassVar

from cldfdialect.analysis.correspondences.decomposition_tables import (
    build_decomposition_table,
    format_decomposition,
)
from cldfdialect.analysis.correspondences.options import CorrespondenceOptions
from cldfdialect.analysis.distances.decomposition import decompose_group_distances
from cldfdialect.analysis.distances.decomposition_model import Decomposition
from cldfdialect.analysis.distances.preparation import prepare_comparison
from cldfdialect.exceptions import DialectError
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.model.groups import Groups
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.table import Table
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.registry.resolve import format_plugin_title


class DecompositionResult(Result, Decomposition):
    command: ClassVar[str] = "decomposition"

    def to_table(self) -> Table:
        return build_decomposition_table(self)

    def to_dict(self) -> Mapping[str, Any]:
        distances = {group.label: group.distance for group in self.groups}
        return {"distances": distances, **super().to_dict()}

    def to_text(self) -> str:
        return format_decomposition(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("decomposition",))


def decompose_distances(
    wordlist: Wordlist, groups: Groups, options: CorrespondenceOptions
) -> DecompositionResult:
    """Decompose the mean distance between each group and the sites outside it."""
    if options.acoustic:
        raise DialectError(
            "`decompose=True` splits distances between transcriptions, not `acoustic` ones."
        )
    wordlist, comparison = prepare_comparison(wordlist, options)
    row_count = options.get_value("top")
    provenance = wordlist.provenance.merge(groups.provenance).add_step(
        "decomposition", top=row_count
    )
    if not hasattr(comparison.measure, "edits"):
        provenance = emit_warnings(
            provenance,
            f"{format_plugin_title(comparison.measure)} aligns no sounds, "
            "so only concepts are listed.",
        )
    shares = list(decompose_group_distances(comparison, groups, options.execution))
    return DecompositionResult(shares, row_count, provenance)
