"""The phonological environment that conditions a correspondence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from cldfdialect.analysis.correspondences.evidence import build_word
from cldfdialect.analysis.correspondences.model import Context, Correspondence, Word
from cldfdialect.analysis.patterns.changes import Change, Differences
from cldfdialect.analysis.patterns.consensus import ColumnIndex
from cldfdialect.analysis.patterns.variables import PatternIndex
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats
from cldfdialect.model.groups import Group
from cldfdialect.model.pattern import SoundPattern
from cldfdialect.model.transcription import GAP
from cldfdialect.parallel.blas import limit_blas_threads

MIN_COVERAGE = 0.75
"""The share of a pair's occurrences that its environment must contain."""

type _Conditioning = tuple[Context, Word] | None


class Environments:
    """The environments of segment pairs. Results are cached for each group."""

    def __init__(self, alignments: Alignments) -> None:
        self._columns = ColumnIndex(alignments)
        self._find_variable = lru_cache(maxsize=64)(PatternIndex(alignments).find_variable)
        self._cache: dict[tuple[bytes, bytes], dict[tuple[str, str], _Conditioning]] = {}

    @limit_blas_threads()
    def add_contexts(self, rows: Sequence[Correspondence], group: Group) -> list[Correspondence]:
        """Return `rows`, each conditioned pair with its environment and an example that has it."""
        cache = self._cache.setdefault((group.inside.tobytes(), group.outside.tobytes()), {})
        pairs = [(row.inside, row.outside) for row in rows]
        if missing := [pair for pair in pairs if pair not in cache]:
            differences = Differences(self._columns.build_consensus(group))
            alignments = self._columns.alignments
            weights = [*map(alignments.compute_row_weights, (group.inside, group.outside))]
            cache |= {pair: self._find_context(differences, weights, *pair) for pair in missing}
        return [
            replace(row, context=found[0], example=found[1]) if (found := cache[pair]) else row
            for row, pair in zip(rows, pairs, strict=True)
        ]

    def _find_context(
        self, differences: Differences, weights: Sequence[Floats], first: str, second: str
    ) -> _Conditioning:
        inventory = self._columns.alignments.wordlist.inventory
        if first not in inventory or second not in inventory:  # A recoded tone or stress mark.
            return None
        codes = (inventory.index(first), inventory.index(second))
        change = Change(*(() if code == GAP else (code,) for code in codes))
        if change not in differences.windows:
            return None
        fit = differences.fit_change(change)
        if not (fit.environment and fit.saving > 0 and fit.coverage >= MIN_COVERAGE):
            return None
        pattern = replace(SoundPattern.from_segments(first, second), environment=fit.environment)
        variable = self._find_variable(pattern)
        if not (examples := variable.find_examples(*weights)):
            return None
        rate_elsewhere = float(fit.cases.is_hit[~fit.is_in_scope].mean())
        context = Context(str(fit.environment), fit.rate, rate_elsewhere)
        return context, build_word(variable, examples[0])
