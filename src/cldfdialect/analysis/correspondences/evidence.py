"""Example words for a segment pair or a pattern."""

from cldfdialect.analysis.correspondences.model import Word
from cldfdialect.analysis.patterns.variables import LocusExample, Variable
from cldfdialect.exceptions import DialectError
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.groups import Group


class ExampleIndex:
    """The weights of the aligned forms inside and outside one group."""

    def __init__(self, alignments: Alignments, group: Group) -> None:
        self._alignments = alignments
        self._inside = alignments.compute_row_weights(group.inside)
        self._outside = alignments.compute_row_weights(group.outside)

    def get_example(self, column: int, first: int, second: int) -> Word:
        """Return the most frequent forms with `first` in `column` inside and `second` outside."""
        alignments = self._alignments
        cognate_set = alignments.column_set[column]
        start, stop = alignments.cognates.set_starts[cognate_set : cognate_set + 2]
        position = int(column - alignments.column_starts[cognate_set])
        segments = alignments.cells[alignments.cell_starts[start:stop] + position]
        inside, outside = self._inside[start:stop], self._outside[start:stop]
        has_first = segments == first
        return Word(
            alignments.wordlist.concepts.names[alignments.column_concept[column]],
            alignments.get_row(start + (inside * has_first).argmax()),
            alignments.get_row(start + (outside * (segments == second)).argmax()),
            position,
            float(inside @ has_first / inside.sum()),
            float(outside @ has_first / outside.sum()),
        )


def build_word(variable: Variable, example: LocusExample) -> Word:
    alignments, column = variable.alignments, variable.first_columns[example.locus]
    return Word(
        alignments.wordlist.concepts.names[alignments.column_concept[column]],
        alignments.get_row(example.inside_row),
        alignments.get_row(example.outside_row),
        int(column - alignments.column_starts[alignments.column_set[column]]),
        example.rate_inside,
        example.rate_outside,
        int(variable.widths[example.locus]),
    )


def get_segment_code(alignments: Alignments, segment: str) -> int:
    inventory = alignments.wordlist.inventory
    if segment not in inventory:
        raise DialectError(
            f'{alignments.provenance.dataset} has no segment "{segment}". '
            "dialect.check lists its inventory."
        )
    return inventory.index(segment)
