"""Validation of named vectors, common to all embedding file formats."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.tables import normalize_label, parse_number
from cldfdialect.model.arrays import Floats
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance

VectorRow = tuple[str, str, Floats]
"""The location for error messages, the speaker name and the vector."""


def build_embeddings(rows: Iterable[VectorRow], provenance: Provenance) -> Embeddings:
    """Build `Embeddings` from `rows`. Duplicate speakers must have identical vectors."""
    row_by_speaker: dict[str, VectorRow] = {}
    for location, name, vector in rows:
        speaker = normalize_label(name.strip())
        if not speaker:
            raise DialectError(f"{location}: the vector has no speaker. Name one, or remove it.")
        first_location, _, first_vector = next(
            iter(row_by_speaker.values()), (location, name, vector)
        )
        if len(vector) != len(first_vector):
            raise DialectError(
                f'{location}: "{speaker}" has {format_count(len(vector), "number")}, but there are '
                f"{len(first_vector):,} in {first_location}. "
                "A vector may be truncated or from another model."
            )
        previous_location, _, previous_vector = row_by_speaker.setdefault(
            speaker, (location, name, vector)
        )
        if not np.array_equal(previous_vector, vector, equal_nan=True):
            raise DialectError(
                f'{location}: speaker "{speaker}" is also in {previous_location}, with different '
                "values. Use a unique ID for each utterance, and pool them with `merge`."
            )
    return Embeddings.of(
        list(row_by_speaker), np.array([row[2] for row in row_by_speaker.values()]), provenance
    )


def parse_vector(cells: Sequence[str], format_location: Callable[[int], str]) -> Floats:
    """Parse `cells` as numbers. `format_location` maps a cell index to its location for errors."""
    try:
        return np.array(cells, float)
    except ValueError:
        numbers = list(map(parse_number, cells))
    if None in numbers:
        index = numbers.index(None)
        raise DialectError(
            f'{format_location(index)}: "{cells[index][:40]}" is not a number. '
            "Every dimension of an embedding must have a value."
        )
    return np.array(numbers)
