"""The results of `correspondences`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from cldfdialect.analysis.correspondences import tables
from cldfdialect.analysis.correspondences.model import Correspondences, Evidence
from cldfdialect.analysis.correspondences.prosody import get_source_alignments
from cldfdialect.analysis.correspondences.text import format_correspondences, format_evidence
from cldfdialect.analysis.groups.cldf import build_group_contents
from cldfdialect.analysis.groups.significance import has_testable_size
from cldfdialect.io.readers.sound_pattern import has_arrow
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.groups import Groups
from cldfdialect.model.labelled import LabelledArray
from cldfdialect.model.table import Table


class EvidenceResult(Result, Evidence):
    """The words and sites that support one sound correspondence.

    Attributes
    ----------
    inside, outside : str
        The sounds inside the group, and the corresponding sounds outside it.
    pattern : SoundPattern
        Both sides, with their environment.
    site_p_values : mapping of str to float
        For each named group, the p-value of its rate against random groups of sites.
    words : mapping of str to sequence
        For each group label, the words that show the correspondence.
    site_rates : ndarray of float
        Each site's relative frequency of `inside` in the columns in which the pair alternates. It
        can be indexed by site ID too; `.index` has the IDs, and `.to_pandas()` gives a Series.
    groups : Groups
        The groups of sites.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "evidence"

    def to_table(self) -> Table:
        return tables.build_word_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(
            get_source_alignments(self.alignments).wordlist,
            ("rate",),
            self.groups,
            self.alignments,
            self.pattern_text,
        )

    def get_tables(self) -> Mapping[str, Table]:
        return {"words": self.to_table(), "sites": tables.build_site_rate_table(self)}

    def to_dict(self) -> Mapping[str, Any]:
        records = {name: table.to_records() for name, table in self.get_tables().items()}
        context = str(self.pattern.environment) if self.pattern.environment else None
        pattern = {"inside": self.inside, "outside": self.outside, "context": context}
        return {**pattern, "p_sites": self.site_p_values, **records}

    def to_text(self) -> str:
        return format_evidence(self)


class CorrespondencesResult(Result, Correspondences):
    """The result of `correspondences`: the characteristic sound correspondences of each group.

    Attributes
    ----------
    by_group : sequence
        For each group, the `group` and its ranked correspondences `pairs`.
    groups : Groups
        The groups of sites.
    alignments : Alignments
        The alignments in which the correspondences were counted.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "correspondences"

    def to_table(self) -> Table:
        return tables.build_correspondence_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(
            get_source_alignments(self.alignments).wordlist,
            ("correspondences",),
            self.groups,
            self.alignments,
        )

    def get_tables(self) -> Mapping[str, Table]:
        return {
            "correspondences": self.to_table(),
            "groups": tables.build_membership_table(self.groups),
        }

    def to_dict(self) -> Mapping[str, Any]:
        test = {"null": self.null, "shuffles": self.shuffles, "held_out": self.held_out}
        return {"groups": tables.build_group_records(self), "test": test, **super().to_dict()}

    def to_text(self) -> str:
        return format_correspondences(self)

    def evidence(self, pair: str) -> EvidenceResult:
        """Return the words and sites that support one correspondence.

        Parameters
        ----------
        pair : str
            A sound pattern with the group's side first, such as "θ:t" or "s k:s x / #_".

        Returns
        -------
        EvidenceResult
            The supporting words of each group, and the rate at each site.
        """
        min_frequency = self.provenance.steps["correspondences"]["min_frequency"]
        return collect_evidence(self.alignments, self.groups, pair, min_frequency)

    def _build_cldf_contents(self) -> CldfContents:
        alignments = get_source_alignments(self.alignments)
        wordlist = alignments.wordlist
        contents = build_group_contents(self.groups).add_tables(self.get_tables())
        return replace(contents, sites=wordlist.sites, wordlist=wordlist, alignments=alignments)


def collect_evidence(
    alignments: Alignments, groups: Groups, pair: str, min_frequency: int | None
) -> EvidenceResult:
    """Return the evidence for the pattern `pair`, such as "θ:t", for each of `groups`."""
    from cldfdialect.analysis.correspondences.pattern_rates import resolve_alternation
    from cldfdialect.analysis.correspondences.site_test import run_site_test

    pattern, columns = resolve_alternation(alignments, pair, min_frequency)
    rates = columns.compute_site_rates(columns.select_columns(groups.members))
    words = {group.label: columns.find_examples(group) for group in groups.members}
    p_values = {}
    if not groups.is_clustered and (tested := [*filter(has_testable_size, groups.members)]):
        # The words of the test are selected without the groups, which keeps it valid.
        test_rates = columns.compute_site_rates(columns.select_columns())[:, None]
        for group in tested:
            strata = [group.inside | group.outside]
            p_values[group.label] = float(run_site_test(test_rates, group, len(tested), strata)[0])
    text = pattern.to_text(has_arrow(pair))
    provenance = groups.provenance.merge(alignments.provenance)
    provenance = provenance.add_step("correspondences", evidence=text.replace(" : ", ":"))
    site_rates = LabelledArray(rates, alignments.wordlist.sites.ids)
    return EvidenceResult(
        alignments, pattern, text, p_values, words, groups, site_rates, provenance
    )
