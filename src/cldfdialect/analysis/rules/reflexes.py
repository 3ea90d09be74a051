"""The reflexes that the sounds of a reference variety have at each site."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.patterns.classes import get_sort_key
from cldfdialect.analysis.patterns.environments import EnvironmentSearch
from cldfdialect.analysis.patterns.strings import TokenString
from cldfdialect.analysis.rules.model import MERGER, SPLIT, Reflex, Reflexes, SoundReflexes
from cldfdialect.exceptions import DialectError
from cldfdialect.kernels.sounds import get_sound_types
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets, expand_runs, sum_by_key
from cldfdialect.model.pattern import Environment
from cldfdialect.model.sites import Sites
from cldfdialect.model.transcription import BOUNDARY, GAP, GAP_SYMBOL

MIN_CONCEPT_COUNT = 3
MIN_SHARE = 0.2
"""A reflex is regular at a site if it has `MIN_CONCEPT_COUNT` concepts and this share."""
MIN_CONDITIONED_SHARE = 0.05
MIN_SPLIT_SITE_SHARE = 0.02
MAX_ENVIRONMENT_COUNT = 3
MAX_CANDIDATE_COUNT = 6
MAX_REFLEX_LENGTH = 3


class _Observations(NamedTuple):
    """One element for each response and each aligned segment of the reference."""

    token: Ints
    site: Ints
    concept: Ints
    reflex: Ints
    weight: Floats

    def take(self, selection: Ints | Mask) -> _Observations:
        return _Observations(*(array[selection] for array in self))  # type: ignore[arg-type]


def get_reference_index(sites: Sites) -> int:
    """Return the index of the only reference site."""
    if (count := int(sites.reference.sum())) != 1:
        raise DialectError(
            f"A reflex table needs one site as `reference`, a standard or a proto-language; "
            f"got {count}."
        )
    return int(sites.reference.argmax())


def find_reflexes(alignments: Alignments, reference: int) -> Reflexes:
    """Return the reflexes of each sound of the site with index `reference`."""
    wordlist = alignments.wordlist
    cells = _find_reference_cells(alignments, reference)
    string = TokenString(
        alignments.cells[cells],
        np.unique(alignments.cell_row[cells], return_inverse=True)[1],
        wordlist.stress[alignments.origin[cells]] > 0,
        wordlist.inventory,
    )
    column_token = np.zeros(len(alignments.column_set), int)
    column_token[alignments.cell_column[cells]] = string.cell_token
    observations, labels = _collect_observations(alignments, column_token, string.codes)
    if not len(observations.token):
        raise DialectError(
            f'The reference "{wordlist.sites.ids[reference]}" has no form that is cognate with '
            "another site's. Pass `cognates='concept'` to align all forms of a concept."
        )
    search, sounds = EnvironmentSearch(string), string.codes[observations.token]
    entries = []
    for code in sorted(
        np.unique(sounds).tolist(), key=lambda c: get_sort_key(wordlist.inventory[c])
    ):
        for environment, part in _split_by_environment(search, observations.take(sounds == code)):
            reflexes = _count_reflexes(part, labels, wordlist.sites.ids)
            entries.append(SoundReflexes(wordlist.inventory[code], environment, reflexes))
    provenance = alignments.provenance.add_step("rules", table="reflexes")
    return Reflexes(alignments, wordlist.sites.ids[reference], _mark_changes(entries), provenance)


def _find_reference_cells(alignments: Alignments, reference: int) -> Ints:
    """Return the cells with a segment in the reference's first row of each cognate set."""
    cognates = alignments.cognates
    rows = cognates.use_row[alignments.use_site == reference]
    rows = rows[np.unique(cognates.row_set[rows], return_index=True)[1]]
    cells = expand_runs(alignments.cell_starts, rows)
    return cells[alignments.cells[cells] != GAP]


def _collect_observations(
    alignments: Alignments, column_token: Ints, token_codes: Ints
) -> tuple[_Observations, list[str]]:
    """Return the observations at the counted sites, and the label of each reflex.

    An inserted segment belongs to the reflex of an adjacent sound of its own type, as in `ɛ i`.
    """
    inventory, cognates = alignments.wordlist.inventory, alignments.cognates
    types, cell_row = get_sound_types(inventory), alignments.cell_row
    cell_token = column_token[alignments.cell_column]
    anchors = np.flatnonzero(cell_token)
    cells = np.flatnonzero(alignments.cells > BOUNDARY)
    owners = np.full(len(cells), -1)
    for side, shift in (("left", 0), ("right", -1)):
        ranks = np.clip(anchors.searchsorted(cells, side) + shift, 0, len(anchors) - 1)  # type: ignore[call-overload]
        nearest = anchors[ranks]
        has_same_type = types[token_codes[cell_token[nearest]]] == types[alignments.cells[cells]]
        is_owner = (nearest == cells) | (has_same_type & (cell_row[nearest] == cell_row[cells]))
        owners[is_owner] = ranks[is_owner]
    order = np.flatnonzero(owners >= 0)
    order = order[np.argsort(owners[order], kind="stable")]
    cells, owners = cells[order], owners[order]
    offsets = np.arange(len(cells)) - owners.searchsorted(owners)
    is_kept = offsets < MAX_REFLEX_LENGTH
    sequences = np.zeros((MAX_REFLEX_LENGTH, len(anchors)), int)
    sequences[offsets[is_kept], owners[is_kept]] = alignments.cells[cells[is_kept]]
    keys = np.ravel_multi_index(tuple(sequences), MAX_REFLEX_LENGTH * (len(inventory),))
    _, first, anchor_reflex = np.unique(keys, return_index=True, return_inverse=True)
    labels = [
        " ".join(inventory[code] for code in sequence if code) or GAP_SYMBOL
        for sequence in sequences[:, first].T.tolist()
    ]

    row_starts = compute_offsets(np.bincount(cell_row[anchors], minlength=len(cognates.row_set)))
    uses = np.flatnonzero(alignments.wordlist.sites.counted[alignments.use_site])
    indices = expand_runs(row_starts, cognates.use_row[uses])
    uses = np.repeat(uses, np.diff(row_starts)[cognates.use_row[uses]])
    observations = _Observations(
        cell_token[anchors][indices],
        alignments.use_site[uses],
        alignments.column_concept[alignments.cell_column[anchors]][indices],
        anchor_reflex[indices],
        alignments.use_weight[uses],
    )
    return observations.take(token_codes[observations.token] > BOUNDARY), labels


def _split_by_environment(
    search: EnvironmentSearch, observations: _Observations
) -> list[tuple[Environment, _Observations]]:
    """Split one sound's `observations` by the environments that condition a reflex."""
    parts: list[tuple[Environment, _Observations]] = []
    while len(parts) < MAX_ENVIRONMENT_COUNT and (found := _find_split(search, observations)):
        tokens = observations.token
        mask = search.string.match_environment(found, tokens, tokens + 1)
        parts.append((found, observations.take(mask)))
        observations = observations.take(~mask)
    return [*parts, (Environment(), observations)] if len(observations.token) else parts


def _find_split(search: EnvironmentSearch, observations: _Observations) -> Environment | None:
    """Return the environment in which the most sites have another reflex than elsewhere."""
    if not len(observations.token):
        return None
    reflexes, reflex = np.unique(observations.reflex, return_inverse=True)
    site_count = observations.site.max() + 1
    keys, shape = reflex * site_count + observations.site, (len(reflexes), site_count)

    def count_by_site(mask: Mask | bool) -> Floats:
        return sum_by_key(keys, observations.weight * mask, shape[0] * shape[1]).reshape(shape)

    counts = count_by_site(True)
    shares = counts / np.maximum(counts.sum(axis=0), 1e-9)
    is_partial = (counts >= MIN_CONCEPT_COUNT) & (
        np.abs(shares - 0.5) <= 0.5 - MIN_CONDITIONED_SHARE
    )
    scores = (is_partial * np.minimum(shares, 1 - shares)).sum(axis=1)
    environments: list[tuple[int, int, int, Environment]] = []
    for candidate in np.argsort(-scores.round(9), kind="stable")[:MAX_CANDIDATE_COUNT]:
        mask = is_partial[candidate, observations.site]
        tokens, weights = observations.token[mask], observations.weight[mask]
        totals = sum_by_key(tokens, weights)
        hits = sum_by_key(tokens, weights * (reflex[mask] == candidate))
        starts = np.flatnonzero(totals)
        is_hit = 2 * hits[starts] > totals[starts]
        environment = search.find_environment(starts, starts + 1, is_hit)[0]
        if not environment:
            continue
        tokens = observations.token
        within = count_by_site(search.string.match_environment(environment, tokens, tokens + 1))
        elsewhere = counts - within
        is_attested = np.minimum(within.max(axis=0), elsewhere.max(axis=0)) >= MIN_CONCEPT_COUNT - 1
        split_count = int((is_attested & (within.argmax(axis=0) != elsewhere.argmax(axis=0))).sum())
        if split_count >= MIN_SPLIT_SITE_SHARE * site_count:
            # A reflex and its complement give two environments, of which the shorter is used.
            environments.append((-split_count, len(str(environment)), int(candidate), environment))
    return min(environments)[-1] if environments else None


def _count_reflexes(
    observations: _Observations, labels: list[str], site_ids: tuple[str, ...]
) -> tuple[Reflex, ...]:
    """Return each site's most frequent reflex, and its other regular ones."""
    keys, inverse = np.unique(
        observations.site.astype(int) * len(labels) + observations.reflex, return_inverse=True
    )
    sites, reflexes = np.divmod(keys, len(labels))
    counts = sum_by_key(inverse, observations.weight)
    shares = counts / sum_by_key(sites, counts)[sites]
    size = observations.concept.max() + 1
    concept_counts = np.bincount(np.unique(inverse * size + observations.concept) // size)
    order = np.lexsort((-counts.round(9), sites))
    is_regular = (shares >= MIN_SHARE) & (concept_counts >= MIN_CONCEPT_COUNT)
    order = order[is_regular[order] | (np.diff(sites[order], prepend=-1) > 0)]
    fields = (array[order].tolist() for array in (sites, reflexes, concept_counts, shares))
    return tuple(
        Reflex(site_ids[site], labels[reflex], count, share, ())
        for site, reflex, count, share in zip(*fields, strict=True)
    )


def _mark_changes(entries: list[SoundReflexes]) -> tuple[SoundReflexes, ...]:
    """Mark a split where a sound has several reflexes, and a merger where sounds share one."""
    attested = {
        (reflex.site, entry.sound, reflex.reflex)
        for entry in entries
        for reflex in entry.reflexes
        if reflex.concept_count >= MIN_CONCEPT_COUNT
    }
    reflex_counts = Counter((site, sound) for site, sound, _ in attested)
    sound_counts = Counter((site, reflex) for site, _, reflex in attested if reflex != GAP_SYMBOL)

    def mark_reflex(sound: str, reflex: Reflex) -> Reflex:
        if reflex.concept_count < MIN_CONCEPT_COUNT:
            return reflex
        counts = {
            MERGER: sound_counts[reflex.site, reflex.reflex],
            SPLIT: reflex_counts[reflex.site, sound],
        }
        return reflex._replace(changes=tuple(name for name, count in counts.items() if count > 1))

    return tuple(
        entry._replace(reflexes=tuple(mark_reflex(entry.sound, r) for r in entry.reflexes))
        for entry in entries
    )
