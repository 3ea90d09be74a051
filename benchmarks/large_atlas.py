"""Time and peak memory of one run of each command on a large, irregular simulated atlas."""

import tempfile
from contextlib import chdir
from pathlib import Path

from harness import measure_command, print_measurement
from simulated.realistic import write_realistic_atlas

COMMAND_LINES = (
    "cluster",
    "correspondences",
    "rules",
    "predict",
    "regress --predictors Age",
    "locate --speakers atlas/speakers.tsv",
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        write_realistic_atlas(Path("atlas"))
        for command_line in COMMAND_LINES:
            name, *options = command_line.split()
            arguments = "atlas/atlas.tsv", "--sites", "atlas/sites.tsv", *options
            usage = measure_command(name, *arguments, repeats=1)
            print_measurement(
                f"`{name}` on 2,500 sites and 200 concepts",
                f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB",
            )
