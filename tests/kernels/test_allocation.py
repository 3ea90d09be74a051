"""The allocation intrinsic returns what `np.zeros` returns."""

import numba
import numpy as np
import pytest

from cldfdialect.kernels.allocation import CACHE_LINE_BYTES, allocate_zeros


@pytest.mark.slow
def test_allocate_zeros_matches_numpy():
    @numba.njit
    def allocate_arrays(size):
        return allocate_zeros(size, np.int32), allocate_zeros((3, size), np.float64)

    for size in (0, 1, 1000):
        expected_arrays = np.zeros(size, np.int32), np.zeros((3, size))
        for array, expected in zip(allocate_arrays(size), expected_arrays, strict=True):
            np.testing.assert_array_equal(array, expected, strict=True)
            assert array.flags.c_contiguous
            assert array.ctypes.data % CACHE_LINE_BYTES == 0
            array += 1  # A later allocation may reuse this memory.
