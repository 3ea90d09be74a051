import random

import numpy as np
import pytest

from cldfdialect.io.readers.segmentation.notation import parse_each_form, segment, segment_forms
from cldfdialect.io.readers.tables.plain_rows import PlainRows
from cldfdialect.model.packed import PackedForms
from cldfdialect.model.transcription import Transcription


@pytest.mark.parametrize("symbol_count", [2, 300])
def test_ranks_match_sorted_order(symbol_count):
    rng = random.Random(symbol_count)
    stem = tuple(str(rng.randrange(symbol_count)) for _ in range(70))
    forms = []
    for _ in range(600):
        segments = stem[: rng.randrange(70)] + stem[: rng.randrange(2)]
        stress = tuple(int(rng.random() < 0.01) for _ in segments)
        forms.append(Transcription(segments, stress if any(stress) else ()))
    packed = PackedForms.from_transcriptions(forms[:100]).merge(
        PackedForms.from_transcriptions(forms[100:])
    )
    assert list(packed) == forms
    assert packed.compute_ranks().tolist() == list(map(sorted(forms).index, forms))
    assert list(packed.take(np.array([5, 5, 0]))) == [forms[5], forms[5], forms[0]]


def test_vectorized_segmentation_matches_per_form_segmentation():
    rng = random.Random(1)
    letters = "ptkaəéɡʧǝHяx\u1100\u1161ːˈ -?:ʲ˞ⁿ\u0303\u032f\u0334\u200bʼ"
    forms = ["".join(rng.choices(letters, k=rng.randrange(6))) for _ in range(10_000)]
    assert list(segment_forms(forms)[0]) == parse_each_form(segment, forms)


def test_encoded_cells_match_str_split():
    rng = random.Random(1)
    cells = [
        "a" * rng.randrange(20) + "".join(rng.choices("aə ", k=rng.randrange(4)))
        for _ in range(5000)
    ]
    encoded = PlainRows(
        ["\t".join(cells[n : n + 5]) for n in range(0, 5000, 5)], "\t"
    ).encode_cells()
    assert encoded.tolist() == [cell.strip() for cell in cells]
    assert len(encoded.values) == len(set(encoded.values))
