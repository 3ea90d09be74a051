"""Command-line arguments, derived from the options dataclasses.

An argument that the user omits stays unset in the namespace, so that the Python default applies.
"""

import argparse
import dataclasses
from pathlib import Path
from typing import Any, NoReturn

from cldfdialect._utils.options import (
    Options,
    Selection,
    describe_option,
    format_flag,
    get_spec,
    is_integer_option,
)
from cldfdialect.cli.messages import translate_parameters
from cldfdialect.io.writers.formats import get_suffixes


class _StoreOnceAction(argparse.Action):
    """Store a list of names, and reject a second use that would silently replace the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if hasattr(namespace, self.dest):
            parser.error(f"{option_string} is given twice. Give it once, with commas between names")
        setattr(namespace, self.dest, values)


def get_section(parser: argparse.ArgumentParser, title: str) -> argparse._ArgumentGroup:
    """Return the argument group named `title`, which is created on first use."""
    sections = vars(parser).setdefault("dialect_sections", {})
    if title not in sections:
        sections[title] = parser.add_argument_group(title, argument_default=argparse.SUPPRESS)
    return sections[title]


def add_option_arguments(
    parser: argparse.ArgumentParser, options_class: type[Options], *, has_dataset: bool = True
) -> None:
    """Add the positional DATASET, and one flag for each field of `options_class`."""

    def exit_with_error(message: str) -> NoReturn:
        parser.exit(2, f"Error: {message}. See: {parser.prog} -h\n")

    parser.error = exit_with_error  # type: ignore[method-assign]
    if has_dataset:
        parser.add_argument(
            "dataset",
            metavar="DATASET",
            help="A path, demo, an installed dataset, owner/name on GitHub, a URL or a DOI.",
        )
    names = options_class.get_names()
    for title, field in options_class.iter_sections():
        settings = _get_argument_settings(field, names)
        flags = [format_flag(field.name), *settings.pop("aliases", ())]
        get_section(parser, title).add_argument(*flags, **settings)


def _get_argument_settings(field: dataclasses.Field[Any], names: tuple[str, ...]) -> dict[str, Any]:
    spec, description = get_spec(field), translate_parameters(describe_option(field), names)
    settings: dict[str, Any] = {"help": description.replace("%", "%%")}
    if field.type is bool:
        settings["action"] = "store_true"
    elif field.type == bool | None:
        settings["action"] = argparse.BooleanOptionalAction
    elif field.type == Selection | None:
        settings["action"] = _StoreOnceAction
    elif is_integer_option(field):
        settings |= {"type": int, "metavar": "N"}
    elif spec.choices:
        settings["choices"] = spec.choices
    return settings | dict(spec.argument_settings)


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--format`."""
    get_section(parser, "output").add_argument(
        "--format", choices=["table", "tsv", "json"], help="What to print. Default: table."
    )


def add_output_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    """Add `--format`, and an `--output` that accepts the file suffixes of `command`."""
    suffixes = get_suffixes(command)

    def validate_path(path: str) -> str:
        if Path(path).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{path} must end in one of {' '.join(suffixes)}")
        return path

    add_format_argument(parser)
    get_section(parser, "output").add_argument(
        "--output", metavar="PATH", type=validate_path, help=f"Write a file: {' '.join(suffixes)}"
    )
