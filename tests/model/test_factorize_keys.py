"""`factorize_keys` agrees with dictionary encoding, whether or not the keys can be packed."""

import numpy as np
import pytest

from cldfdialect.model.arrays import Column, factorize_keys


@pytest.mark.parametrize("scale", [1, -1, 2**50, 2**58])
def test_codes_follow_first_occurrence(scale):
    keys = np.random.default_rng(0).integers(20, size=300) * scale
    expected = Column.from_rows(keys.tolist())
    first_rows, codes = factorize_keys(keys)
    assert first_rows.tolist() == [keys.tolist().index(key) for key in expected.values]
    assert codes.tolist() == expected.codes.tolist()
