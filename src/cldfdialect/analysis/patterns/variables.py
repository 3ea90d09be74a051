"""The linguistic variable of a pattern: where the alignments show it, and who has which side."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.patterns.strings import TokenString
from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.sounds import SoundType
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints, Mask, expand_runs, sum_by_key
from cldfdialect.model.pattern import Side, SoundPattern, format_position
from cldfdialect.model.transcription import GAP

MIN_ENVIRONMENT_SHARE = 0.25
"""The share of the forms with either side that must have the environment at a locus."""


class LocusExample(NamedTuple):
    """The most frequent rows with each side of a pattern at one locus."""

    locus: int
    inside_row: int
    outside_row: int
    rate_inside: float
    """The share of the group's forms that have the pattern's inside."""
    rate_outside: float
    fit_count: int
    """How many of the two rows have the pattern's environment."""


@dataclass(frozen=True, eq=False)
class Variable:
    """The loci of a pattern: ranges of alignment columns in which both of its sides occur.

    `first_columns` and `widths` have one element per locus. The other arrays have one for each row
    of each locus, sorted by locus.
    """

    alignments: Alignments
    first_columns: Ints
    widths: Ints
    locus: Ints
    row: Ints
    has_inside: Mask
    has_outside: Mask
    has_environment: Mask

    def sum_by_locus(self, row_weights: Floats, mask: Mask | bool = True) -> Floats:
        return sum_by_key(self.locus, row_weights[self.row] * mask, len(self.widths))

    def compute_site_rates(self, loci: Ints) -> Floats:
        """Return the share of the inside in each site's forms at `loci`; NaN with no form."""
        alignments = self.alignments
        cognates, site_count = alignments.cognates, len(alignments.wordlist.sites)
        counts, mask = [], np.isin(self.locus, loci)
        for rows in (self.row[mask & self.has_inside], self.row[mask]):
            by_use = np.bincount(rows, minlength=len(cognates.row_set))[cognates.use_row]
            counts.append(
                sum_by_key(alignments.use_site, alignments.use_weight * by_use, site_count)
            )
        with np.errstate(invalid="ignore"):
            return counts[0] / counts[1]

    def find_examples(self, inside_weights: Floats, outside_weights: Floats) -> list[LocusExample]:
        """Return the loci at which both sets of row weights have their side.

        They are sorted by `fit_count` and then by contrast, both decreasing.
        """
        shares, rows, fit_counts = [], [], np.zeros(len(self.widths), int)
        for weights, own in (
            (inside_weights, self.has_inside),
            (outside_weights, self.has_outside),
        ):
            totals = np.maximum(self.sum_by_locus(weights), 1e-9)
            shares.append(
                [
                    self.sum_by_locus(weights, m) / totals
                    for m in (self.has_inside, self.has_outside)
                ]
            )
            scores = weights[self.row] * own
            order = np.lexsort((-scores, ~(self.has_environment & (scores > 0)), self.locus))
            best = order[np.searchsorted(self.locus, np.arange(len(self.widths)))]
            rows.append(self.row[best])
            fit_counts += self.has_environment[best]
        (first_in, second_in), (first_out, second_out) = shares
        loci = np.flatnonzero((first_in * second_out > 0) & (fit_counts > 0))
        contrasts = (first_in * second_out - second_in * first_out)[loci].round(6)
        loci = loci[np.lexsort((-contrasts, -fit_counts[loci]))]
        fields = (array[loci].tolist() for array in (*rows, first_in, first_out, fit_counts))
        return [LocusExample(*values) for values in zip(loci.tolist(), *fields, strict=True)]


class PatternIndex:
    """The attested rows of `alignments`, prepared for matching patterns.

    Loci are selected from the counted sites and, if `includes_reference`, the reference sites.
    """

    def __init__(self, alignments: Alignments, includes_reference: bool = False) -> None:
        self.alignments = alignments
        wordlist = alignments.wordlist
        is_stressed = wordlist.stress[alignments.origin] > 0
        self._string = TokenString(
            alignments.cells, alignments.cell_row, is_stressed, wordlist.inventory
        )
        cells = np.flatnonzero(alignments.cells != GAP)
        self._token_cell = np.zeros(len(self._string.codes), int)
        self._token_cell[self._string.cell_token[cells]] = cells
        self._row_weights = alignments.compute_row_weights(
            wordlist.sites.counted | (wordlist.sites.reference & includes_reference)
        )

    def check_pattern(self, pattern: SoundPattern) -> None:
        """Raise `DialectError` if `pattern` refers to something that the data lacks."""
        string, environment = self._string, pattern.environment
        dataset, neighbours = (
            self.alignments.provenance.dataset,
            environment.left + environment.right,
        )
        for position in (*pattern.inside, *pattern.outside, *neighbours, environment.tones):
            if position and not string.get_code_mask(position).any():
                raise DialectError(
                    f'{dataset} has no segment "{format_position(position)}". '
                    "dialect.check lists its inventory."
                )
        for position in neighbours:
            if (string.types[string.get_code_mask(position)] == SoundType.TONE).all():
                raise DialectError(
                    f'A tone is no neighbour. End "{pattern}" in [tone {" ".join(position)}].'
                )
        if environment.stress is not None and not string.has_stress:
            raise DialectError(f'"{pattern}" depends on stress, which {dataset} does not mark.')

    def find_rows(self, side: Side, pattern: SoundPattern) -> Mask:
        """Return the mask of the rows that have `side` in the environment of `pattern`."""
        starts = self._string.find_sequence(side)
        starts = starts[
            self._string.match_environment(pattern.environment, starts, starts + len(side))
        ]
        mask = np.zeros(len(self._row_weights), bool)
        # The position at the end of a row is a separator, whose row is that of the token before.
        tokens = np.where(self._string.codes[starts] == GAP, starts - 1, starts)
        mask[self.alignments.cell_row[self._token_cell[tokens]]] = True
        return mask

    def find_variable(self, pattern: SoundPattern, sets: Ints | None = None) -> Variable:
        """Return the loci of `pattern` that have its environment, in all or the given `sets`."""
        parts, locus_count = [], 0
        for member in dict.fromkeys(pattern.expand_sets()):
            variable = self._find_loci(member, sets)
            weights = self._row_weights
            inside, outside, fitting = (
                variable.sum_by_locus(weights, mask)
                for mask in (variable.has_inside, variable.has_outside, variable.has_environment)
            )
            is_kept = (inside * outside > 0) & (
                fitting >= MIN_ENVIRONMENT_SHARE * (inside + outside)
            )
            mask = is_kept[variable.locus]
            parts.append(
                (
                    variable.first_columns[is_kept],
                    variable.widths[is_kept],
                    (np.cumsum(is_kept) - 1 + locus_count)[variable.locus[mask]],
                    variable.row[mask],
                    variable.has_inside[mask],
                    variable.has_outside[mask],
                    variable.has_environment[mask],
                )
            )
            locus_count += int(is_kept.sum())
        return Variable(self.alignments, *map(np.concatenate, zip(*parts, strict=True)))

    def _find_loci(self, pattern: SoundPattern, sets: Ints | None) -> Variable:
        """Return the ranges with the longer side of `pattern`, whose sets are not paired."""
        is_start = np.zeros((2, len(self._string.codes)), bool)
        for mask, side in zip(is_start, (pattern.inside, pattern.outside), strict=True):
            mask[self._string.find_sequence(side) if side else slice(None)] = True
        lengths = len(pattern.inside), len(pattern.outside)
        starts = np.flatnonzero(is_start[np.argmax(lengths)])
        if sets is not None:
            rows = self.alignments.cell_row[self._token_cell[starts]]
            starts = starts[np.isin(self.alignments.cognates.row_set[rows], sets)]
        ranges = self._select_ranges(starts, max(lengths))
        variable = self._match_ranges(pattern, is_start, *ranges)
        if lengths == (1, 1) and (widened := self._widen_ranges(variable, is_start[1])):
            return self._match_ranges(pattern, is_start, *widened)
        return variable

    def _locate_tokens(self, rows: Ints, first_columns: Ints, widths: Ints) -> tuple[Ints, Ints]:
        """Return the span of the tokens that each of `rows` has in its range of columns."""
        alignments, cell_token = self.alignments, self._string.cell_token
        row_cells = alignments.cell_starts[rows]
        first_cells = row_cells + first_columns - alignments.cell_column[row_cells]
        last_cells = first_cells + widths - 1
        return cell_token[first_cells], cell_token[last_cells] + (
            alignments.cells[last_cells] != GAP
        )

    def _match_ranges(
        self, pattern: SoundPattern, is_start: Mask, first_columns: Ints, widths: Ints
    ) -> Variable:
        """Classify each row at each range. `is_start` marks the first tokens of the two sides."""
        alignments = self.alignments
        sets, set_starts = alignments.column_set[first_columns], alignments.cognates.set_starts
        row = expand_runs(set_starts, sets)
        locus = np.repeat(np.arange(len(sets)), np.diff(set_starts)[sets])
        starts, stops = self._locate_tokens(row, first_columns[locus], widths[locus])
        has_side, has_environment = np.zeros((2, len(row)), bool), np.zeros(len(row), bool)
        lengths = len(pattern.inside), len(pattern.outside)
        for side in sorted(range(2), key=lambda index: -lengths[index]):
            # An occurrence must contain all the segments that the row has in the range.
            for offset in range(max(length := lengths[side], 1)):
                firsts = starts - offset
                matches = (
                    is_start[side, firsts] & (firsts + length >= stops) & ~has_side.any(axis=0)
                )
                if length:
                    matches &= starts < stops
                has_side[side] |= matches
                has_environment[matches] = self._string.match_environment(
                    pattern.environment, firsts[matches], firsts[matches] + length
                )
        has_inside, has_outside = has_side
        return Variable(
            alignments, first_columns, widths, locus, row, has_inside, has_outside, has_environment
        )

    def _widen_ranges(self, variable: Variable, is_outside: Mask) -> tuple[Ints, Ints] | None:
        """Return the ranges extended to a nearby column that holds the outside, or None if none is.

        An aligner can put two corresponding segments in different columns, each opposite a gap.
        """
        columns, locus, rows = variable.first_columns, variable.locus, variable.row
        starts, stops = self._locate_tokens(rows, columns[locus], variable.widths[locus])
        best_columns = columns.copy()
        best_weights = variable.sum_by_locus(self._row_weights, variable.has_outside)
        size = len(self.alignments.column_set)
        for tokens in (starts - 1, starts):
            mask = (starts == stops) & is_outside[tokens]
            other_columns = self.alignments.cell_column[self._token_cell[tokens[mask]]]
            keys, inverse = np.unique(locus[mask] * size + other_columns, return_inverse=True)
            weights = sum_by_key(inverse, self._row_weights[rows[mask]])
            for key, weight in zip(keys.tolist(), weights.tolist(), strict=True):
                if weight > best_weights[key // size]:
                    best_weights[key // size], best_columns[key // size] = weight, key % size
        first_columns, widths = np.minimum(columns, best_columns), abs(columns - best_columns) + 1
        starts, stops = self._locate_tokens(rows, first_columns[locus], widths[locus])
        alone, total = (
            variable.sum_by_locus(self._row_weights, variable.has_inside & mask)
            for mask in (stops - starts == 1, True)
        )
        is_widened = (widths > 1) & (2 * alone > total)
        if not is_widened.any():
            return None
        return np.where(is_widened, first_columns, columns), np.where(is_widened, widths, 1)

    def _select_ranges(self, starts: Ints, length: int) -> tuple[Ints, Ints]:
        """Return the first columns and widths of the occurrences at `starts`. Of overlapping
        ranges, the most frequent is kept.
        """
        alignments = self.alignments
        first_cells, last_cells = self._token_cell[starts], self._token_cell[starts + length - 1]
        size = len(alignments.column_set) + 1
        keys, inverse = np.unique(
            alignments.cell_column[first_cells] * size + last_cells - first_cells + 1,
            return_inverse=True,
        )
        columns, widths = np.divmod(keys, size)
        if length == 1:
            return columns, widths
        weights = sum_by_key(inverse, self._row_weights[alignments.cell_row[first_cells]])
        is_kept, is_used = np.zeros(len(keys), bool), np.zeros(size, bool)
        for index in np.argsort(-weights, kind="stable").tolist():
            window = is_used[columns[index] : columns[index] + widths[index]]
            if not window.any():
                is_kept[index] = window[:] = True
        return columns[is_kept], widths[is_kept]
