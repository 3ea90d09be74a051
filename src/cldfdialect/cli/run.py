"""Run a command: call the API, print or write the result, and report a failure in one message."""

import argparse
import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cldfdialect
from cldfdialect.cli.messages import translate_parameters
from cldfdialect.exceptions import DialectError, describe_error

_CLDFBENCH_ARGUMENTS = {
    "_command",
    "log",
    "log_level",
    "main",
    "maxfieldsize",
    "no_config",
    "random_seed",
}
_MAX_PATH_LENGTH = 255
EXIT_INTERRUPTED, EXIT_BROKEN_PIPE = 130, 141


def run_command(args: argparse.Namespace, function_name: str) -> int:
    """Call the public function `function_name` with `args`, and output its result."""
    return run_with_error_handling(
        args, lambda options: _output_result(getattr(cldfdialect, function_name), options)
    )


def run_with_error_handling(
    args: argparse.Namespace, action: Callable[[dict[str, Any]], int | None]
) -> int:
    """Call `action` with the options in `args`, and return the exit status."""
    options = {
        name: value for name, value in vars(args).items() if name not in _CLDFBENCH_ARGUMENTS
    }
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115  It is None if closed.
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors=errors)
    try:
        with _log_to_stderr(args.log_level), _defer_garbage_collection():
            status = action(options) or 0
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again at exit, which would raise a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_BROKEN_PIPE
    except Exception as error:
        if args.log_level <= logging.DEBUG:
            raise
        print(f"Error: {format_error(error)}", file=sys.stderr)
        return 1


def _output_result(function: Callable[..., Any], options: dict[str, Any]) -> int:
    from cldfdialect._utils.paths import expand_user_path
    from cldfdialect.io.writers.files import check_output_path

    output_format, output_path = options.pop("format", None), options.pop("output", None)
    if output_path is not None:
        expected_suffix = ".txt" if output_format == "table" else f".{output_format}"
        if output_format and Path(output_path).suffix.lower() != expected_suffix:
            raise DialectError(
                f"--format {output_format} contradicts the extension of --output {output_path}."
            )
        # Validate the path before the analysis, which can take minutes.
        input_paths = [
            Path(value.removeprefix("@"))
            for value in options.values()
            if isinstance(value, str) and len(value) <= _MAX_PATH_LENGTH
        ]
        check_output_path(expand_user_path(output_path), input_paths)
    result = function(**options)
    if output_path is None:
        sys.stdout.writelines(result.render(output_format or "table"))
    else:
        result.write(output_path)
    return int(result.failed)


def format_error(error: Exception) -> str:
    """Return the one-line message for `error`, with parameters spelled as flags."""
    from cldfdialect.io.writers.text import replace_control_characters

    if isinstance(error, DialectError):
        return replace_control_characters(translate_parameters(str(error)))
    return describe_error(error)


@contextmanager
def _defer_garbage_collection() -> Iterator[None]:
    """Suspend cycle detection, which takes a fifth of a short run during imports and at exit."""
    previous_threshold = gc.get_threshold()
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        # Freezing and unfreezing moves all objects to the old generation, so no collection is due.
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*previous_threshold)


class _NoteFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from cldfdialect.io.writers.text import replace_control_characters

        prefix = "Note: " if record.levelno >= logging.WARNING else ""
        return prefix + replace_control_characters(translate_parameters(record.getMessage()))


@contextmanager
def _log_to_stderr(level: int) -> Iterator[None]:
    # cldfbench sets the root logger's level, at which these log every request or compiler pass.
    for library in ("distributed", "httpx", "httpx2", "matplotlib", "numba"):
        logging.getLogger(library).setLevel(logging.WARNING)
    logger = logging.getLogger("cldfdialect")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_NoteFormatter())
    previous_level, previous_propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(level)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
        logger.propagate = previous_propagate
