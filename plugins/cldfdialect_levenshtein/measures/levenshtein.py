"""Edit distance between transcriptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from cldfdialect import Edit, Floats, Ints, MeasureInput
from cldfdialect_levenshtein.measures.forms import Forms
from cldfdialect_levenshtein.options import check_non_negative


@dataclass(frozen=True)
class Levenshtein:
    """The cost of the cheapest edits that turn one form into the other.

    normalisation: divide by the length of the longest cheapest `alignment`, by the `longer` form,
        by the `sum` of both lengths, or by `none`.
    swap: the cost of exchanging two neighbouring segments; by default they cannot be exchanged.
    bigrams: compare pairs of neighbours, at the `mean` or the `max` of their two costs.
    """

    name: ClassVar[str] = "levenshtein"
    compares: ClassVar[str] = "transcriptions"
    citation: ClassVar[str] = (
        "Nerbonne, J. & Heeringa, W. Measuring dialect differences. In J. E. Schmidt & P. Auer "
        "(eds.), Language and Space: Theories and Methods. Berlin: Mouton De Gruyter."
    )

    normalisation: Literal["alignment", "longer", "sum", "none"] = "alignment"
    swap: float | None = None
    bigrams: Literal["mean", "max"] | None = None

    def __post_init__(self) -> None:
        check_non_negative(self, "swap")

    def compare(self, data: MeasureInput) -> Iterator[Floats]:
        from cldfdialect.kernels.edit_distance import compute_edit_distances

        if self.bigrams:
            return (
                self.compute_matrix(self.encode_forms(data, range(c.start, c.stop)))
                for c in data.concepts
            )
        wordlist = data.wordlist
        arrays = wordlist.segments, wordlist.form_starts, wordlist.concept_starts
        return compute_edit_distances(*arrays, data.costs, self.normalisation, self.swap)

    def edits(self, data: MeasureInput, first: int, second: int) -> list[Edit]:
        return self.align_forms(self.encode_forms(data, [first, second]), 0, 1)

    def apportion(
        self, data: MeasureInput, pairs: Ints, amounts: Floats
    ) -> dict[tuple[str, str], float]:
        from cldfdialect.kernels.edit_alignment import count_aligned_segments

        first = int(pairs.min())
        segments, starts, costs, symbols = self.encode_forms(data, range(first, pairs.max() + 1))
        shares = count_aligned_segments(
            segments, starts, costs, (pairs - first, amounts), self.swap, True
        )
        return {
            (symbols[x], symbols[y]): float(shares[x, y]) for x, y in np.argwhere(shares).tolist()
        }

    def encode_forms(self, data: MeasureInput, form_indices: Sequence[int]) -> Forms:
        """Return the forms at `form_indices`, encoded for the kernels."""
        forms = Forms.from_codes(
            [data.form(n) for n in form_indices], data.costs, data.wordlist.inventory
        )
        return self.apply_bigrams(forms)

    def apply_bigrams(self, forms: Forms) -> Forms:
        """Convert `forms` to bigrams if the `bigrams` option is set."""
        return forms.to_bigrams(self.bigrams) if self.bigrams else forms

    def compute_matrix(self, forms: Forms) -> Floats:
        """Return the matrix of edit distances between all `forms`."""
        from cldfdialect.kernels.edit_distance import compute_edit_distances

        arrays = forms.segments, forms.starts, np.array([0, len(forms.starts) - 1])
        return next(compute_edit_distances(*arrays, forms.costs, self.normalisation, self.swap))

    def align_forms(self, forms: Forms, first: int, second: int) -> list[Edit]:
        """Return the alignment of the forms at indices `first` and `second`."""
        from cldfdialect.kernels.edit_alignment import align_pair

        columns = align_pair(forms.get_form(first), forms.get_form(second), forms.costs, self.swap)
        return [Edit(forms.symbols[x], forms.symbols[y], cost) for x, y, cost in columns]
