import numpy as np
import pytest

from cldfdialect_acoustic.dtw import warping
from cldfdialect_acoustic.dtw.paths import find_path_spans
from cldfdialect_acoustic.dtw.units import Units
from cldfdialect_acoustic.dtw.warping import Block, PackedTakes, compute_dtw_distances


def make_sequences(seed, count=12, width=20, max_length=40):
    rng = np.random.default_rng(seed)
    lengths = [1, 2, *rng.integers(1, max_length, count - 2)]
    return [(rng.normal(size=(n, width)) + 3).astype(np.float32) for n in lengths]


def compute_oracle_distances(takes, cosine, band):
    dtw = pytest.importorskip("dtw").dtw
    window = {"window_type": "sakoechiba", "window_args": {"window_size": band}}
    options = {
        "dist_method": "cosine" if cosine else "euclidean",
        **({} if band is None else window),
    }

    def compute_distance(a, b):
        try:
            return dtw(a.astype(float), b.astype(float), **options).normalizedDistance
        except ValueError:  # There is no path.
            return np.nan

    return np.array([[compute_distance(a, b) for b in takes] for a in takes])


@pytest.mark.parametrize("band", [None, 0, 3, 15])
@pytest.mark.parametrize("cosine", [False, True])
def test_distances_equal_dtw_python(cosine, band, monkeypatch):
    monkeypatch.setattr(warping, "FRAMES_PER_TILE", 70)
    takes = make_sequences(band or 1)
    takes.append(takes[-1][::-1].copy())
    expected = compute_oracle_distances(takes, cosine, band)
    packed = PackedTakes.from_frames(takes, cosine)
    within = compute_dtw_distances(Block(packed, None, cosine, band))
    across = compute_dtw_distances(Block(packed[0:5], packed[5:13], cosine, band))
    np.testing.assert_allclose(within, expected, rtol=1e-6, atol=1e-7)
    np.testing.assert_allclose(across, expected[:5, 5:], rtol=1e-6, atol=1e-7)
    assert np.isnan(within).any() == (band is not None)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (6, 1), (9, 14), (20, 7)])
def test_path_equals_that_of_dtw_python(shape):
    costs = np.random.default_rng(shape).random(shape, np.float32)
    path = pytest.importorskip("dtw").dtw(costs.astype(float))
    cells = [(row, j) for row, span in enumerate(find_path_spans(costs)) for j in range(*span)]
    assert cells == list(zip(path.index1, path.index2, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("band", [None, 0, 3, 10**30])
@pytest.mark.parametrize("cosine", [False, True])
def test_torch_distances_equal_those_of_the_cpu_kernel(cosine, band, monkeypatch):
    pytest.importorskip("torch")
    from cldfdialect_acoustic.dtw import torch_warping

    monkeypatch.setattr(torch_warping, "FRAMES_PER_TILE", 100)
    takes = make_sequences(3)
    packed = PackedTakes.from_frames([*takes, takes[-1].copy()], cosine)
    for rows, columns in ((packed, None), (packed[0:5], packed[5:13])):
        block = Block(rows, columns, cosine, band)
        actual = torch_warping.compute_torch_distances(block, "cpu")
        np.testing.assert_allclose(actual, compute_dtw_distances(block), rtol=1e-4)


@pytest.mark.parametrize("cosine", [False, True])
def test_identical_and_time_stretched_copies_have_zero_distance(cosine):
    *_, other, take = make_sequences(5, width=768)
    takes = PackedTakes.from_frames([take, take.copy(), np.repeat(take, 2, axis=0), other], cosine)
    distances = compute_dtw_distances(Block(takes, None, cosine, None))
    assert not distances[:3, :3].any()
    assert distances[0, 3] > 0.01


def simulate_takes(words, seed):
    """Return the frames of each of `words`: phone vectors plus a speaker offset and noise."""
    rng = np.random.default_rng(seed)
    phones = rng.normal(size=(4, 200))
    frames = [phones[np.repeat(word, 8)] + rng.normal(0, 0.4, 200) for word in words]
    return [(take + rng.normal(0, 0.7, take.shape)).astype(np.float32) for take in frames]


def compute_unit_distances(takes):
    units = Units.fit(takes, np.random.default_rng(0))
    return compute_dtw_distances(
        Block(
            PackedTakes.from_frames([units.encode_frames(take) for take in takes], True),
            None,
            True,
            None,
        )
    )


@pytest.mark.parametrize("seed", range(3))
def test_units_increase_phone_contrast_across_speakers(seed):
    takes = simulate_takes([[0, 1, 2]] * 10 + [[0, 3, 2]] * 10, seed)

    def compute_contrast(distances):
        return distances[:10, 10:].mean() / distances[:10, :10].mean()

    baseline = compute_dtw_distances(Block(PackedTakes.from_frames(takes, True), None, True, None))
    assert compute_contrast(compute_unit_distances(takes)) > 2 * compute_contrast(baseline)


def test_units_are_stable_under_rounding_errors():
    takes = simulate_takes([[0, 1, 2]] * 30 + [[0, 3, 2]] * 30, 0)
    rng = np.random.default_rng(1)
    rounded = [take + rng.normal(0, 1e-5, take.shape).astype(np.float32) for take in takes]
    np.testing.assert_allclose(
        compute_unit_distances(rounded), compute_unit_distances(takes), atol=1e-4
    )


def test_constant_takes_have_zero_unit_distance():
    assert not compute_unit_distances([np.ones((3, 5), np.float32)] * 2).any()
