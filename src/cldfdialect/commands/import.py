"""Save an atlas as a valid CLDF Wordlist."""

import argparse

import cldfdialect
from cldfdialect.cli.arguments import (
    add_option_arguments,
    get_section,
)
from cldfdialect.cli.run import run_with_error_handling
from cldfdialect.io.readers.options import LoadOptions


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, LoadOptions)
    get_section(parser, "output").add_argument(
        "--output", metavar="DIR", required=True, help="A new or empty directory for the dataset."
    )


def run(args: argparse.Namespace) -> int:
    return run_with_error_handling(args, lambda options: print(cldfdialect.to_cldf(**options)))
