"""Exact likelihood ratios of 2 × 2 tables with fixed margins."""

import numpy as np

from cldfdialect.kernels.allocation import allocate_zeros
from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints

_RESCALING_THRESHOLD = 1e200


@compiled
def compute_log_likelihood_ratios(tables: Ints, log_odds_ratios: Floats) -> Floats:
    """Return t·a − ln E[exp(t·A)] with shape `[table, t]`, for each t in `log_odds_ratios`.

    Each row of `tables` is `a, b, c, d`, the table in row-major order, and A is its first cell
    under the hypergeometric distribution. Each t must be between 0 and 100.
    """
    result = allocate_zeros((len(tables), len(log_odds_ratios)), np.float64)
    for table in range(len(tables)):
        a, b, c, d = tables[table, 0], tables[table, 1], tables[table, 2], tables[table, 3]
        log_normaliser = 0.0
        for position in range(-1, len(log_odds_ratios)):
            log_odds_ratio = log_odds_ratios[position] if position >= 0 else 0.0
            odds_ratio, term, total, log_scale = np.exp(log_odds_ratio), 1.0, 1.0, 0.0
            for shift in range(-min(a, d), min(b, c)):
                term *= odds_ratio * (b - shift) * (c - shift) / ((a + shift + 1) * (d + shift + 1))
                total += term
                if total > _RESCALING_THRESHOLD:
                    term, total, log_scale = term / total, 1.0, log_scale + np.log(total)
                elif term < 1e-17 * total:  # The terms are log-concave, so the rest is negligible.
                    break
            log_total = log_scale + np.log(total)
            if position < 0:
                log_normaliser = log_total
            else:
                result[table, position] = log_odds_ratio * min(a, d) - log_total + log_normaliser
    return result
