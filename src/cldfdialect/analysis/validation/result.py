"""The result of `check`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from cldfdialect.exceptions import format_count
from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.io.writers.text import wrap_paragraph
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table

ARTEFACT_KIND = "survey artefact"
_MAX_FINDINGS_PER_KIND = 5
_MAX_PRINTED_SEGMENT_COUNT = 120


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult(Result):
    """The result of `check`: summary statistics of a dataset, and its likely errors.

    Attributes
    ----------
    summary : mapping of str to object
        The kind of data, and the numbers of sites, concepts and forms.
    inventory : mapping of str to int
        The frequency of each segment, in descending order.
    findings : tuple of Finding
        The likely errors, each with its location and a suggested fix.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command = "check"

    summary: Mapping[str, Any]
    inventory: Mapping[str, int]
    findings: tuple[Finding, ...]
    provenance: Provenance

    def to_table(self) -> Table:
        return Table(["Kind", "Subject", "Count", "Place", "Fix"], self.findings)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("check",))

    def get_tables(self) -> Mapping[str, Table]:
        return {
            "findings": self.to_table(),
            "summary": Table(["Figure", "Value"], list(self.summary.items())),
            "inventory": Table(["Segment", "Count"], list(self.inventory.items())),
        }

    def to_dict(self) -> Mapping[str, Any]:
        return {
            **self.summary,
            "inventory": self.inventory,
            "findings": self.to_table().to_records(),
        }

    def to_text(self) -> str:
        lines = [self.provenance.title, ""]
        for name, value in self.summary.items():
            format_spec = ".1%" if name == "coverage" else "," if isinstance(value, int) else ""
            lines.append(f"{name.replace('_', ' ').capitalize():16}{value:{format_spec}}")
        if self.inventory:
            segments = list(self.inventory)
            ellipsis = ["…"] if len(segments) > _MAX_PRINTED_SEGMENT_COUNT else []
            lines += ["", "Inventory, the most frequent first:"]
            lines.append(
                wrap_paragraph(" ".join(segments[:_MAX_PRINTED_SEGMENT_COUNT] + ellipsis), "  ")
            )
        for kind, group in groupby(self.findings, lambda finding: finding.kind):
            findings = list(group)
            lines += ["", f"{kind.capitalize()} ({len(findings):,})"]
            lines += _format_findings(findings[:_MAX_FINDINGS_PER_KIND])
            if len(findings) > _MAX_FINDINGS_PER_KIND:
                lines.append(
                    f"  … and {len(findings) - _MAX_FINDINGS_PER_KIND:,} more: see --format tsv."
                )
        if not self.findings:
            lines += ["", "Nothing looks doubtful."]
        return "\n".join(lines)


def _format_findings(findings: list[Finding]) -> Iterator[str]:
    """Yield one line per finding, and one line with the fix after each run that shares it."""
    for fix, group in groupby(findings, lambda finding: finding.fix):
        for finding in group:
            location_prefix = finding.place.partition(":")[0].partition(", concept")[0]
            if finding.kind == ARTEFACT_KIND:
                yield wrap_paragraph(finding.place, "  ")
            elif not finding.subject or f'"{finding.subject}"' in location_prefix:
                yield f"  {finding.place}"
            else:
                occurrences = format_count(finding.occurrences, "time")
                yield f"  {finding.subject}  {occurrences}, as at {finding.place}"
        yield wrap_paragraph(f"→ {fix}", "    ")
