"""B-cubed scores (Bagga & Baldwin 1998) of cognate sets against a dataset's judgements."""

from collections import Counter

import numpy as np

from cldfdialect.analysis.cognates import build_cognate_sets


def list_judged_items(wordlist):
    """Return the response index, first segment position and gold set of each judged word or
    morpheme, for the first form of each cell.
    """
    gold = build_cognate_sets(wordlist, "dataset")
    responses = np.intersect1d(wordlist.responses.cell_starts, wordlist.judgements.response)
    items = {}
    for use in np.flatnonzero(np.isin(gold.use_response, responses)):
        row = gold.use_row[use]
        key = gold.use_response[use], gold.positions[gold.row_starts[row]]
        items.setdefault(key, gold.row_set[row])
    return [(*key, gold_set) for key, gold_set in items.items()]


def compute_bcubed(predicted, expected):
    """Return the precision, recall and F-score of the labels `predicted`."""
    pairs = list(zip(predicted, expected, strict=True))
    overlaps, predicted_sizes, expected_sizes = map(Counter, (pairs, predicted, expected))
    precision = np.mean([overlaps[a, b] / predicted_sizes[a] for a, b in pairs])
    recall = np.mean([overlaps[a, b] / expected_sizes[b] for a, b in pairs])
    return precision, recall, 2 * precision * recall / (precision + recall)


def score_cognate_mode(wordlist, mode):
    """Score `mode`. Each judged item is predicted to be in the set of its first segment."""
    cognates = build_cognate_sets(wordlist, mode)
    set_by_position = np.full(len(wordlist.segments), -1)
    set_by_position[cognates.positions] = np.repeat(cognates.row_set, np.diff(cognates.row_starts))
    _, positions, expected = zip(*list_judged_items(wordlist), strict=True)
    return compute_bcubed(set_by_position[list(positions)].tolist(), expected)
