"""Write one interactive HTML file to explore, and to send to a colleague."""

import argparse
import sys
from itertools import chain, count
from pathlib import Path
from typing import Any

import cldfdialect
from cldfdialect.cli.arguments import (
    add_format_argument,
    add_option_arguments,
)
from cldfdialect.cli.run import run_with_error_handling
from cldfdialect.reporting.options import ReportOptions


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, ReportOptions)
    add_format_argument(parser)


def run(args: argparse.Namespace) -> int:
    return run_with_error_handling(args, _write_report)


def _write_report(options: dict[str, Any]) -> None:
    names = chain(["report.html"], (f"report-{number}.html" for number in count(2)))
    output = options.pop("output", None) or next(name for name in names if not Path(name).exists())
    output_format = options.pop("format", "table")
    sys.stdout.writelines(cldfdialect.report(output=output, **options).render(output_format))
    print(f"Wrote {output}. Open it in a web browser.", file=sys.stderr)
