"""R as a test oracle."""

import os
import shutil
import subprocess

import pytest


def run_r(program):
    if not shutil.which("Rscript"):
        pytest.skip("needs Rscript with ape, vegan and mgcv")
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    return subprocess.check_output(["Rscript", "-e", program], env=environment, encoding="utf-8")
