"""The attested forms that follow a rule, and its exceptions."""

from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.correspondences.evidence import build_word
from cldfdialect.analysis.correspondences.model import Word
from cldfdialect.analysis.patterns.variables import PatternIndex
from cldfdialect.analysis.rules.model import ExceptionalWord
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.groups import Group
from cldfdialect.model.pattern import Side, SoundPattern

EXAMPLE_CANDIDATE_COUNT = 10


class Support(NamedTuple):
    words: tuple[Word, ...]
    rate_inside: float
    rate_outside: float
    site_rates: Floats


class WordIndex:
    """The weights of the aligned forms inside and outside one group."""

    def __init__(self, patterns: PatternIndex, group: Group) -> None:
        self._patterns, self._alignments = patterns, patterns.alignments
        self._inside, self._outside = (
            self._alignments.compute_row_weights(side) for side in (group.inside, group.outside)
        )

    def find_support(self, pattern: SoundPattern, sets: Ints) -> Support:
        """Return one pair of forms with `pattern` for each concept of the cognate sets `sets`."""
        variable = self._patterns.find_variable(pattern, sets)
        examples = [
            example
            for example in variable.find_examples(self._inside, self._outside)
            if example.rate_inside > example.rate_outside
        ]
        rates = np.array([(e.rate_inside, e.rate_outside) for e in examples] or [(0, 0)])
        concepts = self._alignments.column_concept[variable.first_columns]
        loci = np.array([example.locus for example in examples], int)
        firsts = np.sort(np.unique(concepts[loci], return_index=True)[1])
        words = [build_word(variable, examples[index]) for index in firsts.tolist()]
        # Of the clearest words, the one with the fewest other differences is the example.
        fit_counts = [examples[index].fit_count for index in firsts[:EXAMPLE_CANDIDATE_COUNT]]
        if count := fit_counts.count(max(fit_counts, default=0)):
            words.insert(0, words.pop(int(np.argmin([*map(_count_differences, words[:count])]))))
        rate_inside, rate_outside = rates.mean(axis=0).tolist()
        return Support(tuple(words), rate_inside, rate_outside, variable.compute_site_rates(loci))

    def find_exceptions(
        self, pattern: SoundPattern, source: Side, is_reverse: bool, sets: Ints
    ) -> tuple[ExceptionalWord, ...]:
        """Return the most frequent forms of each concept of `sets`.

        On the side of `source`, which is the inside if `is_reverse`, a form that has it in the
        environment of `pattern` is preferred.
        """
        weights = [self._inside, self._outside]
        side = 0 if is_reverse else 1
        has_source = self._patterns.find_rows(source, pattern) & (weights[side] > 0)
        weights[side] = weights[side] + has_source * weights[side].sum()
        set_starts = self._alignments.cognates.set_starts
        ranges = zip(set_starts[sets].tolist(), set_starts[sets + 1].tolist(), strict=True)
        return self._build_words(
            [
                (start + weights[0][start:stop].argmax(), start + weights[1][start:stop].argmax())
                for start, stop in ranges
            ]
        )

    def _build_words(self, row_pairs: list[tuple[int, int]]) -> tuple[ExceptionalWord, ...]:
        """Return the first pair of rows of each concept."""
        alignments, cognates = self._alignments, self._alignments.cognates
        words: dict[int, ExceptionalWord] = {}
        for rows in row_pairs:
            if (concept := cognates.set_concept[cognates.row_set[rows[0]]]) not in words:
                name = alignments.wordlist.concepts.names[concept]
                words[concept] = ExceptionalWord(name, *map(alignments.get_row, rows))
        return tuple(words.values())


def _count_differences(word: Word) -> int:
    return sum(inside != outside for inside, outside in zip(word.inside, word.outside, strict=True))
