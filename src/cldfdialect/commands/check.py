"""Show what a dataset holds, and everything in it that looks wrong."""

import argparse

from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command
from cldfdialect.io.readers.options import LoadOptions


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, LoadOptions)
    add_output_arguments(parser, "check")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "check")
