"""Benchmark `predict`: the SIGTYP 2022 shared task, planted errors, and hidden forms of atlases."""

import sys
import time
from pathlib import Path

import numpy as np

import cldfdialect as cd
from harness import get_data_directory, measure_command, print_measurement, print_with_limit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import prediction_scores as scores


def measure_shared_task(data):
    results, outcomes, start_time = {}, [], time.perf_counter()
    for directory in sorted((data / "st2022").iterdir()):
        results[directory.name], dataset_outcomes = scores.score_shared_task(directory)
        outcomes += dataset_outcomes
    seconds = time.perf_counter() - start_time
    for name, score in results.items():
        print_measurement(f"SIGTYP 2022, {name}", f"{score:.3f}")
    for label, is_development in (("development", True), ("held-out", False)):
        names = [n for n in results if (n in scores.DEVELOPMENT_DATASETS) == is_development]
        print_measurement(f"SIGTYP 2022, {label}", f"{np.mean([results[n] for n in names]):.3f}")
    print_with_limit("SIGTYP 2022 (winner: 0.2255)", np.mean(list(results.values())), 0.22, "")
    print_with_limit("SIGTYP 2022, all ten datasets", seconds, 60, "s")
    error = scores.compute_calibration_error(outcomes)
    print_measurement("SIGTYP 2022, expected calibration error", f"{error:.3f}")


def measure_planted_errors(path):
    wordlist, errors = scores.plant_errors(cd.load(path), scores.ERROR_KINDS, seed=2)
    recalls = scores.compute_error_recall(cd.predict(wordlist, table="irregular"), errors)
    for kind, recall in recalls.items():
        print_measurement(f"ALT, planted errors in the first 1%: {kind}", f"{recall:.0%}")


def measure_hidden_forms(path):
    outcomes, majority_accuracy = scores.score_hidden_forms(cd.load(path), seed=2)
    print_measurement(
        f"{path.stem}, hidden forms",
        f"{np.mean(outcomes, 0)[1]:.0%} exact against {majority_accuracy:.0%} for the most "
        f"frequent form; calibration error {scores.compute_calibration_error(outcomes):.3f}",
    )


def main():
    data = get_data_directory()
    atlases = (data / "lexibank" / "alt", data / "gabmap" / "Dutch613.txt")
    measure_shared_task(data)
    measure_planted_errors(atlases[0])
    for path in atlases:
        measure_hidden_forms(path)
        for table in ("gaps", "irregular"):
            usage = measure_command("predict", path, "--table", table, repeats=1)
            print_measurement(
                f"predict {path.stem} --table {table}",
                f"{usage.seconds:.2g} s, {usage.megabytes:.0f} MB",
            )


if __name__ == "__main__":
    main()
