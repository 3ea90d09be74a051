"""List the installed plugins, show one's options, or check that one conforms."""

import argparse

from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command
from cldfdialect.testing.options import PluginListOptions


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, PluginListOptions, has_dataset=False)
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="Show this plugin's options and citation."
    )
    add_output_arguments(parser, "plugins")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "plugins")
