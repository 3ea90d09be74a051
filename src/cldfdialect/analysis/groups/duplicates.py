"""Removal of duplicate sites from significance tests, as they are not independent evidence."""

import numpy as np

from cldfdialect.analysis.clustering.concordance import are_items_concordant
from cldfdialect.analysis.clustering.quality import (
    MIN_SITE_COUNT,
    find_informative_sites,
    restore_uniform_areas,
)
from cldfdialect.model.arrays import Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.wordlist import Wordlist

MIN_DUPLICATE_CONCEPT_COUNT = 10
"""With fewer concepts, independent sites can have identical forms by chance."""


def find_independent_sites(distances: Distances) -> Mask:
    """Return the mask of the sites of `distances` that a permutation test may count.

    Duplicates are removed only if the items are not concordant among the remaining sites, which
    is when `cluster` finds no structure. Otherwise, identical sites may form a uniform area.
    """
    is_informative = find_informative_sites(distances.matrix)
    if (
        MIN_SITE_COUNT <= is_informative.sum() < len(is_informative)
        and are_items_concordant(distances.take_sites(is_informative)) is False
    ):
        return is_informative
    return np.ones_like(is_informative)


def find_distinct_sites(wordlist: Wordlist) -> Mask:
    """Return `find_informative_sites` for the counted sites of `wordlist`, by their forms."""
    is_distinct, responses = wordlist.sites.counted.copy(), wordlist.responses
    if len(wordlist.concepts.ids) < MIN_DUPLICATE_CONCEPT_COUNT:
        return is_distinct
    site_starts = np.bincount(responses.site, minlength=len(is_distinct)).cumsum()[:-1]
    site_forms = np.split(responses.form[np.argsort(responses.site, kind="stable")], site_starts)
    first_by_forms: dict[bytes, int] = {}
    is_first = [
        first_by_forms.setdefault(site_forms[site].tobytes(), site) == site
        for site in np.flatnonzero(is_distinct).tolist()
    ]
    is_distinct[wordlist.sites.counted] = restore_uniform_areas(np.array(is_first))
    return is_distinct


def drop_duplicate_sites(sites: Mask, is_kept: Mask) -> Mask:
    """Return `sites & is_kept`, or the first of `sites` if that intersection is empty."""
    remaining = sites & is_kept
    if sites.any() and not remaining.any():
        remaining[sites.argmax()] = True
    return remaining
