"""Judge whether the distances can be trusted, and compare measures."""

import argparse

from cldfdialect.analysis.evaluation.options import EvaluateOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, EvaluateOptions)
    add_output_arguments(parser, "evaluate")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "evaluate")
