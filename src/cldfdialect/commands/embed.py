"""Compute the embeddings of recordings, and keep them for reuse."""

import argparse

from cldfdialect.analysis.embedding.options import EmbedOptions
from cldfdialect.cli.arguments import (
    add_option_arguments,
    add_output_arguments,
)
from cldfdialect.cli.run import run_command


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, EmbedOptions)
    add_output_arguments(parser, "embed")


def run(args: argparse.Namespace) -> int:
    return run_command(args, "embed")
