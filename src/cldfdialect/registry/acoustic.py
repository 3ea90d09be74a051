"""The `acoustic` interface."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Floats
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.recordings import Recording, Recordings
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table
from cldfdialect.parallel.execution import ExecutionConfig

WordDistances = tuple[Sequence[Recording], Floats]
"""Recordings of one item and their square distance matrix, with NaN for incomparable pairs."""


@dataclass(frozen=True, eq=False)
class SpeechData:
    """Input of an acoustic plugin: recordings or precomputed embeddings, without excluded sites."""

    recordings: Recordings | None
    embeddings: Embeddings | None
    sites: Sites
    """The sites or speakers, with the columns of the site table."""
    groups: Areas | None
    """The partition of `sites` specified by the `groups` parameter."""
    groups_column: str | None
    """The column of `sites` that defines `groups`, or None if they have another source."""
    run: ExecutionConfig
    note: Callable[[str], None]
    """Log a warning and record it in the provenance of the result."""
    incoherence: Callable[[Iterable[WordDistances]], float]
    """Compute the local incoherence of the site distances averaged from the word distances.
    Lower is better; NaN if the coordinates are insufficient. Plugins can use it for unsupervised
    selection of settings.
    """


@dataclass(frozen=True, eq=False)
class AcousticDistances:
    """Output of an acoustic plugin: either `words`, averaged like transcription distances, or a
    site distance `matrix`.
    """

    words: Iterable[WordDistances] | None = None
    """Iterated once, so a generator reduces peak memory."""
    matrix: Floats | None = None
    sites: Sites | None = None
    """The rows of `matrix`, if they are not the input sites (regions, for example)."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Settings that the plugin selected automatically, as JSON values for the provenance."""
    unused: Collection[str] = ()
    """Names of plugin options that did not affect this run. The provenance omits them."""


@dataclass(frozen=True, eq=False)
class WordAlignment:
    """The takes of one item, warped onto a common sequence of steps."""

    takes: Sequence[Recording]
    frames: Floats
    """Shape (takes, steps, features)."""
    intervals: Floats
    """The start and the end of each step in each take's file, in seconds: (takes, steps, 2)."""


@dataclass(frozen=True, eq=False)
class AcousticAlignments:
    """Output of a plugin's `align_words` method."""

    words: Iterable[WordAlignment]
    settings: Mapping[str, Any] = field(default_factory=dict)


class Acoustic(Protocol):
    """A plugin that computes distances from speech.

    An optional method `sweep(speech)`, which yields (layer, distances) pairs, enables the layer
    sweep. An optional method `align_words(speech, items)`, which returns `AcousticAlignments` of
    `items` (None for all), enables `contrast`. With the class attribute `compares_groups = True`,
    `map` and `report` also pass their `groups` to the plugin.
    """

    def listen(self, speech: SpeechData) -> AcousticDistances: ...
