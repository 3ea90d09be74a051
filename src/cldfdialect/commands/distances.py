"""Measure how far apart the sites are."""

import argparse

from cldfdialect.analysis.distances.options import DistancesCommandOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, DistancesCommandOptions)
    add_output_arguments(parser, "distances")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "distances")
