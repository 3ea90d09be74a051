"""Show how the forms line up.

Aligns the related forms of each concept. The TSV output opens in LingPy and EDICTOR.
"""

import argparse

from cldfdialect.analysis.alignment.options import AlignOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, AlignOptions)
    add_output_arguments(parser, "align")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "align")
