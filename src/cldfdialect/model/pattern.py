"""Sound patterns in the notation `INSIDE:OUTSIDE / LEFT_RIGHT`."""

from dataclasses import dataclass, field, replace

from cldfdialect.model.transcription import GAP_SYMBOL

Position = tuple[str, ...]
"""The alternatives that match one segment: segments, `V`, `C` or `#`."""
Side = tuple[Position, ...]

VOWEL, CONSONANT, EDGE = "V", "C", "#"
CLASS_SYMBOLS = (VOWEL, CONSONANT, EDGE)


@dataclass(frozen=True)
class Environment:
    """The conditions of a pattern. The default has none."""

    left: Side = ()
    right: Side = ()
    stress: bool | None = None
    """Whether the syllable is stressed; None for either."""
    tones: Position = ()
    """The tones that the syllable can have; empty for any."""

    def __bool__(self) -> bool:
        return bool(self.left or self.right or self.tones) or self.stress is not None

    def __str__(self) -> str:
        parts = [f"{_format_neighbours(self.left)}_{_format_neighbours(self.right)}"]
        if self.stress is not None:
            parts.append("[+stress]" if self.stress else "[-stress]")
        if self.tones:
            parts.append(f"[tone {' '.join(self.tones)}]")
        return " ".join(parts)


@dataclass(frozen=True)
class SoundPattern:
    """A correspondence between two sequences of segments, in an environment.

    Attributes
    ----------
    inside, outside : tuple of tuple of str
        For each position of the sequence, its alternatives. An empty tuple is no sound.
    environment : Environment
        The neighbours `left` and `right`, and the syllable's `stress` and `tones`.
    """

    inside: Side
    outside: Side
    environment: Environment = field(default_factory=Environment)

    @staticmethod
    def from_segments(inside: str, outside: str) -> "SoundPattern":
        """Create the unconditioned pattern of two segments.

        Parameters
        ----------
        inside, outside : str
            One segment each, or `-` for no sound.

        Returns
        -------
        SoundPattern
            The pattern `inside : outside`.
        """
        first, second = (() if s == GAP_SYMBOL else ((s,),) for s in (inside, outside))
        return SoundPattern(first, second)

    def expand_sets(self) -> "list[SoundPattern]":
        """Pair the members of two sets of equal size, as in `[b d]:[p t]`.

        Returns
        -------
        list of SoundPattern
            One pattern for each pair of members. Without such sets, only this pattern.
        """
        inside_sets, outside_sets = (
            [position for position in side if len(position) > 1]
            for side in (self.inside, self.outside)
        )
        sizes = {len(position) for position in inside_sets + outside_sets}
        if not (len(inside_sets) == len(outside_sets) == len(sizes) == 1):
            return [self]
        return [
            replace(
                self,
                inside=_select_member(self.inside, index),
                outside=_select_member(self.outside, index),
            )
            for index in range(sizes.pop())
        ]

    def to_text(self, arrow: bool = False) -> str:
        """Format the pattern.

        Parameters
        ----------
        arrow : bool
            Whether to write `OUTSIDE > INSIDE` instead of `INSIDE : OUTSIDE`.

        Returns
        -------
        str
            Text that `parse_pattern` reads.
        """
        inside, outside = format_side(self.inside), format_side(self.outside)
        change = f"{outside} > {inside}" if arrow else f"{inside} : {outside}"
        return f"{change} / {self.environment}" if self.environment else change

    def __str__(self) -> str:
        return self.to_text()


def format_side(side: Side) -> str:
    """Return `side` as in `s k` or `[p t k]`, or `-` if it is empty."""
    return " ".join(map(format_position, side)) or GAP_SYMBOL


def format_position(position: Position) -> str:
    return position[0] if len(position) == 1 else f"[{' '.join(position)}]"


def _format_neighbours(side: Side) -> str:
    has_symbols_only = all(len(p) == 1 and p[0] in CLASS_SYMBOLS for p in side)
    separator = "" if has_symbols_only or ((EDGE,) in side and len(side) == 2) else " "
    return separator.join(map(format_position, side))


def _select_member(side: Side, index: int) -> Side:
    return tuple((position[index],) if len(position) > 1 else position for position in side)
