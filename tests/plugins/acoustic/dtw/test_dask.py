"""Frame extraction and DTW on Dask worker processes."""

import numpy as np
import pytest

import cldfdialect as cd
from support.audio import RATE, write_atlas, write_model

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


def test_remote_distances_equal_local(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    write_model(tmp_path / "model")
    atlas = write_atlas(tmp_path / "wav", 6)
    # The refinements run locally in any case, and their k-means would amplify rounding errors.
    acoustic = f"dtw:model={tmp_path / 'model'},refine=none"
    monkeypatch.setattr("cldfdialect.audio.frames.SAMPLES_PER_BLOCK", RATE)
    monkeypatch.setattr("cldfdialect_acoustic.dtw.words.SAMPLES_PER_BLOCK", 2 * RATE)
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "local"))
    local = cd.distances(atlas, acoustic=acoustic)

    def fail_call(*_):
        raise AssertionError("Expected this function to run on the cluster.")

    monkeypatch.setattr("cldfdialect.audio.transformer.get_transformer", fail_call)
    monkeypatch.setattr("cldfdialect_acoustic.dtw.warping._compute_path_costs", fail_call)
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "remote"))
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **settings) as cluster:
        remote = cd.distances(atlas, acoustic=acoustic, scheduler=cluster.scheduler_address)
    # Another process may round the model's single-precision products differently.
    np.testing.assert_allclose(remote.matrix, local.matrix, rtol=1e-3)
