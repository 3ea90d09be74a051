"""Fit the weights of the `progressive` aligner to BDPA, and compare it with the other aligners.

PYTHONPATH=tests python -m support.fit_weights BDPA_DIRECTORY... [--write]
"""

import argparse
from pathlib import Path

import numpy as np

from cldfdialect_sca.progressive.weights import WEIGHTS_FILE
from support.bdpa import fit_to_gold, read_bdpa, score_aligner, score_held_out_family

CREDIT = """\
# Written by tests/support/fit_weights.py: a term of the score, and its weight.
# Fitted to alignments of the Benchmark Database for Phonetic Alignments
# (List & Prokić 2014, CC BY 4.0).
"""
ALIGNERS = [
    "progressive",
    *(f"progressive:segment_distance={name}" for name in ("pmi", "features", "vowel-consonant")),
    "sca",
    "sca:method=library",
]


def print_scores(title, scores):
    exact, columns = scores.mean(0)
    print(f"{title}: {exact:.1%} exactly right, column score {columns:.3f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", type=Path, nargs="+", help="directories of .msa files")
    parser.add_argument("--write", action="store_true", help="replace the weights in use")
    arguments = parser.parse_args()
    gold_alignments = read_bdpa(*arguments.directories)
    if arguments.write:
        rows = "".join(
            f"{term}\t{weight}\n" for term, weight in sorted(fit_to_gold(gold_alignments).items())
        )
        WEIGHTS_FILE.write_text(CREDIT + rows, encoding="utf-8")
    families = np.array([gold.family for gold in gold_alignments])
    scores = np.zeros((len(families), 2))
    for family in np.unique(families):
        scores[families == family] = score_held_out_family(gold_alignments, family)
        print_scores(f"{family} held out", scores[families == family])
    print_scores("Each family held out", scores)
    for aligner in ALIGNERS:
        print_scores(aligner, score_aligner(gold_alignments, aligner))
