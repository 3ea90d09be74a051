"""Estimate where speakers are from, or select the concepts to ask.

Gives each speaker a point, a radius and an area, from their answers and the atlas.
"""

import argparse

from cldfdialect.analysis.location.options import LocateOptions
from cldfdialect.cli.arguments import add_option_arguments, add_output_arguments
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, LocateOptions)
    add_output_arguments(parser, "locate")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "locate")
