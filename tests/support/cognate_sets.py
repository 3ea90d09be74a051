"""Conversion of text to an aligner's input, and of its output to text."""

import numpy as np

from cldfdialect import CognateSets, ExecutionConfig
from cldfdialect.model.arrays import compute_offsets


def make_cognate_sets(sets, inventory=None, costs=None, jobs=1):
    """Build `CognateSets` from `sets`, each a mapping from space-separated forms to counts."""
    forms = [form.split() for counts in sets for form in counts]
    inventory = ("-", "+", *(inventory or sorted({s for form in forms for s in form} - {"+"})))
    code = {segment: index for index, segment in enumerate(inventory)}
    return CognateSets(
        inventory,
        np.array([code[segment] for form in forms for segment in form], np.int32),
        compute_offsets([len(form) for form in forms]),
        compute_offsets([len(counts) for counts in sets]),
        np.array([count for counts in sets for count in counts.values()], float),
        ExecutionConfig(jobs=jobs),
        lambda spec: costs(inventory),
    )


def decode_alignments(sets, matrices):
    """Return, for each set, a mapping from each form to its aligned row."""
    rows = [[[sets.inventory[code] for code in row] for row in m.tolist()] for m in matrices]
    return [{remove_gaps(row): " ".join(row) for row in matrix} for matrix in rows]


def remove_gaps(row):
    return " ".join(segment for segment in row if segment != "-")
