"""Costs between tones, graded by their pitch contours."""

from collections.abc import Sequence

import numpy as np

from cldfdialect.model.arrays import Floats

PITCH_LEVELS = {
    symbol: level
    for symbols in ("¹²³⁴⁵", "12345", "₁₂₃₄₅", "˩˨˧˦˥")
    for level, symbol in enumerate(symbols, 1)
}
PITCH_RANGE = 4
SAMPLE_TIMES = np.linspace(0, 1, 13)
"""They include the turning points of contours with up to five levels."""
MIN_DIFFERENCE = 0.125
"""The difference between distinct tones with one contour, such as a short ⁵ and a long ⁵⁵."""


def parse_contour(segment: str) -> list[int] | None:
    """Return the Chao pitch levels (1 to 5) of `segment`, or None if it has any other symbol."""
    if segment and all(symbol in PITCH_LEVELS for symbol in segment):
        return [PITCH_LEVELS[symbol] for symbol in segment]
    return None


def grade_tone_costs(costs: Floats, inventory: Sequence[str]) -> Floats:
    """Return `costs` with the cost of each pair of contours scaled by their difference.

    The difference is the mean absolute value plus the total variation of the difference between
    the two pitch curves, over `PITCH_RANGE`, clipped to [`MIN_DIFFERENCE`, 1].
    """
    contours = {code: c for code, s in enumerate(inventory) if (c := parse_contour(s))}
    curves = np.array(
        [np.interp(SAMPLE_TIMES, np.linspace(0, 1, len(c)), c) for c in contours.values()]
    )
    graded, codes = costs.copy(), list(contours)
    for code, curve in zip(codes, curves, strict=True):
        height = np.trapezoid(np.abs(curves - curve), SAMPLE_TIMES)
        shape = np.abs(np.diff(curves - curve)).sum(1)
        graded[code, codes] *= np.clip((height + shape) / PITCH_RANGE, MIN_DIFFERENCE, 1)
    return graded
