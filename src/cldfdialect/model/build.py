"""Encoding of a reader's rows as a Wordlist, independently of the row order."""

from collections.abc import Mapping

import numpy as np

from cldfdialect._utils.limits import MAX_SEGMENTS_IN_FORM
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Column, Ints, compute_offsets, factorize_keys
from cldfdialect.model.packed import PackedForms
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, GAP_SYMBOL, Transcription
from cldfdialect.model.wordlist import Concepts, DataKind, Judgements, Responses, Wordlist


def build_concepts(
    names: Mapping[str, str], weights: Mapping[str, float] | None = None
) -> Concepts:
    """Return the concepts in `names` (by ID), sorted by ID. The default weight is 1."""
    ids = tuple(sorted(names))
    return Concepts(
        ids,
        tuple(names[concept] or concept for concept in ids),
        np.array([(weights or {}).get(concept, 1.0) for concept in ids], float),
    )


def build_wordlist(
    sites: Sites,
    concepts: Concepts,
    *,
    site: Column[str],
    concept: Column[str],
    transcription: Column[Transcription],
    spelling: Column[str],
    value: Column[str] | None = None,
    details: Mapping[str, Column[str]] | None = None,
    judgements: Judgements | None = None,
    kind: DataKind = "transcriptions",
    provenance: Provenance,
) -> Wordlist:
    """Build a Wordlist from columns with one row per response, dropping rows without segments.

    `site` and `concept` contain IDs of `sites` and `concepts`; `judgements.response` contains
    row indices. Forms are numbered by first occurrence over the sorted sites, and within a cell
    in the order of their segments.
    """
    concept_index = {name: index for index, name in enumerate(concepts.ids)}
    site_codes = site.lookup(sites.index.__getitem__)
    concept_codes = concept.lookup(concept_index.__getitem__)
    packed_forms = PackedForms.from_transcriptions(transcription.values)
    lengths = packed_forms.lengths.take(transcription.codes)
    if lengths.max(initial=0) > MAX_SEGMENTS_IN_FORM:
        longest = np.argmax(lengths)
        raise DialectError(
            f'{provenance.dataset}: the form of site "{sites.ids[site_codes[longest]]}" for '
            f'"{concepts.ids[concept_codes[longest]]}" has {lengths.max():,} segments; '
            f"the limit is {MAX_SEGMENTS_IN_FORM:,}."
        )
    rows = np.flatnonzero(lengths > 0)
    rank = packed_forms.compute_ranks().take(transcription.codes[rows])
    cell = concept_codes[rows].astype(np.int64) * len(sites) + site_codes[rows]
    order = _sort_rows(cell * len(packed_forms) + rank, spelling.take(rows))
    rows, rank = rows[order], rank[order]
    site_codes, concept_codes = site_codes[rows], concept_codes[rows]
    first_rows, form = factorize_keys(concept_codes.astype(np.int64) * len(packed_forms) + rank)
    distinct = packed_forms.take(transcription.codes[rows[first_rows]])
    inventory, segments = _encode_segments(distinct.segments.sort_values())

    if judgements is not None:
        new_row = np.full(len(site), -1, np.int32)
        new_row[rows] = np.arange(len(rows))
        judgements = judgements.take(new_row[judgements.response] >= 0, new_row)
    return Wordlist(
        sites,
        concepts,
        inventory,
        segments,
        distinct.stress,
        distinct.starts,
        compute_offsets(np.bincount(concept_codes[first_rows], minlength=len(concepts))),
        Responses(
            site_codes,
            concept_codes,
            form,
            spelling.take(rows),
            (spelling if value is None else value).take(rows),
            {name: cells.take(rows) for name, cells in (details or {}).items()},
        ),
        judgements if judgements is not None and len(judgements.response) else None,
        kind,
        provenance,
    )


def _sort_rows(keys: Ints, spelling: Column[str]) -> Ints:
    """Return the row indices sorted by `keys`, with ties broken by `spelling`."""
    order = np.argsort(keys)
    equals_next = np.diff(keys[order]) == 0
    tied = np.flatnonzero(np.append(equals_next, False) | np.append(False, equals_next))
    rows = order[tied]
    order[tied] = rows[np.lexsort((spelling.take(rows).sort_values().codes, keys[rows]))]
    return order


def _encode_segments(symbols: Column[str]) -> tuple[tuple[str, ...], Ints]:
    """Return the inventory of `symbols`, and the inventory code of each symbol."""
    special = (GAP_SYMBOL, BOUNDARY_SYMBOL)
    inventory = (*special, *sorted(set(symbols.values).difference(special)))
    code_by_symbol = {symbol: code for code, symbol in enumerate(inventory)}
    return inventory, symbols.lookup(code_by_symbol.__getitem__)
