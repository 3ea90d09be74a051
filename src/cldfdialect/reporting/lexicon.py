"""The payload of concepts, forms and responses."""

from typing import Any

import numpy as np

from cldfdialect.model.arrays import Mask, compute_run_ids
from cldfdialect.model.distances import Distances
from cldfdialect.model.forms import get_spellings
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.reporting.encoding import encode_array


class Lexicon:
    """The responses of the sites that have distances, without those of excluded sites."""

    def __init__(self, distances: Distances) -> None:
        names = distances.items.names if distances.items else ()
        wordlist = distances.wordlist
        ids = wordlist.concepts.ids if wordlist else names
        self.concept_index = {concept: index for index, concept in enumerate(ids)}
        self.form_index: dict[tuple[int, str], int] = {}
        self.payload: dict[str, Any] | None = {"names": names, "ids": ids} if names else None
        if wordlist is not None:
            self.payload = {"names": names, "ids": ids} | self._build_form_payload(
                wordlist, distances
            )

    def _build_form_payload(self, wordlist: Wordlist, distances: Distances) -> dict[str, Any]:
        site_mask = np.isin(wordlist.sites.ids, distances.sites.ids)
        subset = wordlist.take_sites(site_mask)
        responses, forms = subset.responses, range(len(subset.form_starts) - 1)
        is_numeric = subset.kind == "numbers"
        texts = (
            [subset.get_form(form)[0] for form in forms]
            if is_numeric
            else _get_spellings(wordlist, site_mask)
        )
        concept_indices = compute_run_ids(subset.concept_starts).tolist()
        self.form_index = {(concept_indices[form], texts[form]): form for form in forms}
        cell_concepts = responses.concept[responses.cell_starts[:-1]]
        return {
            "numeric": is_numeric,
            "forms": texts,
            "variants": np.diff(subset.concept_starts),
            "coverage": np.bincount(cell_concepts, minlength=len(subset.concepts)),
            "starts": subset.response_starts,
            "site": encode_array(responses.site, "uint16"),
            "form": encode_array(responses.form, "uint32"),
        }


def _get_spellings(wordlist: Wordlist, site_mask: Mask) -> list[str]:
    """Return the forms at `site_mask`, spelled as at their first occurrence (like shibboleths)."""
    responses = wordlist.responses
    return (
        get_spellings(wordlist).take(np.unique(responses.form[site_mask[responses.site]])).tolist()
    )
