"""A subset of forms with a cost matrix restricted to their segments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfdialect import GAP, Floats, Ints


class Forms(NamedTuple):
    segments: Ints
    starts: Ints
    costs: Floats
    symbols: list[str]

    @staticmethod
    def from_codes(forms: Sequence[Ints], costs: Floats, inventory: Sequence[str]) -> Forms:
        """Concatenate `forms`, and restrict `costs` and `inventory` to the segments in use."""
        used, codes = np.unique(np.concatenate([[GAP], *forms]), return_inverse=True)
        starts = np.cumsum([0, *map(len, forms)])
        return Forms(codes[1:], starts, costs[np.ix_(used, used)], [inventory[c] for c in used])

    def get_form(self, index: int) -> Ints:
        return self.segments[self.starts[index] : self.starts[index + 1]]

    def to_bigrams(self, combine: str) -> Forms:
        """Recode the forms as bigrams, whose cost is the "mean" or "max" (`combine`) of the two
        segment costs. The gap code pads each word, so the bigram of two gaps is the new gap.
        """
        lengths = np.diff(self.starts)
        is_non_empty = lengths > 0
        lefts = np.insert(self.segments, self.starts[:-1][is_non_empty], GAP)
        rights = np.insert(self.segments, self.starts[1:][is_non_empty], GAP)
        used, codes = np.unique(
            np.append(GAP, lefts * len(self.costs) + rights), return_inverse=True
        )
        left, right = np.divmod(used, len(self.costs))
        first, second = self.costs[np.ix_(left, left)], self.costs[np.ix_(right, right)]
        padded_symbols = ["#", *self.symbols[1:]]
        names = [
            padded_symbols[x] + padded_symbols[y] for x, y in zip(left[1:], right[1:], strict=True)
        ]
        return Forms(
            codes[1:],
            np.append(0, np.cumsum(lengths + is_non_empty)),
            (first + second) / 2 if combine == "mean" else np.maximum(first, second),
            [self.symbols[GAP], *names],
        )
