"""Conversion of a locator's estimates to rows: area, nearest sites and deciding words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cldfdialect.analysis.location.answers import Answers
from cldfdialect.analysis.location.locator import Estimates, Locator
from cldfdialect.analysis.location.model import ELSEWHERE, MIN_CONCEPT_COUNT, Location
from cldfdialect.analysis.location.places import convert_to_degrees
from cldfdialect.model.arrays import Floats, Ints, Mask

NEAREST_PLACE_COUNT = 3
EVIDENCE_SITE_COUNT = 4
WORD_COUNT = 5


@dataclass(frozen=True, eq=False)
class Labels:
    """The names that rows refer to."""

    site_ids: tuple[str, ...]
    concept_names: tuple[str, ...]
    areas: tuple[str, ...]
    site_areas: Ints
    """The index of each site's area, or -1."""

    def take_sites(self, mask: Mask) -> Self:
        ids = tuple(self.site_ids[site] for site in np.flatnonzero(mask))
        return type(self)(ids, self.concept_names, self.areas, self.site_areas[mask])


def locate_answers(
    locator: Locator, labels: Labels, answers: Answers
) -> tuple[list[Location], Floats]:
    """Return a row for each speaker, and the probability of each `[speaker, site]`."""
    estimates, places = locator.locate(answers), locator.places
    probabilities = estimates.probabilities[:, places.site_places] * places.site_shares
    membership = labels.site_areas[:, None] == np.arange(len(labels.areas))
    area_probabilities = np.minimum(probabilities @ membership.astype(np.float32), 1)
    first_sites = np.unique(places.site_places, return_index=True)[1]
    nearest = first_sites[_find_largest(estimates.points @ places.points.T, NEAREST_PLACE_COUNT)]
    min_count = min(MIN_CONCEPT_COUNT, len(labels.concept_names))
    columns = zip(
        answers.speaker_ids,
        *(degrees.tolist() for degrees in convert_to_degrees(estimates.points)),
        estimates.radii.tolist(),
        [labels.areas[area] for area in area_probabilities.argmax(axis=1).tolist()],
        area_probabilities.max(axis=1).tolist(),
        [tuple(labels.site_ids[site] for site in sites) for sites in nearest.tolist()],
        estimates.concept_counts.tolist(),
        _find_deciding_words(locator, labels, answers, estimates),
        estimates.is_outlier.tolist(),
        strict=True,
    )
    rows, nan = [], float("nan")
    for row in map(Location._make, columns):
        if row.concept_count < min_count:
            rows.append(
                Location(row.speaker, nan, nan, nan, "", nan, (), row.concept_count, (), False)
            )
        elif row.is_elsewhere:
            rows.append(row._replace(area=ELSEWHERE, probability=nan))
        else:
            rows.append(row if row.probability > 0.01 else row._replace(area="", probability=nan))
    probabilities[estimates.concept_counts < min_count] = nan
    return rows, probabilities


def _find_deciding_words(
    locator: Locator, labels: Labels, answers: Answers, estimates: Estimates
) -> list[tuple[str, ...]]:
    """Return each speaker's answers whose similarity to the most probable sites most exceeds
    their similarity to all sites.
    """
    kernel = locator.kernel
    site_probabilities = estimates.probabilities[:, locator.places.site_places]
    row_means, evidence = kernel.compute_row_means(answers), np.zeros(len(answers.row), np.float32)
    for column in _find_largest(site_probabilities, EVIDENCE_SITE_COUNT).T:
        sites = column[answers.speaker]
        differences = answers.similarities[answers.row, answers.columns[sites]] - row_means
        evidence += differences * kernel.attested[answers.concept, sites]
    # Of several answers for one concept, the last in this order is retained.
    order = np.argsort(evidence) if (answers.weight < 1).any() else np.arange(len(evidence))
    cells = np.full(answers.answered.shape, -1, np.int32)
    cells[answers.speaker[order], answers.concept[order]] = order
    scores = np.append(evidence, 0)[cells]
    best = _find_largest(scores, WORD_COUNT)
    selected = np.take_along_axis(np.where(scores > 0, cells, -1), best, axis=1)
    names, spelling = labels.concept_names, answers.spelling
    return [
        tuple(
            f"{names[concept]}: {form}" if (form := spelling[answer]) else names[concept]
            for concept, answer in zip(concepts, indices, strict=True)
            if answer >= 0
        )
        for concepts, indices in zip(best.tolist(), selected.tolist(), strict=True)
    ]


def _find_largest(values: Floats, count: int) -> Ints:
    """Return the column indices of the `count` largest values of each row, the largest first."""
    count = min(count, values.shape[1])
    columns = np.argpartition(-values, count - 1, axis=1)[:, :count]
    order = np.argsort(-np.take_along_axis(values, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)
