"""The sentences that say how far a clustering's areas can be trusted."""

import numpy as np

from cldfdialect.analysis.clustering.structure import classify_borders
from cldfdialect.analysis.confounds.text import describe_artefacts, describe_remedy
from cldfdialect.exceptions import format_count
from cldfdialect.kernels.silhouette import CANDIDATE_AREA_COUNTS
from cldfdialect.model.areas import Clustering

STRUCTURE_DESCRIPTIONS = {
    "distinct": "The data holds distinct areas: most sites lie in one with a sharp border.",
    "mixed": "Some areas have sharp borders, but most sites seem to lie in a continuum.",
    "continuum": "No border is sharper than in a continuum: read the areas as slices of one.",
    "none": "The distances show neither areas nor a gradient: the areas are probably noise.",
    "unknown": "There are too few sites, overall or in an outlying cluster, to tell areas from a "
    "continuum.",
}
NO_VARIATION = "Nothing varies between the sites, so the areas are arbitrary."
MIN_RELATIVE_SILHOUETTE = 0.9


def has_variation(clustering: Clustering) -> bool:
    """Return whether any two sites of `clustering` differ."""
    return bool(clustering.distances.matrix.any())


def describe_structure(clustering: Clustering) -> str:
    """Return the verdict on the areas, with any evidence that they reflect the survey."""
    verdict = _describe_borders(clustering)
    if not (artefacts := describe_artefacts(clustering)):
        return verdict
    if clustering.confounds and clustering.distances.control is None:
        artefacts += f" {describe_remedy(clustering.confounds[0])}"
    if clustering.structure == "none":
        return f"{artefacts} {verdict}"
    if clustering.is_confounded:
        return artefacts
    if verdict == STRUCTURE_DESCRIPTIONS["distinct"]:
        verdict = "Most sites lie in an area with a sharp border."
    return f"{verdict} {artefacts}"


def _describe_borders(clustering: Clustering) -> str:
    """Return the verdict on the data, qualified where it does not hold for the areas shown."""
    structure, sharp = clustering.structure, clustering.sharp
    if not has_variation(clustering):
        return NO_VARIATION
    shown = classify_borders(sharp, clustering.assignment)
    if structure in ("none", "unknown") or structure == (shown or "continuum"):
        return STRUCTURE_DESCRIPTIONS[structure]
    if shown == "distinct":
        return STRUCTURE_DESCRIPTIONS[shown]
    sharp_count = np.count_nonzero(sharp)
    share = (
        f"{sharp_count or 'none'} of these areas {'have' if sharp_count > 1 else 'has'} "
        "a sharp border"
    )
    if structure == "continuum":
        return f"Most sites lie in a continuum, but {share}."
    return (
        f"{f'Only {share}' if sharp_count else share.capitalize()}; sharp borders are clearer "
        f"with --clusterer cophenetic --areas {clustering.structure_area_count}."
    )


def find_finer_area_counts(clustering: Clustering) -> list[int]:
    """Return the area counts above the selected one whose silhouette is nearly as high."""
    area_count, silhouettes = len(clustering.labels), clustering.silhouettes
    if not clustering.area_count_is_automatic or clustering.structure == "none":
        return []
    if clustering.is_confounded:
        return []
    threshold = MIN_RELATIVE_SILHOUETTE * silhouettes[area_count]
    return [
        count
        for count in CANDIDATE_AREA_COUNTS
        if count > area_count and silhouettes.get(count, -1) >= threshold > 0
    ]


def describe_finer_partition(clustering: Clustering) -> str:
    """Return a sentence on the best finer partition that is about as good, or "" if none is."""
    if not (area_counts := find_finer_area_counts(clustering)):
        return ""
    silhouettes = clustering.silhouettes
    best = max(area_counts, key=silhouettes.__getitem__)
    return (
        f"A division into {format_count(best, 'area')} is about as good (silhouette "
        f"{silhouettes[best]:.2f} against {silhouettes[len(clustering.labels)]:.2f})."
    )
