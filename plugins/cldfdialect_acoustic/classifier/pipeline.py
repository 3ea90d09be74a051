"""The classification pipeline: accuracies, controls and warnings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, compress
from math import isnan

import numpy as np

from cldfdialect import AcousticDistances, DialectError, SpeechData, format_list
from cldfdialect_acoustic.classifier import Classifier
from cldfdialect_acoustic.classifier.comparison import Region, Score, TrainingConfig
from cldfdialect_acoustic.classifier.corpus import load_corpus
from cldfdialect_acoustic.classifier.learners import (
    MAX_LOGISTIC_SPEAKERS,
    MIN_MATCHED_SPEAKERS,
    Scores,
    score_logistic,
    score_networks,
)
from cldfdialect_acoustic.classifier.metadata import (
    build_metadata_features,
    compute_strata,
    select_columns,
)
from cldfdialect_acoustic.classifier.speakers import build_region_sites
from cldfdialect_acoustic.classifier.tables import build_result_tables

MIN_RECOMMENDED_NETWORK_SPEAKERS = 100


def classify_regions(speech: SpeechData, options: Classifier) -> AcousticDistances:
    """Classify each pair of regions in `speech`, and return the accuracies as distances."""
    balance_columns = select_columns(speech, "balance", options.balance)
    metadata_columns = select_columns(speech, "metadata", options.metadata)
    corpus = load_corpus(speech, options)
    sites = build_region_sites(corpus.speakers, speech.sites)
    all_speakers = Region(
        "",
        corpus.vectors,
        compute_strata(speech, corpus.speakers, balance_columns),
        corpus.measures,
    )
    region_indices = np.array([sites.index[speaker.region] for speaker in corpus.speakers])

    def split_by_region(speakers: Region) -> list[Region]:
        is_finite = np.isfinite(speakers.vectors).all(axis=1)
        return [
            replace(speakers.take_speakers(is_finite & (region_indices == index)), name=name)
            for index, name in enumerate(sites.ids)
        ]

    def make_control_regions(vectors: np.ndarray) -> list[Region]:
        return split_by_region(
            replace(all_speakers, vectors=vectors, measures=corpus.measures[:, :0])
        )

    learner = options.learner
    if learner == "auto":
        learner = (
            "network" if np.bincount(region_indices).min() > MAX_LOGISTIC_SPEAKERS else "logistic"
        )
    score_regions = _make_scorer(learner, options)
    scores = score_regions(split_by_region(all_speakers), speech.run)
    _check_scores(scores, sites.ids, balance_columns, speech.note)

    controls = {}
    if options.controls:
        controls["Shuffled"] = score_regions(
            make_control_regions(corpus.vectors), speech.run, True
        ).pairs
        # A network would not converge on so few features within the configured epochs.
        if corpus.silence is not None:
            controls["Silence"] = score_logistic(
                make_control_regions(corpus.silence), speech.run
            ).pairs
        if (features := build_metadata_features(speech, corpus.speakers, metadata_columns)).size:
            controls["Metadata"] = score_logistic(make_control_regions(features), speech.run).pairs
    _summarise_scores(
        scores.pairs, controls, learner, balance_columns, metadata_columns, speech.note
    )

    matrix = np.zeros((len(sites), len(sites)))
    matrix[np.triu_indices(len(sites), 1)] = [pair.accuracy for pair in scores.pairs]
    return AcousticDistances(
        matrix=matrix + matrix.T,
        sites=sites,
        tables=build_result_tables(corpus, sites.ids, scores, controls),
        settings={
            **corpus.settings,
            "learner": learner,
            "balance": balance_columns,
            "metadata": metadata_columns,
        },
        unused=_list_unused_options(options, learner, speech.recordings is not None),
    )


def _list_unused_options(options: Classifier, learner: str, has_recordings: bool) -> list[str]:
    """Return the names of the `options` that did not affect the result."""
    is_used = {
        ("components", "epochs", "learning_rate", "batch", "tested"): learner != "logistic",
        ("model", "layer"): has_recordings and not options.speechbrain,
        ("speechbrain", "trust"): has_recordings and bool(options.speechbrain),
        ("probes",): has_recordings,
        ("metadata",): options.controls,
    }
    return [name for names, used in is_used.items() if not used for name in names]


def _make_scorer(learner: str, options: Classifier) -> Callable[..., Scores]:
    if learner == "logistic":
        return score_logistic
    config = TrainingConfig(
        options.components, options.epochs, options.learning_rate, options.batch, options.tested
    )
    return partial(score_networks, config=config, multiclass=learner == "multiclass")


def _check_scores(
    scores: Scores,
    regions: Sequence[str],
    balance_columns: Sequence[str],
    warn: Callable[[str], None],
) -> None:
    """Warn about pairs with too few speakers, or raise `DialectError` if no pair has enough."""
    matching = f"once they are matched in {' and '.join(balance_columns) or 'size'}"
    if scores.matched_count is not None and scores.matched_count < MIN_RECOMMENDED_NETWORK_SPEAKERS:
        advice = "Use learner=logistic, or raise min_speakers to leave out the smallest regions."
        if scores.matched_count < MIN_MATCHED_SPEAKERS:
            raise DialectError(
                f"Too few speakers for a network: the regions have {scores.matched_count} each "
                f"{matching}, and it needs {MIN_MATCHED_SPEAKERS}. {advice}"
            )
        warn(f"The regions have only {scores.matched_count} speakers each {matching}. {advice}")
    pairs = zip(combinations(regions, 2), scores.pairs, strict=True)
    if missing_pairs := [f"{a} and {b}" for (a, b), pair in pairs if isnan(pair.accuracy)]:
        message = (
            f"Too few speakers to compare {format_list(missing_pairs)} {matching}. "
            "With balance=none they are compared as they are."
        )
        if len(missing_pairs) == len(scores.pairs):
            raise DialectError(message)
        warn(message)
    if scores.confusion is not None:
        unpredicted = list(compress(regions, scores.confusion.sum(axis=0) == 0))
        warn(
            f"The many-class network names the region of "
            f"{scores.confusion.trace() / scores.confusion.sum():.0%} of the test speakers"
            + (f", and never predicts {format_list(unpredicted)}." if unpredicted else ".")
        )


def _summarise_scores(
    scores: Sequence[Score],
    controls: dict[str, list[Score]],
    learner: str,
    balance_columns: Sequence[str],
    metadata_columns: Sequence[str],
    warn: Callable[[str], None],
) -> None:
    titles = {
        "Shuffled": "shuffled labels",
        "Silence": "silence alone",
        "Metadata": f"metadata alone ({format_list(metadata_columns)})",
    }
    method = (
        f"{learner}, balanced on {' and '.join(balance_columns)}" if balance_columns else learner
    )
    means = "".join(
        f"; {titles[name]} {_format_mean_accuracy(pairs)}" for name, pairs in controls.items()
    )
    warn(f"Mean accuracy {_format_mean_accuracy(scores)} ({method}; chance is 0.50){means}.")
    for name in sorted(controls.keys() - {"Shuffled"}):
        significant_count = sum(pair.interval[0] > 0.5 for pair in controls[name])
        if significant_count > len(scores) / 10:  # 2.5% are expected by chance
            warn(
                f"In {significant_count} of {len(scores)} pairs, {titles[name]} tells the "
                "regions apart: their distance may not be all dialect."
                + (" Choose other columns with metadata=." if name == "Metadata" else "")
            )


def _format_mean_accuracy(scores: Sequence[Score]) -> str:
    accuracies = [pair.accuracy for pair in scores if not isnan(pair.accuracy)]
    return f"{np.mean(accuracies):.2f}" if accuracies else "cannot be tested"
