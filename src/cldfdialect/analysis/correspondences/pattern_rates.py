"""The loci at which the two sides of any sound pattern alternate."""

from collections.abc import Sequence

import numpy as np

from cldfdialect.analysis.correspondences.alternations import MIN_CONTRAST
from cldfdialect.analysis.correspondences.evidence import build_word
from cldfdialect.analysis.correspondences.model import Word
from cldfdialect.analysis.correspondences.rates import Alternation, PairColumns, build_pair_index
from cldfdialect.analysis.patterns.variables import PatternIndex, Variable
from cldfdialect.io.readers.sound_pattern import has_arrow, parse_pattern
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.groups import Group
from cldfdialect.model.pattern import CLASS_SYMBOLS, SoundPattern, format_side


def resolve_alternation(
    alignments: Alignments, text: str, min_frequency: int | None = None
) -> tuple[SoundPattern, Alternation]:
    """Parse the pattern `text`, and locate it. In `y > x`, any reference sites are the outside."""
    pattern = parse_pattern(text, alignments.wordlist.inventory)
    uses_reference = has_arrow(text) and bool(alignments.wordlist.sites.reference.any())
    segments = format_side(pattern.inside), format_side(pattern.outside)
    is_pair = pattern == SoundPattern.from_segments(*segments) and len(set(segments)) == 2
    if is_pair and not uses_reference and set(segments).isdisjoint(CLASS_SYMBOLS):
        index = build_pair_index(alignments, segments, min_frequency)
        return pattern, PairColumns(index, *segments)
    patterns = PatternIndex(alignments, uses_reference)
    patterns.check_pattern(pattern)
    return pattern, PatternLoci(patterns.find_variable(pattern), uses_reference)


class PatternLoci(Alternation):
    """The loci of a `Variable`. If `uses_reference`, the reference is the outside."""

    def __init__(self, variable: Variable, uses_reference: bool) -> None:
        super().__init__(variable.alignments, np.arange(len(variable.widths)))
        self._variable, self._uses_reference = variable, uses_reference

    def find_alternating(self, group: Group) -> Ints:
        first_in, second_in, inside_totals = self._count_sides(group.inside)
        first_out, second_out, outside_totals = self._count_sides(self._get_outside(group))
        with np.errstate(invalid="ignore"):
            contrasts = np.minimum(
                first_in / inside_totals - first_out / outside_totals,
                second_out / outside_totals - second_in / inside_totals,
            )
        prevails = (first_in > second_in) & (second_out > first_out)
        return np.flatnonzero(prevails & (contrasts.round(6) >= MIN_CONTRAST))

    def select_columns(self, groups: Sequence[Group] = ()) -> Ints:
        if self._uses_reference:
            return np.flatnonzero(self._count_sides(self._alignments.wordlist.sites.reference)[1])
        return super().select_columns(groups)

    def count_concepts(self, units: Ints) -> int:
        return len(np.unique(self._alignments.column_concept[self._variable.first_columns[units]]))

    def compute_site_rates(self, units: Ints) -> Floats:
        return self._variable.compute_site_rates(units)

    def find_examples(self, group: Group, max_count: int | None = None) -> tuple[Word, ...]:
        sides = group.inside, self._get_outside(group)
        examples = self._variable.find_examples(*map(self._alignments.compute_row_weights, sides))
        alternating = set(self.find_alternating(group).tolist())
        selected = [example for example in examples if example.locus in alternating] or examples
        return tuple(build_word(self._variable, example) for example in selected[:max_count])

    def _count_minorities(self) -> Floats:
        first, second, _ = self._count_sides(self._alignments.wordlist.sites.counted)
        return np.minimum(first, second)

    def _get_outside(self, group: Group) -> Mask:
        return self._alignments.wordlist.sites.reference if self._uses_reference else group.outside

    def _count_sides(self, sites: Mask) -> list[Floats]:
        """Return the weights at `sites` of the inside, the outside and all rows of each locus."""
        variable, weights = self._variable, self._alignments.compute_row_weights(sites)
        masks: list[Mask | bool] = [variable.has_inside, variable.has_outside, True]
        return [variable.sum_by_locus(weights, mask) for mask in masks]
