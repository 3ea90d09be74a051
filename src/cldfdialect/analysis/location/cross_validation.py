"""Ten-fold cross-validation over places. Each fold repeats the whole fit without its sites."""

from dataclasses import replace
from functools import partial

import numpy as np

from cldfdialect.analysis.location.answers import Answers
from cldfdialect.analysis.location.description import Labels, locate_answers
from cldfdialect.analysis.location.forms import FIT_BYTES_PER_SITE_PAIR
from cldfdialect.analysis.location.locator import Locator
from cldfdialect.analysis.location.model import MIN_CONCEPT_COUNT, Location, Locations
from cldfdialect.analysis.location.places import Places, measure_errors
from cldfdialect.analysis.location.preparation import PreparedAtlas
from cldfdialect.kernels.geodesy import compute_unit_vectors
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.parallel.execution import MAX_CONCURRENT_BLOCK_BYTES, ExecutionConfig

MIN_FOLD_BYTES = 250_000_000
"""The peak memory of the calibration, which is bounded independently of the site count."""


def cross_validate_sites(
    prepared: PreparedAtlas, labels: Labels, run: ExecutionConfig
) -> Locations:
    sites, places, answers = prepared.sites, prepared.places, prepared.answers
    folds = places.split_folds(run.random(0))
    locate_fold = partial(_locate_fold, answers, prepared.concepts.weights, places, labels, run)
    fold_bytes = FIT_BYTES_PER_SITE_PAIR * len(sites) ** 2
    if not run.jobs and answers.similarities.nbytes + 2 * fold_bytes > MAX_CONCURRENT_BLOCK_BYTES:
        run = replace(run, jobs=1)
    run = run.limit_jobs_by_memory(max(fold_bytes, MIN_FOLD_BYTES))
    rows: dict[str, Location] = {}
    probabilities = np.zeros((len(sites), len(sites)), np.float32)
    for is_test, (fold_rows, fold_probabilities) in zip(
        folds, run.map(locate_fold, folds, "Cross-validating"), strict=True
    ):
        rows.update((row.speaker, row) for row in fold_rows)
        probabilities[np.ix_(is_test, ~is_test)] = fold_probabilities
    ordered = [rows[site] for site in sites.ids]
    points = compute_unit_vectors(*np.array([(row.latitude, row.longitude) for row in ordered]).T)
    errors = measure_errors(points, compute_unit_vectors(sites.latitude, sites.longitude))
    return Locations(sites, ordered, probabilities, errors, prepared.provenance)


def _locate_fold(
    answers: Answers,
    concept_weights: Floats,
    places: Places,
    labels: Labels,
    run: ExecutionConfig,
    is_test: Mask,
) -> tuple[list[Location], Floats]:
    training, test = (answers.take_speakers(m).take_sites(~is_test) for m in (~is_test, is_test))
    min_count = max(int(test.answered.sum(axis=1).min()), MIN_CONCEPT_COUNT)
    locator = Locator.fit(
        training, concept_weights, places.take_sites(~is_test), run.random(1), min_count
    )
    return locate_answers(locator, labels.take_sites(~is_test), test)
