"""Predicted forms."""

from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.model.provenance import Provenance


class Prediction(NamedTuple):
    """One predicted form. `site` and `concept` are IDs, and forms are space-separated segments."""

    site: str
    concept: str
    form: str
    confidence: float
    attested: str | None = None
    irregularity: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The rows of one table of `predict`, and the accuracy on the training forms."""

    table: str
    rows: list[Prediction]
    concept_names: dict[str, str]
    training_form_count: int
    accuracy: float
    provenance: Provenance
