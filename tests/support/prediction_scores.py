"""Scores of `predict`: the SIGTYP 2022 shared task, and the retrieval of planted errors."""

import csv
from collections import Counter, defaultdict

import numpy as np
from lingpy.align.pairwise import nw_align

import cldfdialect as cd
from cldfdialect.model.arrays import Column
from cldfdialect.model.build import build_wordlist
from cldfdialect.model.transcription import Transcription

DEVELOPMENT_DATASETS = (
    "abrahammonpa",
    "backstromnorthernpakistan",
    "davletshinaztecan",
    "hantganbangime",
    "listsamplesize",
)
ERROR_KINDS = ("substitution", "insertion", "deletion", "other concept")


def compute_normalised_distance(predicted, attested):
    """Return the share of differing columns in LingPy's Needleman-Wunsch alignment."""
    first, second, _ = nw_align(predicted, attested)
    return np.mean([a != b for a, b in zip(first, second, strict=True)])


def score_shared_task(directory, **options):
    """Return the dataset's score, and the confidence and correctness of each prediction."""
    result = cd.predict(
        directory / "training-0.10.tsv",
        targets=directory / "test-0.10.tsv",
        **options,
    )
    predictions = {(row.site, row.concept): row for row in result.rows}
    distances, outcomes = {}, []
    with (directory / "solutions-0.10.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            concept = row.pop("COGID")
            for site, attested in row.items():
                if attested:
                    prediction = predictions[site, concept]
                    distance = compute_normalised_distance(
                        prediction.form.split(), attested.split()
                    )
                    distances.setdefault(site, []).append(distance)
                    outcomes.append((prediction.confidence, distance == 0))
    return np.mean([np.mean(values) for values in distances.values()]), outcomes


def compute_calibration_error(outcomes):
    """Return the expected calibration error of (confidence, is_correct) pairs over ten bins."""
    confidences, is_correct = np.transpose(outcomes)
    bins = np.minimum(confidences * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidences - is_correct)).sum() / len(bins)


def plant_errors(wordlist, kinds, seed):
    """Corrupt one response in 1% of the cells, cycling through `kinds`. New segments are drawn by
    token frequency. Return the wordlist, and the kind of error by (site, concept).
    """
    rng, responses = np.random.default_rng(seed), wordlist.responses
    sites, concepts, forms = _list_responses(wordlist)
    weights = wordlist.frequencies * (np.arange(len(wordlist.inventory)) > cd.BOUNDARY)
    cells, errors = responses.cell_starts[:-1], {}
    for index, row in enumerate(rng.choice(cells, len(cells) // 100, replace=False)):
        kind, original = kinds[index % len(kinds)], forms[row]
        while forms[row] == original:
            position = rng.integers(len(original))
            before, after = original[:position], original[position:]
            segment = wordlist.inventory[rng.choice(len(weights), p=weights / weights.sum())]
            forms[row] = {
                "substitution": (*before, segment, *after[1:]),
                "insertion": (*before, segment, *after),
                "deletion": (*before, *after[1:]) or (segment,),
                "other concept": forms[
                    rng.choice(np.flatnonzero(responses.site == responses.site[row]))
                ],
            }[kind]
        errors[sites[row], concepts[row]] = kind
    return _rebuild_wordlist(wordlist, sites, concepts, forms), errors


def score_hidden_forms(wordlist, seed):
    """Hide 1% of the cells and predict them. Return each prediction's confidence and correctness,
    and the accuracy of the concept's most frequent form.
    """
    sites, concepts, forms = _list_responses(wordlist)
    rng, starts = np.random.default_rng(seed), wordlist.responses.cell_starts
    hidden, counts = {}, defaultdict(Counter)
    for cell in rng.choice(len(starts) - 1, len(starts) // 100, replace=False):
        start, stop = starts[cell : cell + 2]
        hidden[sites[start], concepts[start]] = {" ".join(form) for form in forms[start:stop]}
        forms[start:stop] = [()] * (stop - start)
    for concept, form in zip(concepts, forms, strict=True):
        counts[concept][" ".join(form)] += bool(form)
    result = cd.predict(_rebuild_wordlist(wordlist, sites, concepts, forms))
    rows = [(row, hidden[row[:2]]) for row in result.rows if row[:2] in hidden]
    majority = [counts[row.concept].most_common(1)[0][0] in attested for row, attested in rows]
    return [(row.confidence, row.form in attested) for row, attested in rows], np.mean(majority)


def _list_responses(wordlist):
    responses = wordlist.responses
    return (
        [wordlist.sites.ids[site] for site in responses.site],
        [wordlist.concepts.ids[concept] for concept in responses.concept],
        [wordlist.get_form(form) for form in responses.form.tolist()],
    )


def _rebuild_wordlist(wordlist, sites, concepts, forms):
    return build_wordlist(
        wordlist.sites,
        wordlist.concepts,
        site=Column.from_rows(sites),
        concept=Column.from_rows(concepts),
        transcription=Column.from_rows([Transcription(form) for form in forms]),
        spelling=Column.from_rows(["".join(form) for form in forms]),
        provenance=wordlist.provenance,
    )


def compute_error_recall(result, errors):
    """Return, for each kind, the share of `errors` among the first `len(errors)` rows."""
    first = {(row.site, row.concept) for row in result.rows[: len(errors)]}
    return {
        kind: np.mean([cell in first for cell in errors if errors[cell] == kind])
        for kind in dict.fromkeys(errors.values())
    }
