"""Validation of plugin options."""

import math

from cldfdialect import DialectError


def check_non_negative(plugin: object, *options: str) -> None:
    """Raise DialectError if a field of `plugin` named in `options` is negative or not finite."""
    for option in options:
        value = getattr(plugin, option)
        if value is not None and not 0 <= value < math.inf:
            name = getattr(plugin, "name", "")
            raise DialectError(f"{name}: {option} must be finite and non-negative, got {value}.")
