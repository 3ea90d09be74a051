"""The distribution of one concept's variants over the sites."""

import numpy as np

from cldfdialect.model.arrays import Floats
from cldfdialect.model.forms import get_spellings
from cldfdialect.model.wordlist import Wordlist


def compute_variant_shares(wordlist: Wordlist, concept: int) -> tuple[list[str], Floats]:
    """Return the variants of `concept` at the counted sites, most widespread first, and the
    `[site, variant]` matrix of relative frequencies.
    """
    subset = wordlist.take_concepts(np.arange(len(wordlist.concepts)) == concept)
    subset = subset.take_sites(subset.sites.counted)
    responses = subset.responses
    shares = np.zeros((len(subset.sites), len(subset.form_counts)))
    np.add.at(shares, (responses.site, responses.form), responses.weight)
    order = np.lexsort((-subset.form_counts.round(9), -np.count_nonzero(shares, axis=0)))
    return get_spellings(subset).take(order).tolist(), shares[:, order]
