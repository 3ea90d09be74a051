"""Segment distances from a user's file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import cldfdialect as cd
from cldfdialect_levenshtein.segments.plain import VowelConsonant

COLUMNS = ("first", "second", "cost")
INFINITY_LITERALS = ("inf", "∞")


@dataclass(frozen=True)
class UserTable:
    """Costs from a file: a square table, or rows of two segments and a cost. The gap is `-`.

    `inf` keeps two segments apart. Pairs that the file leaves out cost as under `vowel-consonant`.
    """

    name: ClassVar[str] = "table"

    file: Path

    def costs(self, data: cd.SegmentInput) -> cd.Floats:
        costs = VowelConsonant().costs(data)
        file_costs = self._read_costs()
        code = {segment: index for index, segment in enumerate(data.inventory)}
        code |= {"-": cd.GAP, "∅": cd.GAP}
        labels = {label for pair in file_costs for label in pair}
        codes = {label: code.get(label, code.get(cd.normalize_segment(label))) for label in labels}
        for (first, second), cost in file_costs.items():
            a, b = codes[first], codes[second]
            if a is not None and b is not None:
                if cd.GAP in (a, b) and math.isinf(cost):
                    raise cd.DialectError(f"{self.file}: {first} against {second} must be finite.")
                costs[a, b] = costs[b, a] = cost
        segments, used = data.inventory[cd.BOUNDARY + 1 :], set(codes.values())
        missing = [segment for segment in segments if code[segment] not in used]
        if len(missing) == len(segments):
            raise cd.DialectError(f"{self.file} names none of the data's segments.")
        if missing:
            data.notes.append(
                f"{self.file} lacks {len(missing)} of the {len(segments)} segments, which have the "
                f"default costs: {' '.join(missing[:20])}{' …' * (len(missing) > 20)}"
            )
        return costs

    def _read_costs(self) -> dict[tuple[str, str], float]:
        """Read and validate the cost of each unordered segment pair in `file`."""
        file_costs: dict[tuple[str, str], float] = {}
        for first, second, text in self._iter_entries():
            location = f'{self.file}, "{first}" against "{second}"'
            cost = _parse_cost(text)
            if cost is None or cost < 0:
                raise cd.DialectError(
                    f'{location}: "{text}" is not a cost. Expected a number >= 0, or inf.'
                )
            previous_cost = file_costs.setdefault((min(first, second), max(first, second)), cost)
            if not math.isclose(previous_cost, cost, abs_tol=1e-6):
                raise cd.DialectError(
                    f"{location}: the cost is both {previous_cost:g} and {cost:g}."
                )
        return file_costs

    def _iter_entries(self) -> Iterator[tuple[str, str, str]]:
        """Yield two segments and the cost text for each entry, in square or long format."""
        header, *rows = cd.read_rows(Path(self.file))
        if sorted(header[1:]) == sorted(row[0] for row in rows):
            for first, *cells in rows:
                yield from ((first, b, c) for b, c in zip(header[1:], cells, strict=True) if c)
        elif set(COLUMNS) <= set(names := [name.lower() for name in header]):
            a, b, cost = map(names.index, COLUMNS)
            yield from ((row[a], row[b], row[cost]) for row in rows)
        elif len(header) == 3 and header[0]:
            data_rows = rows if _parse_cost(header[2]) is None else [header, *rows]
            yield from ((first, second, cost) for first, second, cost in data_rows)
        else:
            raise cd.DialectError(
                f"{self.file} is not a cost table. Expected equal row and column labels, "
                "or the columns First, Second and Cost."
            )


def _parse_cost(text: str) -> float | None:
    return math.inf if text.lower() in INFINITY_LITERALS else cd.parse_number(text)
