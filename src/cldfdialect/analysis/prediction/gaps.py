"""Prediction of the forms that sites lack."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cldfdialect.analysis.prediction.columns import ColumnMatrix
from cldfdialect.analysis.prediction.model import Prediction
from cldfdialect.analysis.prediction.predictor import Decoding, Predictor, Query
from cldfdialect.analysis.prediction.site_view import SiteView
from cldfdialect.model.arrays import Mask
from cldfdialect.parallel.execution import ExecutionConfig


def predict_gaps(
    matrix: ColumnMatrix,
    predictor: Predictor,
    is_target: Mask,
    site_ids: Sequence[str],
    concept_ids: Sequence[str],
    run: ExecutionConfig,
) -> list[Prediction]:
    """Return a prediction for each cell of the `[site, concept]` mask `is_target`."""
    sites = np.flatnonzero(is_target.any(1)).tolist()
    decodings = run.map(partial(_predict_site, matrix, predictor, is_target), sites, "Predicting")
    return [
        Prediction(site_ids[site], concept_ids[concept], matrix.format_form(form), confidence)
        for site, decoding in zip(sites, decodings, strict=True)
        for concept, form, confidence in zip(
            np.flatnonzero(is_target[site]).tolist(),
            decoding.forms,
            decoding.probabilities.tolist(),
            strict=True,
        )
    ]


def _predict_site(
    matrix: ColumnMatrix, predictor: Predictor, is_target: Mask, site: int
) -> Decoding:
    query = Query.from_view(SiteView.from_matrix(matrix, site), np.flatnonzero(is_target[site]))
    return predictor.predict_forms(query)[1]
