"""The search for all confounds and artefact signs of a partition."""

from dataclasses import replace

import numpy as np

from cldfdialect.analysis.confounds.association import MIN_ARI, find_association
from cldfdialect.analysis.confounds.columns import encode_categories, find_survey_columns
from cldfdialect.analysis.confounds.coverage import find_coverage_confound
from cldfdialect.analysis.confounds.spatial import is_spatial_column, iter_spatial_signs
from cldfdialect.analysis.confounds.symbols import find_symbol_sign
from cldfdialect.model.areas import Clustering
from cldfdialect.model.arrays import Ints
from cldfdialect.model.confounds import ArtefactSign, Confound
from cldfdialect.model.sites import Sites

MIN_DOMINANT_SHARE = 0.75


def add_confounds(clustering: Clustering) -> Clustering:
    """Return `clustering` with its confounds or, if it has none, its artefact signs."""
    distances, assignment = clustering.distances, clustering.assignment
    if len(clustering.labels) < 2 or not distances.matrix.any():
        return clustering
    confounds = find_column_confounds(clustering.sites, assignment)
    if coverage := find_coverage_confound(clustering):
        confounds.append(coverage)
    if not confounds:
        return replace(clustering, artefact_signs=_find_signs(clustering))
    clustering = replace(clustering, confounds=tuple(confounds))
    if clustering.is_confounded and clustering.structure != "none":
        return replace(clustering, structure="unknown")
    return clustering


def find_column_confounds(sites: Sites, assignment: Ints) -> list[Confound]:
    """Return the survey columns that the areas of `assignment` follow, the closest first."""
    confounds = []
    for name in find_survey_columns(sites):
        codes = encode_categories(sites.columns[name])
        if (confound := find_association(name, assignment, codes)) is None:
            continue
        areas = confound.areas
        is_spatial = is_spatial_column(sites, assignment[:, None] == areas, assignment >= 0)
        # A real region is often divided among its own fieldworkers, who then confirm each other.
        if is_spatial and confound.ari < MIN_ARI:
            areas = tuple(a for a in areas if _has_dominant_category(codes[assignment == a]))
        if areas:
            confounds.append(replace(confound, areas=areas, is_spatial=is_spatial))
    return sorted(confounds, key=lambda confound: -confound.ari)


def _has_dominant_category(codes: Ints) -> bool:
    return bool(np.bincount(codes[codes >= 0]).max() >= MIN_DOMINANT_SHARE * len(codes))


def _find_signs(clustering: Clustering) -> tuple[ArtefactSign, ...]:
    if clustering.structure == "none" or not clustering.sharp.any():
        return ()
    sites, assignment = clustering.sites, clustering.assignment
    signs = list(iter_spatial_signs(sites, assignment))
    if (wordlist := clustering.distances.wordlist) and wordlist.kind == "transcriptions":
        suspect_areas = [area for sign in signs for area in sign.areas]
        if symbol_sign := find_symbol_sign(wordlist, sites, assignment, suspect_areas):
            signs.append(symbol_sign)
    return tuple(signs)
