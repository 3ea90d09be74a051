"""Find the sound laws that separate an area from the others.

With no group named, it finds the dialect areas and explains each.
"""

import argparse

from cldfdialect.analysis.rules.options import RuleOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, RuleOptions)
    add_output_arguments(parser, "rules")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "rules")
