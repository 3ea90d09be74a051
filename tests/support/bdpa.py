"""The Benchmark Database for Phonetic Alignments (List & Prokić 2014), and scores against it."""

from collections import Counter
from typing import NamedTuple

import numpy as np

import cldfdialect as cd
from cldfdialect.io.readers.segmentation import parse_segments
from cldfdialect_sca.progressive.columns import find_best_columns
from cldfdialect_sca.progressive.fit import fit_weights
from cldfdialect_sca.progressive.labels import LabelledSets
from cldfdialect_sca.progressive.weights import compute_sound_scores
from support.builders import make_wordlist
from support.cognate_sets import decode_alignments, make_cognate_sets, remove_gaps

FAMILY_BY_LANGUAGE = {
    "Bulgarian": "Slavic",
    "Dutch": "Germanic",
    "Norwegian": "Germanic",
    "French": "Romance",
    "Bai": "Sinitic",
}


class GoldAlignment(NamedTuple):
    family: str
    rows: list[list[str]]

    @property
    def counts(self):
        return Counter(map(remove_gaps, self.rows))


def read_bdpa(*directories):
    alignments = []
    for path in (path for directory in directories for path in sorted(directory.glob("*.msa"))):
        language, _, *lines = path.read_text(encoding="utf-8").splitlines()
        family = FAMILY_BY_LANGUAGE.get(language, language)
        cells = [line.split("\t") for line in lines if "\t" in line]
        rows = [row for name, *row in cells if name.rstrip(".") not in ("LOCAL", "SWAPS")]
        alignments.append(GoldAlignment(family, [list(map(_parse_segment, row)) for row in rows]))
    return alignments


def _parse_segment(token):
    return {"-": "-", "_": "+"}.get(token) or parse_segments([token]).segments[0]


def score_alignments(gold_alignments, aligned):
    """Return, for each alignment, whether it matches the gold exactly and its column F-score."""
    result = []
    for gold, rows in zip(gold_alignments, aligned, strict=True):
        expected = _get_columns(gold.rows)
        actual = _get_columns([rows[remove_gaps(row)].split() for row in gold.rows])
        result.append(
            (actual == expected, 2 * len(actual & expected) / (len(actual) + len(expected)))
        )
    return np.array(result)


def _get_columns(rows):
    filled = np.array(rows) != "-"
    return set(map(tuple, (filled.cumsum(1) * filled).T.tolist()))


def score_aligner(gold_alignments, aligner):
    """Score `aligner` by running `cd.align` on all alignments as one wordlist."""
    rows = [
        (f"{site:03}", str(concept), remove_gaps(row))
        for concept, gold in enumerate(gold_alignments)
        for site, row in enumerate(gold.rows)
    ]
    aligned = [{} for _ in gold_alignments]
    for row in (
        cd.align(make_wordlist(rows), aligner=aligner, cognates="concept").to_table().to_records()
    ):
        aligned[int(row["CONCEPT"])][row["TOKENS"]] = row["ALIGNMENT"]
    return score_alignments(gold_alignments, aligned)


def fit_to_gold(gold_alignments):
    sets = make_cognate_sets([gold.counts for gold in gold_alignments])
    rows = [{remove_gaps(row): row for row in gold.rows} for gold in gold_alignments]
    matrices = [np.array(list(forms.values())) != "-" for forms in rows]
    families = np.unique([gold.family for gold in gold_alignments], return_inverse=True)[1]
    return fit_weights(sets, matrices, families)


def score_held_out_family(gold_alignments, family):
    """Score the alignments of `family` with weights fitted to those of the other families."""
    weights = fit_to_gold([gold for gold in gold_alignments if gold.family != family])
    held_out = [gold for gold in gold_alignments if gold.family == family]
    sets = make_cognate_sets([gold.counts for gold in held_out])
    labelled = LabelledSets.from_cognate_sets(sets)
    scores = compute_sound_scores(labelled.sounds, weights)
    columns = find_best_columns(labelled, scores, weights, sets.run)
    aligned = decode_alignments(sets, labelled.build_matrices(columns, sets))
    return score_alignments(held_out, aligned)
