"""Draw one map or other figure, fit for a journal."""

import argparse

from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command
from cldfdialect.plotting.options import MapOptions


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, MapOptions)
    add_output_arguments(parser, "map")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "map")
