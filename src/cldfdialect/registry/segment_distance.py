"""The `segment-distance` interface."""

from dataclasses import dataclass, field
from typing import Protocol

from cldfdialect.model.arrays import Floats
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig


@dataclass(frozen=True, eq=False)
class SegmentInput:
    """Input of a segment distance."""

    wordlist: Wordlist
    """The forms to be compared, from which costs can be estimated."""
    run: ExecutionConfig
    notes: list[str] = field(default_factory=list)
    """Append warnings for the user to this list."""

    @property
    def inventory(self) -> tuple[str, ...]:
        """The gap, the boundary, then every segment. If stress is included, a vowel may be `ˈa`."""
        return self.wordlist.inventory


class SegmentDistance(Protocol):
    def costs(self, data: SegmentInput) -> Floats:
        """Return a symmetric, non-negative cost matrix over the inventory.

        Row 0 holds the cost of inserting or deleting each segment. Infinity prevents two
        segments from being aligned. The caller sets the diagonal and the boundary's row.
        """
