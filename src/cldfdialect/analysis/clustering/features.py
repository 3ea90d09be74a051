"""Site-by-variant feature matrices, for methods that do not use distances."""

from functools import cache, partial

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats, Ints, compute_run_ids
from cldfdialect.model.distances import Distances
from cldfdialect.model.forms import get_spellings
from cldfdialect.model.sites import Sites
from cldfdialect.model.variant_frequencies import VariantFrequencies
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.registry.clusterer import Features


def require_wordlist(distances: Distances, operation: str) -> Wordlist:
    """Return `distances.wordlist`, or raise `DialectError` naming `operation` if it is None."""
    if distances.wordlist is None:
        raise DialectError(
            f"{operation} requires a wordlist, but {distances.provenance.dataset} contains only "
            "distances. Pass the wordlist instead."
        )
    return distances.wordlist


def get_site_indices(sites: Sites, wordlist: Wordlist) -> Ints:
    """Return the index in `sites` of each site of `wordlist`, or -1 if it is absent."""
    return np.array([sites.index.get(site, -1) for site in wordlist.sites.ids])


def _select_responses(sites: Sites, wordlist: Wordlist) -> tuple[Ints, Ints, Ints, Floats]:
    """Return the site index, concept, form and weight of each response at `sites`."""
    responses = wordlist.responses
    site = get_site_indices(sites, wordlist)[responses.site]
    included = site >= 0
    concept, form = responses.concept[included], responses.form[included]
    return site[included], concept, form, responses.weight[included]


def compute_variant_frequencies(distances: Distances) -> VariantFrequencies:
    """Return the frequency at each site of each form that at least two sites use."""
    wordlist = require_wordlist(distances, "Computing variant frequencies")
    if wordlist.kind == "numbers":
        raise DialectError(
            f"This clusterer requires forms or categories, but {wordlist.provenance.dataset} "
            "contains numbers. Choose another `clusterer`."
        )
    site_count, concepts = len(distances.sites), wordlist.concepts
    site, concept, form, weight = _select_responses(distances.sites, wordlist)
    attested = np.zeros((site_count, len(concepts)), bool)
    attested[site, concept] = True
    keys, entry = np.unique(form.astype(np.int64) * site_count + site, return_inverse=True)
    form, site = np.divmod(keys, site_count)
    is_shared = np.bincount(form) > 1
    forms, is_kept = np.flatnonzero(is_shared), is_shared[form]
    variant_concept = compute_run_ids(wordlist.concept_starts)[forms].astype(np.int64)
    get_all_spellings = cache(partial(get_spellings, wordlist))

    def get_name(variant: int) -> str:
        return f"{concepts.names[variant_concept[variant]]}: {get_all_spellings()[forms[variant]]}"

    return VariantFrequencies(
        site[is_kept],
        (np.cumsum(is_shared) - 1)[form[is_kept]],
        np.bincount(entry, weight)[is_kept],
        variant_concept,
        attested,
        concepts.weights.astype(float),
        get_name,
    )


def compute_variant_features(distances: Distances, min_site_count: float = 0) -> Features:
    """Return each form's relative frequency at each site or, for numeric data, each concept's
    value.

    A form is retained if at least `min_site_count` sites use it and at least as many use other
    forms.
    """
    wordlist = require_wordlist(distances, "Computing variant features")
    concepts, site_count = wordlist.concepts, len(distances.sites)
    site, concept, form, weight = _select_responses(distances.sites, wordlist)
    template = np.full((site_count, len(concepts)), np.nan, np.float32)
    template[site, concept] = 0
    if wordlist.kind == "numbers":
        numbers = np.array([float(wordlist.get_form(f)[0]) for f in range(form.max() + 1)])
        values = template.astype(float)
        np.add.at(values, (site, concept), weight * numbers[form])
        return Features(concepts.names, values, concepts.weights)

    form_concept = compute_run_ids(wordlist.concept_starts)
    form_counts = np.bincount(form, weight, len(form_concept))
    other_counts = np.bincount(form_concept, form_counts)[form_concept] - form_counts
    forms = np.flatnonzero(
        (form_counts > 0) & (np.minimum(form_counts, other_counts) + 1e-9 >= min_site_count)
    )
    check_memory(8 * site_count * len(forms), "The site-by-variant matrix", "Use fewer concepts.")
    form_concept = form_concept[forms]
    values, is_retained = template[:, form_concept], np.isin(form, forms)
    np.add.at(
        values, (site[is_retained], np.searchsorted(forms, form[is_retained])), weight[is_retained]
    )
    spellings = get_spellings(wordlist).take(forms)
    pairs = zip(form_concept.tolist(), spellings.tolist(), strict=True)
    names = tuple(f"{concepts.names[c]}: {spelling}" for c, spelling in pairs)
    return Features(names, values, concepts.weights[form_concept])
