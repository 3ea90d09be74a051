"""Find the dialect areas, and say how sure they are."""

import argparse

from cldfdialect.analysis.clustering.options import ClusterOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, ClusterOptions)
    add_output_arguments(parser, "cluster")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "cluster")
