"""Find how much of the variation geography and columns of the site table explain."""

import argparse

from cldfdialect.analysis.regression.options import RegressOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, RegressOptions)
    add_output_arguments(parser, "regress")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "regress")
