import threading

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.audio import device
from support.audio import write_atlas

pytestmark = pytest.mark.slow
torch = pytest.importorskip("torch")


def test_unavailable_device_is_an_error(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    arguments = write_atlas(tmp_path), "--acoustic", "dtw:model=mfcc", "--device", "cuda"
    status, _, err = cli("distances", *arguments)
    assert status == 1
    assert "--device cuda is not available" in err


def test_one_thread_submits_all_accelerator_work(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)

    def get_device_and_thread(_):
        return device.call_on_device("auto", lambda name: (name, threading.get_ident()))

    ((name, _),) = set(cd.ExecutionConfig(jobs=4).map(get_device_and_thread, range(20), ""))
    assert name == "mps"


@pytest.mark.parametrize(
    ("requested", "is_large", "expected_devices"),
    [
        ("cuda", False, {"cuda"}),
        ("auto", False, set()),
        ("auto", True, {"cuda"}),
        ("cpu", 1, set()),
    ],
)
def test_dtw_runs_on_the_accelerator_if_requested_or_large(
    requested, is_large, expected_devices, tmp_path, monkeypatch
):
    from cldfdialect_acoustic.dtw import torch_warping, words

    atlas, compute, devices = write_atlas(tmp_path), torch_warping.compute_torch_distances, set()
    expected = cd.distances(atlas, acoustic="dtw:model=mfcc").matrix

    def record_device(block, name):
        devices.add(name)
        return compute(block, "cpu")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch_warping, "compute_torch_distances", record_device)
    if is_large:
        monkeypatch.setattr(words, "MIN_ACCELERATOR_WORK", 0)
    actual = cd.distances(atlas, acoustic="dtw:model=mfcc", device=requested).matrix
    assert devices == expected_devices
    np.testing.assert_allclose(actual, expected, atol=1e-5)
