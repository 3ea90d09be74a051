"""The `measure` interface."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol

from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.wordlist import Wordlist


@dataclass(frozen=True, eq=False)
class MeasureInput:
    """Input of a measure: a block of concepts at all sites."""

    wordlist: Wordlist
    """The forms to compare: sorted, without boundaries or ignored prosody."""
    cost_table: Floats | None = None

    @property
    def costs(self) -> Floats:
        """The cost matrix over the inventory; index 0 is the gap."""
        if self.cost_table is None:
            raise DialectError("This measure uses segment distances, which require transcriptions.")
        return self.cost_table

    @cached_property
    def concepts(self) -> list[slice]:
        """For each concept, the index range of its distinct forms."""
        return [slice(*edges) for edges in pairwise(self.wordlist.concept_starts.tolist())]

    @cached_property
    def forms(self) -> list[list[Ints]]:
        """For each concept, its distinct forms as arrays of codes."""
        segments, starts = self.wordlist.segments, self.wordlist.form_starts.tolist()
        forms = [segments[start:stop] for start, stop in pairwise(starts)]
        return [forms[concept] for concept in self.concepts]

    def form(self, number: int) -> Ints:
        return self.wordlist.segments[slice(*self.wordlist.form_starts[number : number + 2])]


class Measure(Protocol):
    """A plugin that computes distances between forms. Optional members:

    - `compares`, a class attribute: "transcriptions" or "numbers" if it accepts only that kind
    of data; "categories" if it only tests forms for equality, so that cognate sets can replace
    them.
    - `needs_reference = True`, if it measures relative to the `reference` sites.
    - `edits(data, first, second)`: the list of `Edit`s between the forms with these indices.
    - `apportion(data, pairs, amounts)`, a batched form of `edits`: distribute the amount of each
    pair of forms over its edits in proportion to their costs, and return the sum for each pair
    of segments.
    """

    def compare(self, data: MeasureInput) -> Iterable[Floats]:
        """Return, for each concept, the symmetric distance matrix of its distinct forms.

        NaN marks two forms that cannot be compared.
        """
