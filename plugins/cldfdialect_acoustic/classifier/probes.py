"""Linear probes: the variance of each acoustic measure that a representation explains."""

import numpy as np

from cldfdialect_acoustic.classifier.components import compute_principal_components

MAX_PREDICTOR_COUNT = 256
PREDICTORS_PER_SPEAKER = 0.6  # the paper has 256 for 460; near 1, any measure fits perfectly
MIN_SPEAKER_COUNT = 5


def compute_adjusted_r2(representation: np.ndarray, measures: np.ndarray) -> np.ndarray:
    """Return the adjusted R² of each column of `measures`, over the speakers who have that
    measure.

    The predictors are the leading principal components of `representation`, as many as the
    speaker count allows. The result is NaN for a constant measure, or one with under
    `MIN_SPEAKER_COUNT` values.
    """
    r2_values = np.full(measures.shape[1], np.nan)
    patterns, pattern_indices = np.unique(np.isfinite(measures), axis=1, return_inverse=True)
    for pattern, present in enumerate(patterns.T):
        speaker_count = int(present.sum())
        if speaker_count < MIN_SPEAKER_COUNT:
            continue
        component_count = min(MAX_PREDICTOR_COUNT, int(PREDICTORS_PER_SPEAKER * speaker_count))
        components = compute_principal_components(
            representation[present].astype(float), speaker_count, component_count
        )
        norms = np.linalg.norm(components, axis=0)
        basis = components[:, norms > 0] / norms[norms > 0]
        for column in np.flatnonzero(pattern_indices == pattern):
            values = measures[present, column]
            if np.ptp(values) > 0:
                values = values - values.mean()
                unexplained = 1 - np.sum((values @ basis) ** 2) / (values @ values)
                r2_values[column] = 1 - unexplained * (speaker_count - 1) / (
                    speaker_count - basis.shape[1] - 1
                )
    return r2_values
