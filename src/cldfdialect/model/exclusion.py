"""Removal of excluded sites from data that is shared, since a speaker may withdraw consent."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Ints, Mask, compute_offsets, compute_run_ids
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist


def find_withheld_sites(data: Any) -> Mask:
    """Return the mask of the sites of `data` that the user excluded.

    `load` also marks the sites without forms as excluded; those are not withheld unless named.
    """
    sites: Sites = data.sites
    if not isinstance(data, Wordlist):
        return sites.excluded
    has_forms = np.bincount(data.responses.site, minlength=len(sites)) > 0
    terms = data.provenance.get_withheld_terms()
    return sites.excluded & (has_forms | np.array([site in terms for site in sites.ids]))


def record_withheld_terms[Data](data: Data) -> Data:
    """Return loaded `data` whose provenance lists the text that identifies its excluded sites:
    their IDs and names, and the notes that quote a form or segment that only they have.
    """
    loaded: Any = data
    if not loaded.sites.excluded.any():
        return data
    sites, provenance, mask = loaded.sites, loaded.provenance, find_withheld_sites(data)
    terms = {*sites.take(mask).names} - {*sites.take(~mask).names} | {*sites.get_ids(mask)}
    wordlist = data if isinstance(data, Wordlist) else _get_source_wordlist(data)
    if wordlist is not None and (mask := find_withheld_sites(wordlist)).any():
        texts = _collect_texts(wordlist.take_sites(mask)) - _collect_texts(
            wordlist.take_sites(~mask)
        )
        terms.update(note for note in provenance.notes if _quotes_any(note, texts))
    provenance = replace(provenance, withheld_terms=provenance.withheld_terms | terms)
    if wordlist is not data and wordlist is not None:
        # The forms behind distances must not reveal a site that is excluded after measuring.
        loaded = replace(loaded, wordlist=wordlist)
    result: Data = replace(loaded, provenance=provenance)
    return result


def remove_excluded_sites[Data](data: Data) -> Data:
    """Return `data` without the forms, names and coordinates of its excluded sites.

    `data` is a Wordlist, Alignments, Distances, Recordings or Embeddings. Its provenance is
    redacted too. The inventory keeps its codes, so list only the segments that have a frequency.
    """
    if isinstance(data, Alignments):
        return _remove_from_alignments(data)  # type: ignore[return-value]
    loaded: Any = record_withheld_terms(data)
    changes = {"provenance": loaded.provenance.redact()}
    if wordlist := _get_source_wordlist(loaded):
        changes["wordlist"] = remove_excluded_sites(wordlist)
    if (mask := find_withheld_sites(loaded)).any():
        loaded = loaded.take_sites(~mask)
        changes["sites"] = remove_unused_regions(loaded.sites)
    result: Data = replace(loaded, **changes)
    return result


def remove_unused_regions(sites: Sites) -> Sites:
    """Return `sites` without the regions of sites that it no longer contains."""
    regions = {site: shape for site, shape in sites.regions.items() if site in sites.index}
    return replace(sites, regions=regions)


def _get_source_wordlist(data: Any) -> Wordlist | None:
    """Return the wordlist behind distances, with the sites marked that were excluded later."""
    wordlist: Wordlist | None = getattr(data, "wordlist", None)
    if wordlist is None:
        return None
    excluded_ids = {*data.sites.get_ids(data.sites.excluded), *data.provenance.get_withheld_terms()}
    excluded = wordlist.sites.excluded | [site in excluded_ids for site in wordlist.sites.ids]
    return replace(wordlist, sites=replace(wordlist.sites, excluded=excluded))


def _collect_texts(wordlist: Wordlist) -> set[str]:
    responses = wordlist.responses
    segments = (wordlist.inventory[code] for code in np.unique(wordlist.segments))
    return {*responses.spelling.tolist(), *responses.value.tolist(), *segments} - {""}


def _quotes_any(note: str, texts: set[str]) -> bool:
    """Return whether one of `texts` occurs in `note` as a quotation or a list item."""
    return any(
        re.search(rf"""([:,] |["'“‘]){re.escape(text)}([,.;"'”’]| \(| and |$)""", note)
        for text in texts
        if text in note
    )


def _remove_from_alignments(alignments: Alignments) -> Alignments:
    """Remove the excluded sites' uses, and the rows and sets that only they use.

    A column that has only gaps left is kept, because gaps count in the scores of correspondences.
    """
    wordlist, cognates = alignments.wordlist, alignments.cognates
    response_mask = ~find_withheld_sites(wordlist)[wordlist.responses.site]
    form_mask = _find_used(wordlist.responses.form[response_mask], len(wordlist.form_starts) - 1)
    new_position = _renumber(form_mask[compute_run_ids(wordlist.form_starts)])
    use_mask = response_mask[cognates.use_response]
    row_mask = _find_used(cognates.use_row[use_mask], len(cognates.row_set))
    set_mask = _find_used(cognates.row_set[row_mask], len(cognates.set_concept))
    origin = alignments.origin[row_mask[alignments.cell_row]]
    positions = cognates.positions[row_mask[compute_run_ids(cognates.row_starts)]]
    return replace(
        alignments,
        wordlist=remove_excluded_sites(wordlist),
        cognates=replace(
            cognates,
            set_concept=cognates.set_concept[set_mask],
            set_starts=compute_offsets(
                np.bincount(cognates.row_set[row_mask], minlength=len(set_mask))[set_mask]
            ),
            row_starts=compute_offsets(np.diff(cognates.row_starts)[row_mask]),
            positions=new_position[positions],
            use_response=_renumber(response_mask)[cognates.use_response[use_mask]],
            use_row=_renumber(row_mask)[cognates.use_row[use_mask]],
        ),
        column_starts=compute_offsets(np.diff(alignments.column_starts)[set_mask]),
        origin=np.where(origin >= 0, new_position[origin], -1),
        provenance=alignments.provenance.redact(),
    )


def _find_used(indices: Ints, size: int) -> Mask:
    return np.bincount(indices, minlength=size) > 0


def _renumber(mask: Mask) -> Ints:
    return compute_offsets(mask)[:-1]
