"""`dialect.rules`: its time against `dialect.correspondences`, and its accuracy on simulations."""

import logging
import sys
from pathlib import Path

from harness import get_data_directory, measure_command, print_measurement, print_with_limit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import simulation, sound_laws

SEEDS = range(1000, 1060)
"""Other seeds than those of the tests."""
DESIGNS = {
    "20 sites, 200 concepts": {},
    "the same, 10% of the words exempt": {"exception_rate": 0.1},
    "5 sites, 120 concepts": {"site_count": 5, "concept_count": 120},
}


def benchmark_recovery():
    for name, options in DESIGNS.items():
        precision, recall, _ = sound_laws.measure_recovery(SEEDS, **options)
        print_measurement(f"Rules, {name}: precision", f"{precision:.2f}")
        print_measurement(f"Rules, {name}: recall", f"{recall:.2f}")


def benchmark_false_positives():
    counts = {"a named group": 0, "clustered areas": 0, "one pair in free variation": 0}
    for seed in SEEDS:
        atlas = sound_laws.simulate_laws(seed, []).wordlist
        variable = simulation.make_atlas(*simulation.simulate_variants("none", seed, 30, 80))
        runs = ((atlas, {"group": "Area=North"}), (atlas, {"areas": 2}), (variable, {"areas": 3}))
        for name, (wordlist, options) in zip(counts, runs, strict=True):
            counts[name] += bool(sound_laws.find_findings(wordlist, **options))
    for name, count in counts.items():
        print_with_limit(
            f"Atlases without laws that get a rule, {name}", 100 * count / len(SEEDS), 5, "%"
        )


def benchmark_speed(data):
    for name, path in (("ALT", "lexibank/alt"), ("Dutch613", "gabmap/Dutch613.txt")):
        rules, peer = (
            measure_command(command, data / path).seconds
            for command in ("rules", "correspondences")
        )
        print_with_limit(f"{name}, `rules` over `correspondences`", rules / peer, 2, "x")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    benchmark_recovery()
    benchmark_false_positives()
    benchmark_speed(get_data_directory())
