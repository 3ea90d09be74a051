"""Similarity of word recordings, from the per-word distances of an acoustic plugin."""

from dataclasses import replace

import numpy as np

from cldfdialect.analysis.distances.acoustic import compute_acoustic_distances
from cldfdialect.analysis.location.answers import Answers
from cldfdialect.analysis.location.options import LocateOptions
from cldfdialect.analysis.location.preparation import PreparedAtlas, select_located_sites
from cldfdialect.analysis.location.speakers import match_concepts
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Column, Ints
from cldfdialect.model.build import build_concepts
from cldfdialect.model.distances import Distances
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Concepts

MAX_RECORDED_SPEAKER_COUNT = 500
SPEAKER_SUFFIX = " (new speaker)"


def prepare_recordings(
    atlas: Recordings, speakers: Recordings | None, options: LocateOptions
) -> tuple[PreparedAtlas, Answers | None]:
    """Return the prepared form of `atlas`, and the answers of `speakers` if there are any."""
    has_data = np.isin(atlas.sites.ids, [take.site for take in atlas.takes if take.item])
    select_located_sites(atlas.sites, has_data, atlas.provenance)  # Fail before reading audio.
    combined = atlas.take_sites(atlas.sites.counted)
    if speakers is not None:
        combined = _append_speakers(combined, speakers)
    distances = compute_acoustic_distances(combined, options, None)
    if distances.items is None:
        raise DialectError("dialect.locate requires distances for each word. Use `acoustic='dtw'`.")
    is_atlas = np.array([site in atlas.sites.index for site in distances.sites.ids])
    mask, provenance = select_located_sites(
        replace(distances.sites, excluded=~is_atlas), is_atlas, distances.provenance
    )
    names, sites = distances.items.names, np.flatnonzero(mask)
    prepared = PreparedAtlas(
        distances.sites.take(mask),
        Concepts(names, names, np.ones(len(names))),
        _compare_sites(distances, tuple(distances.sites.get_ids(mask)), sites, sites),
        distances.take_sites(is_atlas),
        provenance,
    )
    if speakers is None:
        return prepared, None
    ids = speakers.sites.ids
    indices = np.array([distances.sites.index.get(name + SPEAKER_SUFFIX, -1) for name in ids])
    return prepared, _compare_sites(distances, ids, indices, sites)


def _append_speakers(atlas: Recordings, speakers: Recordings) -> Recordings:
    """Return `atlas` with each of `speakers` as a further site without coordinates."""
    if len(speakers.sites) > MAX_RECORDED_SPEAKER_COUNT:
        raise DialectError(
            f"`speakers` has recordings of {len(speakers.sites):,} speakers; the limit is "
            f"{MAX_RECORDED_SPEAKER_COUNT}. Split them into several runs."
        )
    concepts, words = (build_concepts(dict.fromkeys(data.words, "")) for data in (atlas, speakers))
    indices, provenance = match_concepts(concepts, words, speakers.provenance)
    items = {word: concepts.ids[c] for word, c in zip(words.ids, indices, strict=True) if c >= 0}
    takes = [
        replace(take, site=take.site + SPEAKER_SUFFIX, item=items[take.item])
        for take in speakers.takes
        if take.item in items
    ]
    new_ids = sorted({take.site for take in takes})
    sites, unknown = atlas.sites, np.full(len(new_ids), np.nan)
    combined_sites = Sites.from_ids(
        [*sites.ids, *new_ids],
        names=[*sites.names, *new_ids],
        latitude=np.append(sites.latitude, unknown),
        longitude=np.append(sites.longitude, unknown),
        columns={name: [*cells, *[""] * len(new_ids)] for name, cells in sites.columns.items()},
        outline=sites.outline,
        regions=sites.regions,
    )
    return Recordings.from_takes(
        [*atlas.takes, *takes], atlas.provenance.merge(provenance), combined_sites
    )


def _compare_sites(
    distances: Distances, ids: tuple[str, ...], indices: Ints, sites: Ints
) -> Answers:
    """Return the answers of the sites at `indices` (-1 for no data), compared with `sites`."""
    assert distances.items is not None
    speakers, concepts, rows = [], [], []
    for item in distances.items:
        within = item.between(sites[:, None], sites)
        scale = np.median(within[within > 0]) if (within > 0).any() else 1.0
        present = np.flatnonzero((indices >= 0) & (item.cell[indices] >= 0))
        rows.append(np.nan_to_num(np.exp(-item.between(indices[present, None], sites) / scale)))
        speakers.append(present)
        concepts.append(np.full(len(present), item.item))
    speaker = np.concatenate(speakers)
    return Answers(
        ids,
        len(rows),
        speaker,
        np.concatenate(concepts),
        np.arange(len(speaker)),
        np.ones(len(speaker), np.float32),
        Column([""], np.zeros(len(speaker), np.int32)),
        np.concatenate(rows, dtype=np.float32),
    )
