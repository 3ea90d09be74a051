"""Find the words and variants that mark an area.

With no group named, it finds the dialect areas and explains each.
"""

import argparse

from cldfdialect.analysis.shibboleths.options import ShibbolethOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, ShibbolethOptions)
    add_output_arguments(parser, "shibboleths")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "shibboleths")
