"""The results of `align`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from cldfdialect.analysis.alignment.pair_tables import build_pair_table, format_site_pair
from cldfdialect.analysis.alignment.tables import build_alignment_table, format_alignments
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.pair import SitePair
from cldfdialect.model.table import Table


class AlignmentsResult(Result, Alignments):
    """The result of `align`: a multiple alignment of each cognate set.

    Its main table has one row per aligned form. `correspondences` accepts it as its dataset.

    Attributes
    ----------
    wordlist : Wordlist
        The wordlist whose forms are aligned.
    cognates : Cognates
        The cognate sets and their rows; `get_row` returns the alignment of one row.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "align"

    def to_table(self) -> Table:
        return build_alignment_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self.wordlist, ("alignment",), alignments=self)

    def to_text(self) -> str:
        return format_alignments(self)

    def _build_cldf_contents(self) -> CldfContents:
        return CldfContents(self.wordlist.sites, self.wordlist, alignments=self)


class PairResult(Result, SitePair):
    """The result of `align` with `pair`: the pairwise alignments behind one site distance.

    Attributes
    ----------
    first, second : str
        The site IDs.
    concepts : list of ConceptPair
        The concepts that both sites have, in descending order of distance.
    distance : float
        The weighted mean of the concept distances.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "pair"

    def to_table(self) -> Table:
        return build_pair_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("pair",))

    def to_dict(self) -> Mapping[str, Any]:
        return {"sites": [self.first, self.second], "distance": self.distance, **super().to_dict()}

    def to_text(self) -> str:
        return format_site_pair(self)
