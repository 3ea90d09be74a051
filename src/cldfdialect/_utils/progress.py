"""Detection of whether progress bars can be displayed."""

import sys


def is_stderr_interactive() -> bool:
    """Return whether standard error is a terminal or the output of a Jupyter notebook cell.

    In a file or a pipe, every update of a progress bar would be appended to the log.
    """
    if sys.stderr is None:
        return False
    return type(sys.stderr).__module__.startswith("ipykernel.") or sys.stderr.isatty()
