"""Validation that the sites of a wordlist share enough concepts to be compared."""

import numpy as np

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.model.wordlist import Wordlist


def check_comparable(wordlist: Wordlist) -> None:
    """Raise DialectError if most sites share no concept with any other site."""
    responses, sites = wordlist.responses, wordlist.sites
    cells = responses.cell_starts[:-1]
    cells = cells[sites.counted[responses.site[cells]]]
    site, concept = responses.site[cells], responses.concept[cells]
    is_shared = np.bincount(concept)[concept] > 1
    site_count, sharing_count = (
        int(np.count_nonzero(np.bincount(indices))) for indices in (site, site[is_shared])
    )
    if sharing_count < max(2, site_count / 2):
        raise DialectError(
            f"{wordlist.provenance.dataset} has too little shared data to compare: of "
            f"{format_count(site_count, 'site')} with forms, {sharing_count} share a concept with "
            "another site. Sites need forms for the same concepts."
        )
