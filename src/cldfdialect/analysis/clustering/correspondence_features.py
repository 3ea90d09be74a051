"""Site features from segment correspondences with a reference variety."""

import numpy as np
from scipy.sparse import coo_array

from cldfdialect.analysis.alignment.multiple import align_sets
from cldfdialect.analysis.clustering.features import get_site_indices, require_wordlist
from cldfdialect.analysis.cognates import build_cognate_sets
from cldfdialect.exceptions import DialectError
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Ints
from cldfdialect.model.distances import Distances
from cldfdialect.model.transcription import BOUNDARY, GAP
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.clusterer import Features
from cldfdialect.registry.resolve import resolve_plugin

ALIGNER = "progressive"


def compute_correspondence_features(distances: Distances, run: ExecutionConfig) -> Features:
    """Return the relative frequency of each correspondence at each site.

    The feature `θ for t` is the relative frequency of θ in the columns where the reference has
    t. Its weight is the mean number of such columns per site.
    """
    wordlist = require_wordlist(distances, "Computing correspondence features")
    if wordlist.kind != "transcriptions":
        raise DialectError(
            f"{wordlist.provenance.dataset} contains {wordlist.kind}, which have no sound "
            "correspondences. Use `clusterer='bipartite-spectral:features=variants'`."
        )
    aligner = resolve_plugin("aligner", ALIGNER)
    alignments = align_sets(wordlist, build_cognate_sets(wordlist, None), aligner, None, run)
    segments, inventory_size = alignments.cells, len(wordlist.inventory)
    reference = _find_reference_segments(alignments)[alignments.cell_column]
    included = (reference >= 0) & (reference != BOUNDARY) & (segments != BOUNDARY)
    pairs, feature = np.unique(
        reference[included] * inventory_size + segments[included], return_inverse=True
    )
    row_count = len(alignments.cognates.row_set)
    row_features = coo_array(
        (np.ones(len(feature)), (alignments.cell_row[included], feature)), (row_count, len(pairs))
    )
    site = get_site_indices(distances.sites, wordlist)[alignments.use_site]
    uses = site[site >= 0], alignments.cognates.use_row[site >= 0]
    site_rows = coo_array(
        (alignments.use_weight[site >= 0], uses), (len(distances.sites), row_count)
    )
    counts = (site_rows @ row_features).toarray()

    reference_codes, site_codes = np.divmod(pairs, inventory_size)
    _, first, group = np.unique(reference_codes, return_index=True, return_inverse=True)
    totals = np.add.reduceat(counts, first, axis=1)[:, group]
    frequencies = np.divide(counts, totals, out=np.full_like(counts, np.nan), where=totals > 0)
    has_segment = (site_codes != GAP) | (reference_codes != GAP)
    names = tuple(
        f"{wordlist.inventory[a]} for {wordlist.inventory[b]}"
        for a, b in zip(site_codes[has_segment], reference_codes[has_segment], strict=True)
    )
    return Features(names, frequencies[:, has_segment], totals.mean(axis=0)[has_segment])


def _find_reference_segments(alignments: Alignments) -> Ints:
    """Return each column's most frequent segment at the reference sites, or -1 if it has none.

    Without reference sites, all counted sites are used.
    """
    sites = alignments.wordlist.sites
    weights = alignments.compute_row_weights(
        sites.reference if sites.reference.any() else sites.counted
    )
    counts = coo_array(
        (weights[alignments.cell_row], (alignments.cell_column, alignments.cells))
    ).toarray()
    return np.where(counts.any(axis=1), counts.round(9).argmax(axis=1), -1)
