"""The result tables that accompany the distance matrix."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import nan

import numpy as np

from cldfdialect import Table
from cldfdialect_acoustic.classifier.comparison import Score
from cldfdialect_acoustic.classifier.corpus import Corpus
from cldfdialect_acoustic.classifier.learners import Scores
from cldfdialect_acoustic.classifier.measures import MEASURES

CONTROLS = ("Shuffled", "Silence", "Metadata")


def build_result_tables(
    corpus: Corpus, regions: Sequence[str], scores: Scores, controls: Mapping[str, Sequence[Score]]
) -> dict[str, Table]:
    tables = {"accuracies": _build_accuracy_table(regions, scores.pairs, controls)}
    if scores.confusion is not None:
        tables["confusion"] = Table(
            ("Region", "Predicted", "Speakers"),
            [(regions[a], regions[b], int(n)) for (a, b), n in np.ndenumerate(scores.confusion)],
        )
    if corpus.measures.size:
        tables["probes"] = _build_probe_table(scores.pairs)
        measured = zip(corpus.speakers, corpus.measures.tolist(), strict=True)
        tables["measures"] = Table(
            ("Speaker", "Region", *MEASURES),
            [(speaker.name, speaker.region, *values) for speaker, values in measured],
        )
    return tables


def _build_accuracy_table(
    regions: Sequence[str], scores: Sequence[Score], controls: Mapping[str, Sequence[Score]]
) -> Table:
    rows: list[tuple[str | float, ...]] = []
    for index, ((a, b), score) in enumerate(zip(combinations(regions, 2), scores, strict=True)):
        control_accuracies = [
            controls[name][index].accuracy if name in controls else nan for name in CONTROLS
        ]
        rows.append((a, b, score.test_count, score.accuracy, *score.interval, *control_accuracies))
    return Table(("RegionA", "RegionB", "Speakers", "Accuracy", "Low", "High", *CONTROLS), rows)


def _build_probe_table(scores: Sequence[Score]) -> Table:
    """Return the paper's Table 1: the mean and SD of each measure's adjusted R² over the pairs."""
    r2_values = np.ma.masked_invalid([score.probes for score in scores if score.probes is not None])
    means, stds = (
        statistic.filled(nan).T for statistic in (r2_values.mean(0), r2_values.std(0, ddof=1))
    )
    return Table(
        ("Measure", "InputR2", "InputSD", "HiddenR2", "HiddenSD"),
        [
            (measure, *np.ravel([mean, std], order="F").tolist())
            for measure, mean, std in zip(MEASURES, means, stds, strict=True)
        ],
    )
