"""Exception classes, and helpers that format their messages.

A message quotes a parameter in backticks, in its Python form: "`jobs` must be at least 1". The
command line translates that to the flag.
"""

import difflib
import importlib
from collections.abc import Iterable, Sequence
from types import ModuleType


class DialectError(Exception):
    """Invalid input or options. The message gives the cause, its location and the remedy."""


class PluginError(DialectError):
    """A plugin raised an exception or violated its protocol. The message names the plugin."""


def describe_error(error: Exception) -> str:
    """Return the message that users see for `error`."""
    if isinstance(error, DialectError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer sites or concepts, or a larger machine."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return (
        f"unexpected {type(error).__name__}: {error}. This is a bug in cldfdialect; "
        "`cldfbench --log-level DEBUG ...` prints the traceback."
    )


def format_list(names: Sequence[str], max_count: int = 8) -> str:
    """Join names with commas for a message, and truncate a long list.

    Parameters
    ----------
    names : sequence of str
        The names.
    max_count : int, optional
        The number of names that are shown.

    Examples
    --------
    >>> format_list(["a", "b", "c"], max_count=2)
    'a, b and 1 more'
    """
    joined = ", ".join(names[:max_count])
    return joined if len(names) <= max_count else f"{joined} and {len(names) - max_count} more"


def format_count(count: int, noun: str) -> str:
    """Format a count with its noun in the singular or plural.

    Parameters
    ----------
    count : int
        The number.
    noun : str
        The singular, whose plural ends in "s".

    Examples
    --------
    >>> format_count(2000, "site")
    '2,000 sites'
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_suggestion(name: str, candidates: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the `candidates` similar to `name`, or an empty string."""
    matches = difflib.get_close_matches(name, list(candidates))
    return f" Did you mean {' or '.join(matches)}?" if matches else ""


def check_choice(parameter: str, value: object, choices: Sequence[str]) -> None:
    """Raise `DialectError` unless `value` is one of `choices`."""
    if value not in choices:
        raise DialectError(f'Unknown `{parameter}` "{value}". Choose from: {", ".join(choices)}.')


def check_at_least(parameter: str, value: float | None, minimum: int) -> None:
    """Raise `DialectError` if `value` is less than `minimum`. None is valid."""
    if value is not None and value < minimum:
        raise DialectError(f"`{parameter}` must be at least {minimum}, not {value}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or raise `DialectError` with the command that installs it.

    Parameters
    ----------
    module : str
        The name of the module.
    extra : str
        The extra of cldfdialect that provides it.

    Examples
    --------
    >>> import_extra("json", "acoustic").__name__
    'json'
    """
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise DialectError(
            f"This requires {error.name}, which comes with the {extra} extra. "
            f'In your clone of cldfdialect, run: pip install ".[{extra}]"'
        ) from error
