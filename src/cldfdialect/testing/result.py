"""The result of the conformance checks."""

from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.io.result import Result
from cldfdialect.io.writers.text import wrap_paragraph
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table

PASSED, FAILED, SKIPPED = "passed", "FAILED", "skipped"


class CheckOutcome(NamedTuple):
    check: str
    status: str
    problem: str = ""
    fix: str = ""


@dataclass(frozen=True, repr=False)
class ConformanceResult(Result):
    """The outcome of each conformance check of a plugin."""

    command = "conformance"

    plugin: str
    outcomes: tuple[CheckOutcome, ...]
    provenance: Provenance

    @property
    def failed(self) -> bool:
        return any(outcome.status == FAILED for outcome in self.outcomes)

    def to_table(self) -> Table:
        return Table(("Check", "Status", "Problem", "Fix"), self.outcomes)

    def to_text(self) -> str:
        lines = [f"{self.plugin} {'does not conform' if self.failed else 'conforms'}."]
        for check, status, problem, fix in self.outcomes:
            lines.append(f"  {status:8}{check}")
            lines.extend(
                wrap_paragraph(text, " " * 10) for text in (problem, fix and f"Fix: {fix}") if text
            )
        return "\n".join(lines)
