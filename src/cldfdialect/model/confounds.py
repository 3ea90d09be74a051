"""Evidence that areas reflect the survey rather than the dialects."""

from dataclasses import dataclass
from typing import Literal

COVERAGE = "coverage"
"""The name of the confound that is the pattern of missing data."""


@dataclass(frozen=True)
class Confound:
    """A property of the survey that areas follow."""

    name: str
    """A column of the sites, or `COVERAGE`."""
    ari: float
    """The adjusted Rand index between all areas and the property."""
    areas: tuple[int, ...]
    """The indices of the areas that follow the property."""
    is_spatial: bool = False
    """Whether the property is so predictable from location that it cannot be told from it."""


@dataclass(frozen=True)
class ArtefactSign:
    """A pattern that is typical of a survey artefact, but that real dialects can also have."""

    kind: Literal["symbols", "disconnected", "interspersed"]
    areas: tuple[int, ...]
    """The indices of the areas that have the pattern."""
    symbols: tuple[str, ...] = ()
    """The characters that only `areas` use."""
    absent_symbols: tuple[str, ...] = ()
    """The characters that only the other areas use."""
    gap_km: float | None = None
    """The distance between the parts of a disconnected area."""
