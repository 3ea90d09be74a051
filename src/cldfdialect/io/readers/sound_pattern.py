"""The parser of sound patterns: `INSIDE:OUTSIDE / LEFT_RIGHT` and `OUTSIDE > INSIDE / ...`."""

import re
from collections.abc import Collection

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.segmentation import normalize_segment, segment
from cldfdialect.model.pattern import (
    CLASS_SYMBOLS,
    EDGE,
    Environment,
    Position,
    Side,
    SoundPattern,
)
from cldfdialect.model.transcription import GAP_SYMBOL

MAX_PATTERN_LENGTH = 1_000

_GAP_SYMBOLS = (GAP_SYMBOL, "∅", "Ø", "0")
_ARROW = re.compile("->|>|→")
_SIDE = re.compile(r"(?:\[[^\[\]>→/_]*[^\[\]>→/_\s,][\s,]*\]|[^\[\]>→/_])*")
_TOKEN = re.compile(r"\[([^\]]*)\]|([^\s\[\]]+)")
_PROSODY = re.compile(r"\[(?:([+-])stress|tone\s([^\]]+))\]")


def parse_pattern(text: str, inventory: Collection[str] = ()) -> SoundPattern:
    """Parse a sound pattern.

    Parameters
    ----------
    text : str
        `INSIDE:OUTSIDE / LEFT_RIGHT`, or `OUTSIDE > INSIDE / LEFT_RIGHT`. The context is optional.
        A side is a sequence of segments and sets such as `[p t k]`, or `-` for no sound. The
        context can also contain `V`, `C` and `#`, and end in `[+stress]`, `[-stress]` or a
        condition such as `[tone ³⁵]`.
    inventory : collection of str, optional
        The segments of the data. They determine whether `tʃ` is one segment or two, and which
        colons are length marks.

    Returns
    -------
    SoundPattern
        The two sides and the environment.

    Raises
    ------
    DialectError
        If `text` is not a pattern.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> print(cd.parse_pattern("sk:sx/#_"))
    s k : s x / #_
    >>> print(cd.parse_pattern("k > tʃ / _[e, i]", ["k", "tʃ"]))
    tʃ : k / _[e i]
    """
    if len(text) > MAX_PATTERN_LENGTH:
        raise DialectError(f"A sound pattern has at most {MAX_PATTERN_LENGTH:,} characters.")
    parser = _Parser(frozenset(inventory) - {GAP_SYMBOL})
    change, slash, context = text.partition("/")
    sides = parser.parse_change(change)
    environment = parser.parse_environment(context) if slash else Environment()
    if sides is None or environment is None:
        raise DialectError(
            f'"{text}" is not a sound pattern. Expected two different sides and an optional '
            "context, as in θ:t or [ɸ θ]:[p t] / V_V."
        )
    return SoundPattern(*sides, environment)


def has_arrow(text: str) -> bool:
    """Return whether the pattern `text` is written `OUTSIDE > INSIDE`."""
    return _ARROW.search(text) is not None


class _Parser:
    """Each `parse_` method returns None for invalid syntax."""

    def __init__(self, inventory: frozenset[str]) -> None:
        self._inventory = inventory

    def parse_change(self, text: str) -> tuple[Side, Side] | None:
        """Return the inside and the outside. Of several colons, the one that gives the fewest
        unknown segments is the separator.
        """
        if arrow := _ARROW.search(text):
            splits = [(text[arrow.end() :], text[: arrow.start()])]
        else:
            colons = [index for index, character in enumerate(text) if character == ":"]
            splits = [(text[:index], text[index + 1 :]) for index in colons]
            splits = [split for split in splits if all(map(str.strip, split))]
        candidates = []
        for split in splits:
            inside, outside = map(self.parse_side, split)
            if inside is None or outside is None or any(EDGE in position for position in inside):
                continue
            if arrow or inside != outside:
                segments = [s for position in inside + outside for s in position]
                # A side cannot start with a length mark.
                cost = sum(s not in self._inventory for s in segments)
                candidates.append((split[1].lstrip().startswith(":"), cost, (inside, outside)))
        return min(candidates, key=lambda entry: entry[:2])[2] if candidates else None

    def parse_environment(self, text: str) -> Environment | None:
        conditions = _PROSODY.findall(text)
        signs = {sign for sign, _ in conditions if sign}
        sides = [self.parse_side(part) for part in re.split("_+", _PROSODY.sub("", text))]
        if len(sides) != 2 or sides[0] is None or sides[1] is None or len(signs) > 1:
            return None
        tones = self._parse_set(" ".join(members for _, members in conditions))
        return Environment(sides[0], sides[1], "+" in signs if signs else None, tones)

    def parse_side(self, text: str) -> Side | None:
        if not _SIDE.fullmatch(text):
            return None
        positions: list[Position] = []
        for members, word in _TOKEN.findall(text):
            if members:
                positions.append(self._parse_set(members))
            else:
                positions += [(part,) for part in self._split_word(word)]
        return tuple(filter(None, positions))

    def _parse_set(self, text: str) -> Position:
        words = text.replace(",", " ").split()
        return tuple(part for word in words for part in self._split_word(word))

    def _split_word(self, word: str) -> list[str]:
        if word in self._inventory or word in CLASS_SYMBOLS:
            return [word]
        if word in _GAP_SYMBOLS:
            return []
        if (normalized := normalize_segment(word)) in self._inventory:
            return [normalized]
        if len(parts := re.findall("[#VC]|[^#VC]+", word)) > 1:
            return [piece for part in parts for piece in self._split_word(part)]
        return self._join_known_segments(segment(word).segments)

    def _join_known_segments(self, pieces: tuple[str, ...]) -> list[str]:
        """Join the longest runs of `pieces` that are one segment of the inventory."""
        segments, start = [], 0
        while start < len(pieces):
            stops = range(min(start + 3, len(pieces)), start + 1, -1)
            stop = next(
                (n for n in stops if "".join(pieces[start:n]) in self._inventory), start + 1
            )
            segments.append("".join(pieces[start:stop]))
            start = stop
        return segments
