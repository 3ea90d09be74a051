"""Non-negative factorisation of a sparse site-by-variant matrix with missing cells.

The loss is the squared error over the attested cells. It is minimised by alternating coordinate
descent with extrapolation (Ang & Gillis 2019). A site lacks whole concepts, so all variants of a
concept share one Gram matrix, and an iteration needs only the nonzero entries.
"""

from typing import NamedTuple

import numpy as np

from cldfdialect.kernels.compiled import compiled
from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.variant_frequencies import VariantFrequencies

MAX_ITERATION_COUNT = 500
TOLERANCE = 1e-7
SWEEP_COUNT = 2
INITIAL_MOMENTUM, MOMENTUM_GROWTH, MOMENTUM_DECAY, MAX_MOMENTUM = 0.5, 1.1, 0.6, 0.95


class Factorisation(NamedTuple):
    site_factors: Floats
    """Shape `[site, component]`."""
    variant_factors: Floats
    """Shape `[variant, component]`."""
    loss: float


def factorise(data: VariantFrequencies, initial_site_factors: Floats) -> Factorisation:
    """Return the factors at the local minimum that is reached from `initial_site_factors`."""
    weights = data.attested * data.concept_weights
    entry_weights = data.frequency * data.concept_weights[data.concept[data.variant]]
    site_count, component_count = initial_site_factors.shape
    total, site_rows = float(entry_weights @ data.frequency), np.arange(site_count)

    def alternate(site_factors: Floats, previous: Floats) -> Factorisation:
        products = site_factors[:, :, None] * site_factors[:, None, :]
        grams = np.tensordot(weights, products, (0, 0))
        targets = np.zeros_like(previous)
        _accumulate(targets, data.variant, site_factors, data.site, entry_weights)
        variant_factors = previous.copy()
        _descend(variant_factors, targets, grams, data.concept, SWEEP_COUNT)

        grams[:] = 0
        _accumulate_grams(grams, variant_factors, data.concept)
        grams = np.tensordot(weights, grams, 1)
        targets = np.zeros_like(site_factors)
        _accumulate(targets, data.site, variant_factors, data.variant, entry_weights)
        site_factors = site_factors.copy()
        _descend(site_factors, targets, grams, site_rows, 5 * SWEEP_COUNT)
        fitted = (grams @ site_factors[:, :, None])[:, :, 0]
        loss = total + float(np.vdot(site_factors, fitted - 2 * targets))
        return Factorisation(site_factors, variant_factors, loss)

    best = alternate(initial_site_factors, np.zeros((len(data.concept), component_count)))
    step, momentum = np.zeros_like(initial_site_factors), INITIAL_MOMENTUM
    for _ in range(MAX_ITERATION_COUNT):
        result = alternate(np.maximum(best.site_factors + momentum * step, 0), best.variant_factors)
        gain = best.loss - result.loss
        if gain < 0 and step.any():  # The extrapolation overshot: repeat without it.
            step, momentum = np.zeros_like(step), momentum * MOMENTUM_DECAY
            continue
        step, best = result.site_factors - best.site_factors, result
        momentum = min(momentum * MOMENTUM_GROWTH, MAX_MOMENTUM)
        if gain <= TOLERANCE * total:
            break
    return best


@compiled(fastmath=True)
def _accumulate(sums: Floats, rows: Ints, factors: Floats, columns: Ints, values: Floats) -> None:
    """Add the product of the sparse matrix `(rows, columns, values)` and `factors` to `sums`."""
    for entry in range(len(values)):
        row, column, value = np.uint64(rows[entry]), np.uint64(columns[entry]), values[entry]
        for component in range(sums.shape[1]):
            sums[row, component] += value * factors[column, component]


@compiled(fastmath=True)
def _accumulate_grams(grams: Floats, factors: Floats, gram_indices: Ints) -> None:
    """Add the outer product of each row of `factors` to its matrix in `grams`."""
    for row in range(len(factors)):
        gram = np.uint64(gram_indices[row])
        for first in range(factors.shape[1]):
            value = factors[row, first]
            if value > 0:
                for second in range(factors.shape[1]):
                    grams[gram, first, second] += value * factors[row, second]


@compiled(fastmath=True, error_model="numpy")
def _descend(
    factors: Floats, targets: Floats, grams: Floats, gram_indices: Ints, sweep_count: int
) -> None:
    """Update each row x of `factors` towards the minimum of xᵀGx - 2tᵀx subject to x ≥ 0."""
    for _ in range(sweep_count):
        for component in range(factors.shape[1]):
            for row in range(len(factors)):
                gram = np.uint64(gram_indices[row])
                fitted = 0.0
                for other in range(factors.shape[1]):
                    fitted += grams[gram, component, other] * factors[row, other]
                curvature = grams[gram, component, component]
                if curvature > 1e-12:
                    step = (targets[row, component] - fitted) / curvature
                    factors[row, component] = max(factors[row, component] + step, 0.0)
