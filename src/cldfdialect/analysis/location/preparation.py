"""Preparation of an atlas for location: its sites, concepts, distances and self-similarities."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cldfdialect.analysis.distances.preparation import prepare_comparison
from cldfdialect.analysis.distances.site_distances import compute_site_distances
from cldfdialect.analysis.distances.tokens import Tokenisation
from cldfdialect.analysis.location.answers import Answers
from cldfdialect.analysis.location.forms import FormIndex
from cldfdialect.analysis.location.options import LocateOptions
from cldfdialect.analysis.location.places import Places
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.model.arrays import Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Concepts, Wordlist

MIN_PLACE_COUNT = 10
MAX_SITE_COUNT = 3000


@dataclass(frozen=True, eq=False)
class PreparedAtlas:
    """The sites of an atlas that have coordinates, compared with one another."""

    sites: Sites
    concepts: Concepts
    answers: Answers
    distances: Distances
    """The distances of all counted sites, with one item for each of `concepts`."""
    provenance: Provenance

    @cached_property
    def places(self) -> Places:
        return Places.from_sites(self.sites)


def select_located_sites(
    sites: Sites, has_data: Mask, provenance: Provenance
) -> tuple[Mask, Provenance]:
    """Return the mask of the counted sites that have coordinates and data, and a provenance that
    warns of the others.
    """
    mask = sites.counted & sites.located & has_data
    place_count = len(Places.from_sites(sites.take(mask))) if mask.any() else 0
    if place_count < MIN_PLACE_COUNT:
        raise DialectError(
            f"dialect.locate requires sites at {MIN_PLACE_COUNT} or more distinct coordinates, and "
            f"{provenance.dataset} has {place_count}."
            + ("" if sites.located.all() else " Pass a file with coordinates as `sites`.")
        )
    if mask.sum() > MAX_SITE_COUNT:
        raise DialectError(
            f"The atlas has {mask.sum():,} sites; the limit of dialect.locate is "
            f"{MAX_SITE_COUNT:,}. Reduce their number with `merge` or `exclude`."
        )
    if omitted := sites.get_ids(sites.counted & ~mask):
        provenance = emit_warnings(
            provenance,
            f"Left out {format_count(len(omitted), 'site')} without coordinates or without data: "
            f"{format_list(omitted)}.",
        )
    return mask, provenance


def get_tokenisation(options: LocateOptions) -> Tokenisation:
    return Tokenisation(options.get_value("tokens"), options.get_value("prosody"), options.only)


def prepare_wordlist(wordlist: Wordlist, options: LocateOptions) -> tuple[PreparedAtlas, FormIndex]:
    """Return the prepared form of `wordlist`, and the index that compares new forms with it."""
    wordlist, comparison = prepare_comparison(wordlist, options)
    has_data = np.bincount(wordlist.responses.site, minlength=len(wordlist.sites)) > 0
    mask, provenance = select_located_sites(wordlist.sites, has_data, wordlist.provenance)
    forms = get_tokenisation(options).apply(wordlist.take_sites(mask))
    index = FormIndex.from_wordlist(forms)
    answers = index.build_answers(forms, np.arange(len(forms.concepts)), index.similarities)
    distances = compute_site_distances(
        replace(wordlist, provenance=provenance), comparison, options.execution
    )
    return PreparedAtlas(forms.sites, forms.concepts, answers, distances, provenance), index
