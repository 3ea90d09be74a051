"""Pooling speakers into sites."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cldfdialect.model.arrays import Column, Floats
from cldfdialect.model.build import build_wordlist
from cldfdialect.model.distances import Distances
from cldfdialect.model.forms import decode_transcriptions
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist


def pool_sites(speakers: Sites, site_ids: Sequence[str]) -> Sites:
    """Return the sites into which `site_ids`, one per speaker, pools `speakers`.

    Each site has the mean coordinates of its speakers and the metadata values that they share.
    """
    members = defaultdict(list)
    for speaker, site in enumerate(site_ids):
        members[site].append(speaker)
    groups = [members[site] for site in sorted(members)]
    located = speakers.located
    located_groups = [[speaker for speaker in group if located[speaker]] for group in groups]

    def get_shared_values(cells: Sequence[str]) -> list[str]:
        value_sets = ({cells[speaker] for speaker in group} - {""} for group in groups)
        return [values.pop() if len(values) == 1 else "" for values in value_sets]

    sites = Sites.from_ids(
        sorted(members),
        latitude=[_average_degrees(speakers.latitude[group]) for group in located_groups],
        longitude=[_average_degrees(speakers.longitude[group]) for group in located_groups],
        columns={
            name: get_shared_values(cells)
            for name, cells in speakers.columns.items()
            if name != "Label"
        },
        outline=speakers.outline,
    )
    return replace(
        sites,
        excluded=np.array([speakers.excluded[group].all() for group in groups]),
        reference=np.array([speakers.reference[group].all() for group in groups]),
    )


def _average_degrees(degrees: Floats) -> float:
    """Return the mean of `degrees`, computed relative to the first to handle the antimeridian."""
    if not len(degrees):
        return np.nan
    mean = degrees[0] + np.mean((degrees - degrees[0] + 180) % 360 - 180)
    return float(mean - 360 * round(mean / 360))


def pool_wordlist(wordlist: Wordlist, sites: Sites, site_ids: Sequence[str]) -> Wordlist:
    """Return `wordlist` with each speaker's forms as responses of its site in `site_ids`."""
    responses = wordlist.responses
    return build_wordlist(
        sites,
        wordlist.concepts,
        site=Column(site_ids, responses.site),
        concept=Column(wordlist.concepts.ids, responses.concept),
        transcription=Column(decode_transcriptions(wordlist), responses.form),
        spelling=responses.spelling,
        value=responses.value,
        details=responses.details,
        judgements=wordlist.judgements,
        kind=wordlist.kind,
        provenance=wordlist.provenance,
    )


def pool_distances(distances: Distances, sites: Sites, site_ids: Sequence[str]) -> Distances:
    """Return the mean distance between the speakers of each pair of `sites`."""
    site = np.array([sites.index[name] for name in site_ids])
    order = np.argsort(site, kind="stable")
    starts = np.searchsorted(site[order], np.arange(len(sites)))

    def sum_by_site(cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells[order], starts)[:, order], starts, axis=1)

    pair_counts = sum_by_site(np.isfinite(distances.matrix).astype(float))
    matrix = sum_by_site(np.nan_to_num(distances.matrix)) / np.where(
        pair_counts, pair_counts, np.nan
    )
    np.fill_diagonal(matrix, 0)
    return Distances(sites, (matrix + matrix.T) / 2, distances.provenance)
