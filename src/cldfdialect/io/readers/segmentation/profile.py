"""Orthography profiles (Moran & Cysouw 2018), with the conventions of Lexibank."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.segmentation.supplied import parse_segments
from cldfdialect.io.readers.tables import read_table
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, Transcription

_START, _END = "^", "$"


class _Rule(NamedTuple):
    """The segments of a grapheme, and the patterns that must precede and follow it."""

    tokens: list[str]
    left: re.Pattern[str] | None = None
    right: re.Pattern[str] | None = None


class Profile:
    """An orthography profile, applied from left to right by longest match.

    Of the rows for one grapheme, the first whose `Left` and `Right` contexts match is used, and a
    row without a context last.
    """

    def __init__(self, path: Path) -> None:
        defaults = {_START: [_Rule([])], _END: [_Rule([])], " ": [_Rule([BOUNDARY_SYMBOL])]}
        self._rules = defaults | _read_rules(path)
        self._max_grapheme_length = max(map(len, self._rules))
        self.unmapped: set[str] = set()
        """The characters encountered so far to which no row of the profile applies."""

    def segment_form(self, text: str) -> Transcription:
        """Map the graphemes of `text` to segments, keeping each unmapped character as a segment."""
        text = _START + " ".join(unicodedata.normalize("NFC", text).split()) + _END
        tokens: list[str] = []
        start = 0
        while start < len(text):
            start, grapheme_tokens = self._match_grapheme(text, start)
            tokens += grapheme_tokens
        return parse_segments(tokens)

    def _match_grapheme(self, text: str, start: int) -> tuple[int, list[str]]:
        """Return the end and the segments of the longest grapheme at index `start` of `text`."""
        for stop in range(min(len(text), start + self._max_grapheme_length), start, -1):
            for tokens, left, right in self._rules.get(text[start:stop], ()):
                if (left is None or left.search(text[1:start])) and (
                    right is None or right.match(text[stop:-1])
                ):
                    return stop, tokens
        self.unmapped.add(text[start])
        return start + 1, [text[start]]


def _read_rules(path: Path) -> dict[str, list[_Rule]]:
    """Return the rules for each NFC grapheme in the profile at `path`."""
    table = read_table(path)
    if not table.has_column("grapheme"):
        raise DialectError(
            f"{path} is not an orthography profile: it needs columns Grapheme and IPA."
        )

    def get_cells(*names: str) -> list[str]:
        column = table.find_column(*names)
        cells = [""] * len(table.rows) if column is None else table.get_cells(column)
        return [unicodedata.normalize("NFC", cell) for cell in cells]

    graphemes, classes = get_cells("grapheme"), defaultdict(list)
    for grapheme, name in zip(graphemes, get_cells("class"), strict=True):
        classes[name].append(re.escape(grapheme))
    classes.pop("", None)

    def compile_context(context: str, suffix: str, row: int) -> re.Pattern[str] | None:
        pattern = re.sub(
            r"\w+",
            lambda word: f"(?:{'|'.join(classes[word[0]])})" if word[0] in classes else word[0],
            context,
        )
        try:
            return re.compile(f"(?:{pattern}){suffix}") if context else None
        except re.PatternError as error:
            raise DialectError(
                f'{table.format_location(row)}: the context "{context}" is not a regular '
                f"expression: {error.msg}."
            ) from None

    rules: dict[str, list[_Rule]] = {}
    sounds = get_cells("ipa", "segments", "mapping", "grapheme")
    rows = zip(graphemes, sounds, get_cells("left"), get_cells("right"), strict=True)
    for row, (grapheme, ipa, left, right) in enumerate(rows):
        tokens = [] if ipa == "NULL" else ipa.split()
        rule = _Rule(tokens, compile_context(left, "$", row), compile_context(right, "", row))
        alternatives = rules.setdefault(grapheme, [])
        if any(other[1:] == rule[1:] and other.tokens != tokens for other in alternatives):
            raise DialectError(
                f'{table.format_location(row)}: the grapheme "{grapheme}" already has another '
                "mapping. Remove one of the rows."
            )
        alternatives.append(rule)
        alternatives.sort(key=lambda other: not (other.left or other.right))
    return rules
