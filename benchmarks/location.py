"""Benchmark `locate`: accuracy and calibration, the questionnaire, and speed on many speakers."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import cldfdialect as cd
from cldfdialect.kernels.geodesy import compute_great_circle_distances
from harness import (
    get_data_directory,
    measure_command,
    print_measurement,
    print_with_limit,
    time_call,
)

ATLASES = {
    "ALT": ("lexibank/alt", None, None),
    "Dutch613": ("gabmap/Dutch613.txt", "gabmap/Dutch613.kml", None),
    "LAMSAS": ("gabmap/LAMSAS483-Loman.txt", "gabmap/LAMSAS483.kml", None),
    "Kettunen": ("kettunen/responses.tsv", "kettunen/sites.csv", "categories"),
    "NDC": ("ndc/atlas.tsv", "ndc/sites.csv", None),
}


def load_atlas(data, name):
    path, sites, kind = ATLASES[name]
    return cd.load(data / path, sites=sites and data / sites, data=kind)


def describe_errors(result):
    summary = result.to_dict()["summary"]
    return f"{summary['mean_error']:.1f} km, {summary['coverage']:.0%} in the circle"


def measure_accuracy(name, atlas):
    """Cross-validate all concepts and 20 random ones, beside the most similar training site."""
    result = cd.locate(atlas, cross_validate=True)
    sites, distances = result.sites, cd.distances(atlas)
    matrix = distances.take_sites(np.isin(distances.sites.ids, sites.ids)).matrix
    matrix = np.where((result.probabilities > 0) & ~np.isnan(matrix), matrix, np.inf)
    kilometres = compute_great_circle_distances(sites.latitude, sites.longitude)
    baseline = kilometres[np.arange(len(sites)), matrix.argmin(axis=1)][~np.isnan(result.errors)]
    text = f"{describe_errors(result)}; most similar site {baseline.mean():.1f} km"
    print_measurement(f"{name}, all concepts", text)
    concepts = np.random.default_rng(0).permutation(atlas.concepts.ids)[:20].tolist()
    result = cd.locate(atlas, cross_validate=True, concepts=concepts)
    print_measurement(f"{name}, 20 random concepts", describe_errors(result))


def measure_questionnaire(name, atlas, fold_count=3):
    """Select 20 concepts without a third of the sites, and locate that third."""
    random, sites = np.random.default_rng(0), atlas.sites
    kilometres = compute_great_circle_distances(sites.latitude, sites.longitude)
    places = (kilometres < 0.01).argmax(axis=1)
    folds = np.where(sites.counted & sites.located, random.permutation(len(sites))[places], -1)
    errors, correlations = {"selected": [], "random": []}, []
    for fold in range(fold_count):
        is_test = (folds >= 0) & (folds % fold_count == fold)
        training, test = (
            cd.load(atlas.take_sites((folds >= 0) & ~is_test)),
            atlas.take_sites(is_test),
        )
        questions = cd.locate(training, questionnaire=20).questions
        correlations.append(questions[-1].correlation)
        selections = {
            "selected": [question.concept for question in questions],
            "random": random.permutation(atlas.concepts.ids)[:20],
        }
        for label, concepts in selections.items():
            speakers = test.take_concepts(np.isin(atlas.concepts.ids, concepts))
            table = cd.locate(training, speakers=speakers).to_pandas()
            pairs = compute_great_circle_distances(
                np.append(table.Latitude, test.sites.latitude),
                np.append(table.Longitude, test.sites.longitude),
            )
            errors[label] += pairs.diagonal(len(table)).tolist()
    selected, baseline = map(np.nanmean, errors.values())
    text = f"{selected:.1f} km against {baseline:.1f} km; r = {np.mean(correlations):.3f}"
    print_measurement(f"{name}, 20 selected concepts against 20 random ones", text)


def write_speakers(source, path, speaker_count):
    """Write speakers whose answers are each drawn from one of two random sites."""
    header, *lines = source.read_text("utf-8").splitlines()
    cells = np.array([line.split("\t")[1:] for line in lines if line], object)
    random, columns = np.random.default_rng(0), np.arange(cells.shape[1])
    with path.open("w", encoding="utf-8") as file:
        print(header, file=file)
        for speaker in range(speaker_count):
            rows = random.choice(random.integers(len(cells), size=2), len(columns))
            file.write("\t".join([f"speaker {speaker:06}", *cells[rows, columns]]) + "\n")


def measure_speed(data):
    source, sites = (data / path for path in ATLASES["Dutch613"][:2])
    atlas = load_atlas(data, "Dutch613")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "speakers.tsv")
        write_speakers(source, path, 1)
        seconds = time_call(lambda: cd.locate(atlas, speakers=path), repeats=5)
        print_with_limit("Dutch613, one speaker", 1000 * seconds, 50, "ms")
        write_speakers(source, path, 100_000)
        arguments = [source, "--sites", sites, "--speakers", path, "--format", "tsv"]
        usage = measure_command("locate", *arguments, repeats=1)
    print_with_limit("Dutch613, 100,000 speakers", usage.seconds, 60, "s")
    print_with_limit("Dutch613, 100,000 speakers", usage.megabytes, 2000, "MB")


def main():
    data = get_data_directory()
    for name in sys.argv[1:] or ATLASES:
        atlas = load_atlas(data, name)
        measure_accuracy(name, atlas)
        measure_questionnaire(name, atlas)
    measure_speed(data)


if __name__ == "__main__":
    main()
