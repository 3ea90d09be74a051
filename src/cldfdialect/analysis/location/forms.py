"""Similarity of forms: the cosine of their sets of unigrams and bigrams, cubed."""

import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from cldfdialect._utils.limits import check_memory
from cldfdialect.analysis.location.answers import Answers
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_run_ids
from cldfdialect.model.wordlist import Wordlist

SYMBOL_BITS = 20
FORMS_PER_CHUNK = 1024
FIT_BYTES_PER_SITE_PAIR = 130
"""The peak memory of fitting a locator, beyond the similarities."""
NO_SYMBOL, WORD_BOUNDARY = 0, 1


@dataclass(frozen=True, eq=False)
class FormIndex:
    """An inverted index from the n-grams of each concept to the atlas's forms and sites."""

    symbol_codes: dict[str, int]
    keys: Ints
    """The sorted keys of the n-grams. A key includes the concept index."""
    forms_by_key: csr_array
    sites_by_form: csr_array
    concept_count: int
    form_hashes: Ints
    """The sorted hashes of the n-gram sets of the atlas's forms."""
    form_order: Ints
    """The form index of each of `form_hashes`."""
    similarities: Floats
    """The similarity of each `[form, site]` of the atlas."""

    @classmethod
    def from_wordlist(cls, atlas: Wordlist) -> Self:
        form_count, site_count = len(atlas.form_starts) - 1, len(atlas.sites)
        check_memory(
            4 * form_count * site_count + FIT_BYTES_PER_SITE_PAIR * site_count**2,
            f"Comparing {form_count:,} forms with {site_count:,} sites",
            "Select fewer `concepts`.",
        )
        symbol_codes: dict[str, int] = {}
        keys, vectors = _encode_ngrams(atlas, np.arange(len(atlas.concepts)), symbol_codes)
        responses, forms_by_key = atlas.responses, vectors.T.tocsr()
        sites_by_form = csr_array(
            (responses.weight.astype(np.float32), (responses.form, responses.site)),
            (vectors.shape[0], len(atlas.sites)),
        )
        hashes = _hash_forms(keys, vectors)
        order = np.argsort(hashes)
        similarities = _compute_similarities(vectors, forms_by_key, sites_by_form)
        return cls(
            symbol_codes,
            keys,
            forms_by_key,
            sites_by_form,
            len(atlas.concepts),
            hashes[order],
            order,
            similarities,
        )

    def compare(self, speakers: Wordlist, concept_indices: Ints) -> Answers:
        """Compare the forms of `speakers`, whose concepts are `concept_indices` in the atlas."""
        keys, vectors = _encode_ngrams(speakers, concept_indices, dict(self.symbol_codes))
        positions, is_known = _search_sorted(self.form_hashes, _hash_forms(keys, vectors))
        similarities = self.similarities[self.form_order[positions]]
        if not is_known.all():
            unseen = vectors[~is_known]
            columns, has_key = _search_sorted(self.keys, keys[unseen.indices])
            # An n-gram that the atlas lacks contributes only to the norm of its form.
            unseen = csr_array(
                (unseen.data * has_key, columns.astype(np.int32), unseen.indptr),
                (unseen.shape[0], len(self.keys)),
            )
            similarities[~is_known] = _compute_similarities(
                unseen, self.forms_by_key, self.sites_by_form
            )
        return self.build_answers(speakers, concept_indices, similarities)

    def build_answers(
        self, speakers: Wordlist, concept_indices: Ints, similarities: Floats
    ) -> Answers:
        """Return the answers of `speakers`, given a row of `similarities` for each form."""
        responses = speakers.responses
        return Answers(
            speakers.sites.ids,
            self.concept_count,
            responses.site,
            concept_indices.astype(np.int32)[responses.concept],
            responses.form,
            responses.weight.astype(np.float32),
            responses.spelling,
            similarities,
        )


def _compute_similarities(
    vectors: csr_array, forms_by_key: csr_array, sites_by_form: csr_array
) -> Floats:
    """Return the mean similarity of each of `vectors` to the forms of each site."""
    form_count, site_count = vectors.shape[0], sites_by_form.shape[1]
    similarities = np.empty((form_count, site_count), np.float32)
    for start in range(0, form_count, FORMS_PER_CHUNK):
        chunk = slice(start, start + FORMS_PER_CHUNK)
        cosines = vectors[chunk] @ forms_by_key
        cosines.data *= cosines.data * cosines.data
        (cosines @ sites_by_form).toarray(out=similarities[chunk])
    return similarities


def _search_sorted(sorted_keys: Ints, keys: Ints) -> tuple[Ints, Mask]:
    """Return a valid position in `sorted_keys` for each of `keys`, and whether it is there."""
    positions = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return positions, sorted_keys[positions] == keys


def _hash_forms(keys: Ints, vectors: csr_array) -> Ints:
    """Return a 64-bit hash of each form: the sum of the SplitMix64 hashes of its n-gram keys."""
    hashes = keys.astype(np.uint64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        hashes = (hashes ^ (hashes >> shift)) * np.uint64(multiplier)
    sums = np.cumulative_sum(hashes[vectors.indices], include_initial=True)
    return np.diff(sums[vectors.indptr])


def _encode_ngrams(
    wordlist: Wordlist, concept_indices: Ints, symbol_codes: dict[str, int]
) -> tuple[Ints, csr_array]:
    """Return the sorted n-gram keys, and a unit vector over them for each distinct form.

    A transcription has n-grams of segments and of their base letters; a category is one unigram.
    New symbols are added to `symbol_codes`.
    """
    starts = wordlist.form_starts
    form_count, form = len(starts) - 1, compute_run_ids(starts)
    prefixes = concept_indices.astype(np.int64)[compute_run_ids(wordlist.concept_starts)]
    is_transcribed = wordlist.kind == "transcriptions"
    inventories = [[f"segment {symbol}" for symbol in wordlist.inventory]]
    if is_transcribed:
        inventories.append([unicodedata.normalize("NFD", s)[:1] for s in wordlist.inventory])
    forms, keys = [], []

    def add_ngrams(form: Ints, first: Ints | int, second: Ints | int) -> None:
        forms.append(form.astype(np.int32))
        keys.append((((prefixes[form] << SYMBOL_BITS) | first) << SYMBOL_BITS) | second)

    for inventory in inventories:
        codes = [symbol_codes.setdefault(symbol, len(symbol_codes) + 2) for symbol in inventory]
        symbols = np.array(codes, np.int64)[wordlist.segments]
        add_ngrams(form, symbols, NO_SYMBOL)
        if is_transcribed:
            is_first, is_last = np.diff(form, prepend=-1) > 0, np.diff(form, append=-1) != 0
            add_ngrams(form, np.where(is_first, WORD_BOUNDARY, np.roll(symbols, 1)), symbols)
            add_ngrams(form[is_last], symbols[is_last], WORD_BOUNDARY)
    distinct_keys, columns = np.unique(np.concatenate(keys), return_inverse=True)
    vectors = csr_array(
        (np.ones(len(columns), np.float32), (np.concatenate(forms), columns.astype(np.int32))),
        (form_count, len(distinct_keys)),
    )
    sizes = np.diff(vectors.indptr)
    vectors.data[:] = np.repeat(1 / np.sqrt(np.maximum(sizes, 1)), sizes)
    return distinct_keys, vectors
