"""A sparse site-by-variant matrix."""

from collections.abc import Callable
from typing import NamedTuple

from cldfdialect.model.arrays import Floats, Ints, Mask


class VariantFrequencies(NamedTuple):
    """The nonzero relative frequencies of forms among the sites' responses to their concepts."""

    site: Ints
    """The site index of each entry."""
    variant: Ints
    """The variant index of each entry."""
    frequency: Floats
    """The value of each entry."""
    concept: Ints
    """The concept index of each variant."""
    attested: Mask
    """For each `[site, concept]`, whether the site has a response."""
    concept_weights: Floats
    """The weight of each concept."""
    get_name: Callable[[int], str]
    """Returns `concept: form` for a variant index."""
