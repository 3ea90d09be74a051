"""Statistics on a sample of a table's cells, which distinguish forms from labels and metadata."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, starmap
from statistics import fmean, median

from cldfdialect.io.readers.segmentation.notation import has_letter
from cldfdialect.io.readers.tables import MISSING_NUMBER_MARKERS, TextTable

_MAX_ROW_COUNT, _MAX_COLUMN_COUNT = 30, 10

is_code = re.compile(r"[-+#]?\d[\d.,;/_ -]*[a-z]?").fullmatch
"""Match a number, an item number such as `12a`, or a list of cognate set numbers."""
has_ipa_symbol = re.compile("[\u0250-\u036f\u1d00-\u1dbf\u2070-\u2089ŋæøœðθβχħ¹²³]").search
# A Cyrillic letter among Latin ones is a typing error, not another script.
has_other_script = re.compile(
    "[^a-z\u0250-\u02af]*[\u0400-\u1cff\u3040-\u9fff\uac00-\ud7af][^a-z\u0250-\u02af]*"
).fullmatch
is_capitalized = re.compile(r"[A-ZÀ-Þ0-9]").match
_is_phrase = re.compile(r"[^\W\d]{2} [^\W\d]{2}").search


def is_non_ipa(cell: str) -> bool:
    """Return whether `cell` starts like a name or a number, or is in another script."""
    return bool(is_capitalized(cell) or is_code(cell) or has_other_script(cell))


def take_evenly[T](items: Sequence[T], max_count: int) -> list[T]:
    """Return at most `max_count` evenly spaced `items`."""
    count = min(len(items), max_count)
    return [items[index * len(items) // count] for index in range(count)]


def compute_share(predicate: Callable[[str], object], cells: Iterable[str]) -> float:
    """Return the share of the non-missing `cells` that satisfy `predicate`, or 0 without any."""
    flags = [bool(predicate(cell)) for cell in cells if cell.lower() not in MISSING_NUMBER_MARKERS]
    return fmean(flags) if flags else 0


class CellSample:
    """Evenly spaced rows of a table."""

    def __init__(self, table: TextTable) -> None:
        self.rows = take_evenly(table.rows, _MAX_ROW_COUNT)

    def get_cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def get_share(self, predicate: Callable[[str], object], column: int) -> float:
        """Return the share of the non-missing cells of `column` that satisfy `predicate`."""
        return compute_share(predicate, self.get_cells(column))

    def get_median_share(self, predicate: Callable[[str], object], columns: Sequence[int]) -> float:
        """Return the median of `get_share` over a sample of `columns`."""
        sampled = take_evenly(columns, _MAX_COLUMN_COUNT)
        return median([self.get_share(predicate, column) for column in sampled] or [0])

    def is_numeric(self, column: int) -> bool:
        """Return whether `column` holds numbers or numeric codes."""
        # Testing three cells first avoids most of the work for a column of forms.
        if all(row[column][:2].isalpha() and row[column] != "NA" for row in self.rows[-3:]):
            return False
        return compute_share(is_code, filter(has_letter, self.get_cells(column))) > 0.8

    def get_distinct_share(self, column: int) -> float:
        """Return the ratio of distinct cells to non-missing cells in `column`."""
        cells = [c for c in self.get_cells(column) if c.lower() not in MISSING_NUMBER_MARKERS]
        return len(set(cells)) / len(cells) if cells else 1

    def is_sparse_text(self, column: int, others: Sequence[int]) -> bool:
        """Return whether `column` has no IPA symbols, and at most half the cells of `others`."""

        def count_cells(index: int) -> int:
            return len(list(filter(has_letter, self.get_cells(index))))

        typical_count = median(list(map(count_cells, take_evenly(others, 5))) or [0])
        return 0 < 2 * count_cells(column) <= typical_count and not self.get_share(
            has_ipa_symbol, column
        )

    def has_remarks(self, column: int, others: Sequence[int]) -> bool:
        """Return whether `column` holds occasional phrases, while `others` hold single words."""
        return (
            len(list(filter(_is_phrase, self.get_cells(column)))) >= 2
            and self.get_share(_is_phrase, column) >= 0.5
            and self.is_sparse_text(column, others)
            and self.get_median_share(_is_phrase, others) < 0.1
        )

    def compute_axis_similarities(self, columns: Sequence[int]) -> tuple[float, float]:
        """Return the mean similarity of two cells in one row, and of two cells in one column.

        The forms of one concept resemble each other, so the larger value marks the concept axis.
        """
        sampled = take_evenly(columns, _MAX_COLUMN_COUNT)
        rows = [[row[column] for column in sampled] for row in self.rows]
        return _compute_adjacent_similarity(rows), _compute_adjacent_similarity(
            zip(*rows, strict=True)
        )

    def compute_resemblance(self, column: int, columns: Sequence[int]) -> float:
        """Return how much more `column` resembles `columns` in the same row than in another."""
        others = take_evenly([other for other in columns if other != column], 5)

        def compare_rows(offset: int) -> float:
            similarities = [
                max(compute_similarity(row[column], other_row[other]) for other in others)
                for index, row in enumerate(self.rows)
                if has_letter(row[column]) and others and (other_row := self.rows[index - offset])
            ]
            return fmean(similarities or [0])

        return compare_rows(0) - compare_rows(1)


def _compute_adjacent_similarity(lines: Iterable[Sequence[str]]) -> float:
    """Return the mean over `lines` without the highest fifth, which can be constant metadata."""
    pair_lists = (list(pairwise(filter(_get_bigrams, line))) for line in lines)
    means = sorted(fmean(starmap(compute_similarity, pairs)) for pairs in pair_lists if pairs)
    return fmean(means[: len(means) - (len(means) + 1) // 5] or [0])


def compute_similarity(first: str, second: str) -> float:
    """Return the Dice coefficient of the letter bigrams of two cells."""
    a, b = _get_bigrams(first), _get_bigrams(second)
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else 0


@lru_cache(maxsize=1 << 12)
def _get_bigrams(cell: str) -> frozenset[tuple[str, str]]:
    characters = unicodedata.normalize("NFD", cell[:40].partition(" / ")[0].lower())
    letters = [c for c in characters if unicodedata.category(c) in ("Ll", "Lo")]
    is_missing = not letters or cell == "NA"
    return frozenset(() if is_missing else pairwise(["^", *letters, "$"]))
