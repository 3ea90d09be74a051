"""Checks for missing or implausible coordinates and for probable reference varieties."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from cldfdialect.exceptions import format_suggestion
from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.sites import Sites

_STANDARD = re.compile(
    r"\b(standa+rd\w*|std|proto\w*|reference|norm|literary|hoch(deutsch|sprache)|schriftsprache)\b"
)
# In a dialect atlas, a site named after a language is probably its standard variety.
_LANGUAGE = re.compile(
    "basque|bokmål|bulgarian|castellano|catalan|chinese|czech|danish|dansk|deutsch|dutch|english|"
    "español|finnish|français|french|frisian|german|greek|italiano?|japanese|korean|latin|"
    "mandarin|nederlands|norwegian|nynorsk|polish|portuguese|português|putonghua|romanian|"
    "russian|spanish|suomi|svenska|swedish"
)
_NON_LETTERS = re.compile(r"[\W\d_]+")
_OUTLIER_FACTOR = 5
_MIN_ISOLATION_DEGREES = 3
_MAX_SAMPLE_SIZE = 200


def check_coordinates(sites: Sites, unmatched_names: Sequence[str]) -> Iterator[Finding]:
    """Yield findings on the coordinates of `sites`.

    `unmatched_names` are the entries of the sites file that match no site in the data.
    """
    located = sites.located
    if not located.any():
        return
    for site in sites.get_ids(~located & ~sites.reference):
        fix = (
            f"Add its coordinates to the file for --sites."
            f"{format_suggestion(site, unmatched_names)}"
        )
        yield Finding("not on the map", site, 1, f'site "{site}"', fix)
    for name in unmatched_names:
        fix = "The data have no such site. If they should, write both names alike."
        yield Finding("only on the map", name, 1, f'place "{name}" in --sites', fix)

    site_by_position: dict[tuple[float, float], str] = {}
    outlier_flags = _flag_outliers(sites.latitude[located], sites.longitude[located])
    for site, is_outlier in zip(sites.get_ids(located), outlier_flags, strict=True):
        position = sites.latitude[sites.index[site]], sites.longitude[sites.index[site]]
        location = f'site "{site}", at latitude {position[0]:g}, longitude {position[1]:g}'
        if (other := site_by_position.setdefault(position, site)) != site:
            fix = (
                f'"{other}" is there too. If they are speakers of one site, pool them with --merge.'
            )
            yield Finding("same place", site, 1, location, fix)
        elif is_outlier:
            fix = "Check the signs, and that latitude and longitude are not swapped."
            yield Finding("far from the rest", site, 1, location, fix)


def find_placeholder_positions(sites: Sites) -> Mask:
    """Return the mask of the sites at latitude 0, longitude 0, if no other site is near it."""
    is_zero = (sites.latitude == 0) & (sites.longitude == 0)
    others = sites.located & ~is_zero
    if not is_zero.any() or others.sum() < 2:
        return np.zeros(len(sites), bool)
    points = sites.longitude[others] + 1j * sites.latitude[others]
    separations = np.abs(points[:_MAX_SAMPLE_SIZE, None] - points)
    spacing = np.median(np.where(separations > 0, separations, 360).min(axis=1))
    return is_zero & (np.abs(points).min() > max(_MIN_ISOLATION_DEGREES, 2 * spacing))


def _flag_outliers(latitude: Floats, longitude: Floats) -> list[bool]:
    """Flag the points whose distance from the median exceeds `_OUTLIER_FACTOR` times the 80th
    percentile.
    """
    north, east = np.radians(latitude), np.radians(longitude)
    points = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]).T
    centre_distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    typical_distance = np.quantile(centre_distances, 0.8, method="lower")
    return (
        (centre_distances > _OUTLIER_FACTOR * typical_distance) & (typical_distance > 0)
    ).tolist()


def find_likely_references(sites: Sites) -> Iterator[Finding]:
    """Yield the sites whose names suggest a standard or a proto-language, unless they are many."""
    is_abbreviation = [bool(re.fullmatch("[A-Z]{2,4}", site)) for site in sites.ids]
    candidates = []
    for index, (site, name) in enumerate(zip(sites.ids, sites.names, strict=True)):
        words = {_NON_LETTERS.sub(" ", label).strip().lower() for label in {site, name}}
        if (
            any(_STANDARD.search(label) or _LANGUAGE.fullmatch(label) for label in words)
            or (is_abbreviation[index] and sum(is_abbreviation) == 1)
        ) and not sites.reference[index]:
            candidates.append(site)
    if len(candidates) <= max(2, len(sites) / 20):
        for site in candidates:
            fix = f'If it is a standard or a proto-language, add --reference "{site}".'
            yield Finding("likely reference", site, 1, f'site "{site}"', fix)
