"""Distances between measurements."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Floats, MeasureInput


@dataclass(frozen=True)
class Numeric:
    """The absolute difference between two numbers, as z-scores of their item.

    standardise: false compares the numbers as they are.
    """

    name: ClassVar[str] = "numeric"
    compares: ClassVar[str] = "numbers"

    standardise: bool = True

    def compare(self, data: MeasureInput) -> Iterator[Floats]:
        wordlist = data.wordlist
        numbers = np.array([float(wordlist.inventory[code]) for code in wordlist.segments.tolist()])
        for forms in data.concepts:
            values, weights = numbers[forms], wordlist.form_counts[forms]
            if self.standardise and np.ptp(values) > 0:
                values = values - np.average(values, weights=weights)
                values /= np.sqrt(np.average(values**2, weights=weights))
            yield np.abs(values[:, None] - values)
