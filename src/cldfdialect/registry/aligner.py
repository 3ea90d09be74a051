"""The `aligner` interface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol

from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.parallel.execution import ExecutionConfig


@dataclass(frozen=True, eq=False)
class CognateSets:
    """Input of an aligner. Each cognate set has at least two forms, with distinct segment
    sequences.

    Form `f` is `segments[form_starts[f]:form_starts[f + 1]]`, as indices into `inventory`. Set
    `s` consists of the forms `set_starts[s]:set_starts[s + 1]`.
    """

    inventory: tuple[str, ...]
    segments: Ints
    form_starts: Ints
    set_starts: Ints
    counts: Floats
    """For each form, the number of sites that use it."""
    run: ExecutionConfig
    cost_table: Callable[[str | None], Floats]
    """Return the cost matrix of a segment distance spec (`NAME:key=value`). None selects the
    user's segment distance, or else the default.
    """
    costs_chosen: bool = False
    """Whether the user chose a segment distance."""

    @cached_property
    def forms(self) -> list[list[Ints]]:
        """For each set, its forms as arrays of codes."""
        forms = [self.segments[start:stop] for start, stop in pairwise(self.form_starts.tolist())]
        return [forms[start:stop] for start, stop in pairwise(self.set_starts.tolist())]


class Aligner(Protocol):
    def align(self, sets: CognateSets) -> Sequence[Ints]:
        """Return a matrix for each set, with one row per form in input order and 0 for a gap."""
