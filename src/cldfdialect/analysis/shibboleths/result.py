"""The result of `shibboleths`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from cldfdialect.analysis.correspondences.tables import build_membership_table
from cldfdialect.analysis.groups.cldf import build_group_contents
from cldfdialect.analysis.shibboleths import tables
from cldfdialect.analysis.shibboleths.model import Shibboleths
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.model.table import Table


class ShibbolethsResult(Result, Shibboleths):
    """The result of `shibboleths`: the words and variants that characterize each group.

    Attributes
    ----------
    by_group : tuple of GroupShibboleths
        For each group, its ranked `words` and `variants`.
    groups : Groups
        The groups of sites.
    distances : Distances
        The distances from which the scores were computed.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "shibboleths"

    def to_table(self) -> Table:
        return tables.build_shibboleth_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self.distances, ("shibboleths",), self.groups)

    def get_tables(self) -> Mapping[str, Table]:
        return {
            "words": tables.build_word_table(self),
            "variants": tables.build_variant_table(self),
            "groups": build_membership_table(self.groups),
        }

    def to_dict(self) -> Mapping[str, Any]:
        return {
            "groups": tables.build_group_records(self),
            "words": tables.build_word_table(self).to_records(),
            "variants": tables.build_variant_table(self).to_records(),
        }

    def to_text(self) -> str:
        return tables.format_shibboleths(self)

    def _build_cldf_contents(self) -> CldfContents:
        return build_group_contents(self.groups, self.distances).add_tables(self.get_tables())
