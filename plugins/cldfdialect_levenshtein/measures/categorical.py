"""Measures that depend only on whether two responses are identical."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cldfdialect import Floats, MeasureInput


@dataclass(frozen=True)
class Seguy:
    """Séguy's same or different: 0 for the same variant, else 1."""

    name: ClassVar[str] = "seguy"
    compares: ClassVar[str] = "categories"
    citation: ClassVar[str] = (
        "Séguy, J. (1973). La dialectométrie dans l'Atlas linguistique de Gascogne. "
        "Revue de Linguistique Romane 37, 1–24."
    )

    def compare(self, data: MeasureInput) -> Iterator[Floats]:
        for forms in data.concepts:
            yield 1 - np.eye(forms.stop - forms.start, dtype=np.float32)


@dataclass(frozen=True)
class Goebl:
    """Goebl's weighted identity: sharing a rare variant brings two sites closer.

    A match on a variant that has f of an item's n responses costs f/n, and a mismatch 1.
    """

    name: ClassVar[str] = "goebl"
    compares: ClassVar[str] = "categories"

    def compare(self, data: MeasureInput) -> Iterator[Floats]:
        response_counts = np.bincount(data.wordlist.responses.form)
        for forms in data.concepts:
            frequencies = response_counts[forms]
            matrix = np.ones((len(frequencies), len(frequencies)), np.float32)
            np.fill_diagonal(matrix, frequencies / frequencies.sum())
            yield matrix
