"""Find where in a recorded word an area differs, and draw the spectrograms.

With no group named, it finds the dialect areas and explains each.
"""

import argparse

from cldfdialect.analysis.contrast.options import ContrastOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, ContrastOptions)
    add_output_arguments(parser, "contrast")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "contrast")
