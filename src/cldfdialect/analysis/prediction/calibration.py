"""Beta calibration (Kull, Silva Filho & Flach 2017) of the probabilities of whole forms."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from cldfdialect.model.arrays import Floats, Mask

IDENTITY = np.array([1.0, 1.0, 0.0])
"""The coefficients that leave a probability unchanged; the ridge penalty shrinks towards them."""
MIN_PROBABILITY = 1e-6


@dataclass(frozen=True, eq=False)
class Calibration:
    """The coefficients of logit(confidence) = a log(p) - b log(1 - p) + c."""

    coefficients: Floats

    @classmethod
    def fit(cls, probabilities: Floats, outcomes: Mask) -> Self:
        """Maximise the penalised likelihood of `outcomes`, with a and b non-negative."""
        design = _build_design(probabilities)

        def compute_loss(coefficients: Floats) -> tuple[float, Floats]:
            logits, shift = design @ coefficients, coefficients - IDENTITY
            loss = (np.logaddexp(0, logits) - outcomes * logits).sum() + shift @ shift / 2
            return loss, (expit(logits) - outcomes) @ design + shift

        bounds = [(0, None), (0, None), (None, None)]
        return cls(minimize(compute_loss, IDENTITY, jac=True, bounds=bounds).x)

    def apply(self, probabilities: Floats) -> Floats:
        return expit(_build_design(probabilities) @ self.coefficients)


def _build_design(probabilities: Floats) -> Floats:
    p = np.clip(probabilities.astype(np.float64), MIN_PROBABILITY, 1 - MIN_PROBABILITY)
    return np.column_stack([np.log(p), -np.log1p(-p), np.ones(len(p))])
