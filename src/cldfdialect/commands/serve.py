"""Start the app, which runs the analyses from a web browser.

It runs on this computer only. Stop it with Ctrl-C.
"""

import argparse
from typing import Any

from cldfdialect.cli.arguments import add_option_arguments
from cldfdialect.cli.run import run_with_error_handling
from cldfdialect.exceptions import import_extra
from cldfdialect.web.options import ServeOptions


def register(parser: argparse.ArgumentParser) -> None:
    add_option_arguments(parser, ServeOptions, has_dataset=False)


def run(args: argparse.Namespace) -> int:
    return run_with_error_handling(args, _run_server)


def _run_server(options: dict[str, Any]) -> None:
    for module in ("starlette", "uvicorn"):
        import_extra(module, "web")
    from cldfdialect.web.server import run_server

    run_server(ServeOptions(**options))
