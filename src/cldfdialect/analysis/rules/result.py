"""The results of `rules`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from cldfdialect.analysis.correspondences.tables import build_membership_table
from cldfdialect.analysis.groups.cldf import build_group_contents
from cldfdialect.analysis.rules import tables
from cldfdialect.analysis.rules.model import Reflexes, Rules
from cldfdialect.analysis.rules.reflex_grid import format_reflexes
from cldfdialect.analysis.rules.text import format_rules
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.model.table import Table

_TABLE_BUILDERS = {
    "rules": tables.build_rule_table,
    "words": tables.build_word_table,
    "sites": tables.build_site_table,
}


class RulesResult(Result, Rules):
    """The result of `rules`: the sound rules of each group.

    Its figure is the map of the first rule. `plot(correspondence=...)` maps any other.

    Attributes
    ----------
    by_group : sequence
        For each group, the `group` and its `rules`. A rule has a `pattern`, `words`, `exceptions`,
        a `regularity`, `site_rates` and `cautions`.
    groups : Groups
        The groups of sites.
    reference : tuple of str
        The reference sites that the groups are compared with; empty between dialects.
    alignments : Alignments
        The alignments in which the rules were found.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "rules"

    def to_table(self) -> Table:
        return _TABLE_BUILDERS[self.table](self)

    def get_tables(self) -> Mapping[str, Table]:
        built = {name: build_table(self) for name, build_table in _TABLE_BUILDERS.items()}
        return {**built, "groups": build_membership_table(self.groups)}

    def to_dict(self) -> Mapping[str, Any]:
        sites = self.groups.sites
        groups = [
            {
                "label": g.label,
                "sites": sites.get_ids(g.inside),
                "against": sites.get_ids(g.outside),
            }
            for g, _ in self.by_group
        ]
        words = (
            {"words": tables.build_word_table(self).to_records()} if self.table == "rules" else {}
        )
        return {"groups": groups, **super().to_dict(), **words}

    def to_text(self) -> str:
        return format_rules(self) if self.table == "rules" else super().to_text()

    def get_plot_inputs(self) -> PlotInputs:
        first = next((text for _, text, _ in tables.iter_labelled_rules(self)), None)
        kinds = ("rate",) if first else ()
        return PlotInputs(self.alignments.wordlist, kinds, self.groups, self.alignments, first)

    def _build_cldf_contents(self) -> CldfContents:
        wordlist = self.alignments.wordlist
        contents = build_group_contents(self.groups).add_tables(
            {
                "rules": tables.build_rule_table(self),
                "rule_words": tables.build_word_table(self),
                "rule_sites": tables.build_site_table(self),
            }
        )
        return replace(
            contents, sites=wordlist.sites, wordlist=wordlist, alignments=self.alignments
        )


class ReflexesResult(Result, Reflexes):
    """What became of each sound of a reference variety at each site.

    Attributes
    ----------
    reference : str
        The ID of the reference site.
    sounds : sequence
        Each `sound` of the reference, with its `environment` and its `reflexes`.
    alignments : Alignments
        The alignments in which the reflexes were counted.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "reflexes"

    def to_table(self) -> Table:
        return tables.build_reflex_table(self)

    def to_dict(self) -> Mapping[str, Any]:
        return {"reference": self.reference, **super().to_dict()}

    def to_text(self) -> str:
        return format_reflexes(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self.alignments.wordlist, ("reflexes",), alignments=self.alignments)

    def _build_cldf_contents(self) -> CldfContents:
        wordlist = self.alignments.wordlist
        return CldfContents(wordlist.sites, wordlist, self.alignments, tables=self.get_tables())
