"""The time that a figure adds to its analysis, and the scaling of the layout with the site
count.
"""

import tempfile
from pathlib import Path

import numpy as np

from cldfdialect.plotting.geometry.layout import compute_layout
from harness import get_data_directory, measure_command, print_measurement, time_call

if __name__ == "__main__":
    gabmap = get_data_directory() / "gabmap"
    atlases = {
        "ALT": ["lexibank/ALT"],
        "Dutch613": [gabmap / "Dutch613.txt", "--sites", gabmap / "Dutch613.kml"],
    }
    with tempfile.TemporaryDirectory() as output_directory:
        for name, atlas in atlases.items():
            cluster_seconds = measure_command("cluster", *atlas).seconds
            for extension in ("png", "svg", "pdf"):
                path = Path(output_directory) / f"areas.{extension}"
                map_seconds = measure_command("map", *atlas, "--output", path).seconds
                size = path.stat().st_size / 1e6
                print_measurement(
                    f"{name}, areas as {extension.upper()}, against `cluster` alone",
                    f"{map_seconds:.2f} s against {cluster_seconds:.2f} s: "
                    f"{map_seconds / cluster_seconds:.1f}x; {size:.1f} MB",
                )
    for count in (2_000, 20_000):
        coordinates = np.random.default_rng(0).uniform((5, 44), (25, 53), (count, 2)).T
        elapsed = time_call(
            lambda coordinates=coordinates: compute_layout(*coordinates).borders, repeats=1
        )
        print_measurement(f"Cells and borders of {count:,} sites", f"{elapsed:.2f} s")
