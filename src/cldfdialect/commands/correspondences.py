"""Find the sound correspondences that mark an area.

With no group named, it finds the dialect areas and explains each.
"""

import argparse

from cldfdialect.analysis.correspondences.options import CorrespondenceOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, CorrespondenceOptions)
    add_output_arguments(parser, "correspondences")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "correspondences")
