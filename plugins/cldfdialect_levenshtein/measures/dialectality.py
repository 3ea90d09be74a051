"""Herrgen and Schmidt's dialectality: the distance to a standard variety."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from cldfdialect import GAP, Edit, Floats, Ints, MeasureInput
from cldfdialect_levenshtein.measures.fast_speech import (
    generate_variants,
    parse_rules,
    read_rule_lines,
)
from cldfdialect_levenshtein.measures.forms import Forms
from cldfdialect_levenshtein.measures.levenshtein import Levenshtein
from cldfdialect_levenshtein.options import check_non_negative


@dataclass(frozen=True)
class Dialectality(Levenshtein):
    """The edit distance to the standard in --reference, or to its nearest fast-speech variant.

    rules: a file with one optional rule a line, such as `ə n > m / [p b] _ #`.
    cap: the most that one segment can cost.
    The other options are those of `levenshtein`.
    """

    name: ClassVar[str] = "dialectality"
    needs_reference: ClassVar[bool] = True

    normalisation: Literal["alignment", "longer", "sum", "none"] = "none"
    rules: Path | None = None
    cap: float = 1.0

    def __post_init__(self) -> None:
        check_non_negative(self, "swap", "cap")
        # Read eagerly, so that an invalid file fails early and workers do not need the file.
        parse_rules(self._rule_lines)

    @cached_property
    def _rule_lines(self) -> dict[str, str]:
        return read_rule_lines(Path(self.rules)) if self.rules else {}

    def compare(self, data: MeasureInput) -> Iterator[Floats]:
        for concept in data.concepts:
            forms, sources = self._encode_with_variants(data, range(concept.start, concept.stop))
            form_count = concept.stop - concept.start
            distances = self.compute_matrix(forms)
            matrix = distances[:form_count, :form_count].copy()
            for variant in range(form_count, len(sources)):
                source_index = sources[variant]
                matrix[source_index] = matrix[:, source_index] = np.minimum(
                    matrix[source_index], distances[variant, :form_count]
                )
            yield matrix

    def edits(self, data: MeasureInput, first: int, second: int) -> list[Edit]:
        forms, sources = self._encode_with_variants(data, [first, second])
        distances = self.compute_matrix(forms)
        pairs = [(form, 1) if source == 0 else (0, form) for form, source in enumerate(sources)]
        return self.align_forms(forms, *min(pairs, key=lambda pair: distances[pair]))

    def encode_forms(self, data: MeasureInput, form_indices: Sequence[int]) -> Forms:
        return self._encode_with_variants(data, form_indices)[0]

    def _encode_with_variants(
        self, data: MeasureInput, form_indices: Sequence[int]
    ) -> tuple[Forms, list[int]]:
        """Return the forms at `form_indices` followed by the fast-speech variants of those of a
        reference site, and for each the position in `form_indices` of its source form.
        """
        wordlist, responses = data.wordlist, data.wordlist.responses
        reference_forms = set(responses.form[wordlist.sites.reference[responses.site]].tolist())
        forms, sources = (
            [wordlist.get_form(form_index) for form_index in form_indices],
            list(range(len(form_indices))),
        )
        rules = parse_rules(self._rule_lines, wordlist.inventory)
        for source_index, form_index in enumerate(form_indices):
            variant_forms = (
                generate_variants(forms[source_index], rules)
                if form_index in reference_forms
                else []
            )
            forms += variant_forms
            sources += [source_index] * len(variant_forms)

        symbols = [
            wordlist.inventory[GAP],
            *sorted({segment for form in forms for segment in form}),
        ]
        inventory_codes = {segment: code for code, segment in enumerate(wordlist.inventory)}
        codes = np.array([GAP, *(inventory_codes.get(segment, -1) for segment in symbols[1:])])
        costs = data.costs[np.ix_(codes, codes)]
        # A segment that occurs only in the rules has the maximum indel cost.
        costs[codes < 0, :] = costs[:, codes < 0] = data.costs[GAP].max()
        np.minimum(costs, self.cap, out=costs, where=np.isfinite(costs))
        np.fill_diagonal(costs, 0)
        local_codes = {symbol: code for code, symbol in enumerate(symbols)}
        encoded: list[Ints] = [np.array([local_codes[s] for s in form], np.int32) for form in forms]
        return self.apply_bigrams(Forms.from_codes(encoded, costs, symbols)), sources
