"""Predict missing forms, or list irregular ones.

Predicts a site's form from the other sites' forms and the sound correspondences between them.
"""

import argparse

from cldfdialect.analysis.prediction.options import PredictOptions
from cldfdialect.cli.arguments import add_option_arguments, add_output_arguments
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, PredictOptions)
    add_output_arguments(parser, "predict")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "predict")
