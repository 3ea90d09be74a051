import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import numpy as np
import pytest
import soundfile
import soxr

import cldfdialect as cd
from cldfdialect.audio.speech_model import SpeechModel
from cldfdialect_acoustic.dtw import words as words_module
from support.audio import (
    RATE,
    WEST,
    synthesise_word,
    write_atlas,
    write_audio,
    write_model,
    write_sites,
)

MFCC = "dtw:model=mfcc"


@pytest.fixture
def atlas(tmp_path):
    return write_atlas(tmp_path / "wav")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pytest.importorskip("transformers")
    directory = tmp_path_factory.mktemp("model")
    write_model(directory)
    return directory


@pytest.fixture
def requested_layers(monkeypatch, tmp_path):
    """Record the layers requested from the model, once per recording."""
    monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / "cache"))
    compute_frames, requests = SpeechModel.compute_frames, []

    def record_layers(self, waveforms, layers, device):
        requests.extend([list(layers)] * len(waveforms))
        return compute_frames(self, waveforms, layers)

    monkeypatch.setattr(SpeechModel, "compute_frames", record_layers)
    return requests


def get_distance(result, first, second):
    return result.matrix[result.sites.index[first], result.sites.index[second]]


def test_clusters_match_dialects_and_matrix_is_mean_of_words(atlas):
    distances = cd.distances(atlas, acoustic=MFCC)
    assert cd.cluster(distances, areas=2).assignment.tolist() in (
        [0] * 3 + [1] * 3,
        [1] * 3 + [0] * 3,
    )
    assert distances.items.names == ("one", "three", "two")
    per_word = [item.matrix for item in distances.items]
    np.testing.assert_allclose(np.mean(per_word, axis=0), distances.matrix, rtol=1e-6)
    assert cd.evaluate(distances).alpha > 0.7


def test_shibboleths_find_the_word_that_differs(atlas, cli):
    for number in range(3):
        for item in ("one", "three"):
            write_audio(
                atlas / f"east{number}_{item}.wav",
                synthesise_word(WEST[item], seed=[number, len(item)]),
            )
    status, out, _ = cli(
        "shibboleths", atlas, "--acoustic", MFCC, "--group", "east0,east1,east2", "--format", "tsv"
    )
    assert status == 0
    assert "two" in out.splitlines()[1].split("\t")


@dataclass
class RandomPositions:
    """Random site positions per word, with the eastern sites shifted by `offset`."""

    name: ClassVar[str] = "random-positions"
    offset: float
    seed: int

    def listen(self, speech):
        rng, words = np.random.default_rng(self.seed), []
        for takes in speech.recordings.words.values():
            points = rng.normal(size=len(takes)) + [self.offset * ("e" in t.site) for t in takes]
            words.append((takes, abs(points[:, None] - points)))
        return cd.AcousticDistances(words)


@pytest.mark.slow
def test_clustered_areas_are_tested_on_held_out_words(tmp_path):
    for side, number, item in product("ew", range(15), range(8)):
        soundfile.write(tmp_path / f"{side}{number}_{item}.wav", np.zeros(10), RATE)

    def has_significant_word(offset, seed):
        table = cd.shibboleths(
            tmp_path, acoustic=RandomPositions(offset, seed), areas=2
        ).to_pandas()
        return table.Caution.isna().any()

    assert has_significant_word(offset=4, seed=0)
    assert sum(has_significant_word(0, seed) for seed in range(10)) <= 1


@pytest.mark.slow
def test_mfcc_does_not_require_torch(atlas):
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None, huggingface_hub=None)\n"
        "import cldfdialect as cd\n"
        f"print(cd.distances(sys.argv[1], acoustic='{MFCC}').matrix.shape)\n"
        "cd.distances(sys.argv[1])"
    )
    run = subprocess.run([sys.executable, "-c", program, atlas], capture_output=True, text=True)
    assert run.stdout == "(6, 6)\n"
    assert 'pip install ".[acoustic]"' in run.stderr


@pytest.mark.slow
def test_result_is_independent_of_jobs_and_block_size(atlas, model, tmp_path, monkeypatch):
    # On so few takes of a random model, the k-means of `units` amplifies rounding errors.
    spec = f"dtw:model={model},refine=trim+centre"

    def compute_matrix(jobs):
        monkeypatch.setenv("CLDFDIALECT_CACHE", str(tmp_path / str(jobs)))
        return cd.distances(atlas, acoustic=spec, jobs=jobs).matrix

    single_block_matrix = compute_matrix(2)
    monkeypatch.setattr(words_module, "SAMPLES_PER_BLOCK", RATE)
    monkeypatch.setattr("cldfdialect.audio.frames.SAMPLES_PER_BLOCK", RATE)
    np.testing.assert_array_equal(compute_matrix(1), compute_matrix(3))
    np.testing.assert_allclose(compute_matrix(1), single_block_matrix, rtol=1e-4)


def test_result_is_independent_of_site_names(atlas):
    baseline = cd.distances(atlas, acoustic=MFCC)
    for path in list(atlas.iterdir()):
        site, item = path.name.split("_")
        path.rename(atlas / f"s{9 - baseline.sites.index[site]}_{item}")
    after = cd.distances(atlas, acoustic=MFCC)
    np.testing.assert_allclose(after.matrix[::-1, ::-1], baseline.matrix, rtol=1e-4)


def test_copies_have_near_zero_distance(atlas):
    for item in WEST:
        samples, _ = soundfile.read(atlas / f"west0_{item}.wav")
        write_audio(atlas / f"stereo_{item}.wav", np.stack([samples, samples], axis=1))
        write_audio(atlas / f"cd_{item}.wav", soxr.resample(samples, RATE, 44_100), 44_100)
    result = cd.distances(atlas, acoustic=MFCC)
    assert get_distance(result, "west0", "stereo") == 0
    assert get_distance(result, "west0", "cd") < 0.01 * get_distance(result, "west0", "west1")


def test_duplicate_take_is_ignored_and_distinct_take_is_included(atlas):
    baseline = cd.distances(atlas, acoustic=MFCC).matrix
    shutil.copy(atlas / "east0_one.wav", atlas / "east0_one_2.wav")
    np.testing.assert_allclose(cd.distances(atlas, acoustic=MFCC).matrix, baseline, atol=1e-6)
    shutil.copy(atlas / "west0_one.wav", atlas / "east0_one_2.wav")
    mixed, nearest = (cd.distances(atlas, acoustic=MFCC, responses=r) for r in ("matching", "min"))
    assert (
        get_distance(nearest, "east0", "west0")
        < get_distance(mixed, "east0", "west0")
        < baseline[0, 3]
    )


def test_speakers_pool_into_sites(atlas, tmp_path):
    sites = write_sites(tmp_path / "sites.csv", 3)
    spec = f"{MFCC},refine=none"
    unpooled = cd.distances(atlas, acoustic=spec)
    pooled = cd.distances(atlas, acoustic=spec, sites=sites, merge="Dialect", responses="mean")
    assert get_distance(pooled, "east", "west") == pytest.approx(
        unpooled.matrix[:3, 3:].mean(), rel=1e-5
    )


def test_reference_site_appears_only_in_dialectality_table(atlas):
    result = cd.distances(atlas, acoustic=MFCC, reference="west0")
    expected = cd.distances(atlas, acoustic=MFCC, exclude="west0")
    np.testing.assert_array_equal(result.matrix, expected.matrix)
    dialectality = dict(result.tables["dialectality"].rows)
    assert dialectality["west1"] < dialectality["east1"]


@pytest.mark.parametrize(
    ("fault", "corrupt_file"),
    [
        ("too short", lambda path: write_audio(path, synthesise_word("a")[:240])),
        ("too short", lambda path: write_audio(path, np.zeros(0))),
        ("silent", lambda path: write_audio(path, np.zeros(RATE))),
        ("silent", lambda path: write_audio(path, np.full(RATE, 0.2))),
        ("truncated", lambda path: path.write_bytes(path.read_bytes()[:6000])),
        ("not readable", lambda path: path.write_bytes(b"")),
        ("damaged", lambda path: write_audio(path, np.full(RATE, np.nan), subtype="FLOAT")),
    ],
)
def test_unusable_recording_is_reported_and_treated_as_missing(fault, corrupt_file, atlas, cli):
    corrupt_file(atlas / "east1_two.wav")
    status, out, err = cli("distances", atlas, "--acoustic", MFCC, "--format", "json")
    (line,) = (line for line in err.splitlines() if "east1_two.wav" in line)
    assert fault in line
    (atlas / "east1_two.wav").unlink()
    assert status == 0
    assert json.loads(out)["matrix"] == pytest.approx(cd.distances(atlas, acoustic=MFCC).matrix)


def test_site_with_only_silence_is_excluded(atlas):
    write_audio(atlas / "mute_one.wav", np.zeros(RATE))
    result = cd.distances(atlas, acoustic=MFCC)
    assert "mute" not in result.sites.ids
    assert "no usable recording: mute" in result.provenance.notes[-1]


def test_too_narrow_band_is_reported(atlas, tmp_path):
    write_audio(atlas / "east0_one.wav", synthesise_word("aaauuuooo"))
    result = cd.distances(atlas, acoustic=f"{MFCC},band=20")
    assert any("too narrow" in n and "east0_one.wav" in n for n in result.provenance.notes)
    assert (result.matrix + np.eye(6) > 0).all()
    write_audio(tmp_path / "two" / "a_one.wav", synthesise_word("aio"))
    write_audio(tmp_path / "two" / "b_one.wav", synthesise_word("aaaiiiooo"))
    with pytest.raises(cd.DialectError, match="too narrow"):
        cd.distances(tmp_path / "two", acoustic=f"{MFCC},band=2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--acoustic", f"{MFCC},layer=3"], "There is no layer 3"),
        (["--acoustic", f"{MFCC},refine=polish"], "trim+centre+units"),
        (["--acoustic", f"{MFCC},band=-1"], "at least 0"),
        (["--acoustic", MFCC, "--segment-distance", "pmi"], "--segment-distance is for wordlists"),
    ],
)
def test_invalid_options_are_rejected(arguments, message, atlas, cli):
    status, _, err = cli("distances", atlas, *arguments)
    assert status == 1
    assert message in err


def test_running_speech_is_rejected(atlas, tmp_path):
    write_audio(atlas / "east0_one.wav", np.zeros(61 * 8000), 8000)
    with pytest.raises(cd.DialectError, match=r"east0_one\.wav lasts 61 s.*TextGrid"):
        cd.distances(atlas, acoustic=MFCC)
    for name in ("ann", "bob"):
        write_audio(tmp_path / "speakers" / f"{name}.wav", synthesise_word("aio"))
    with pytest.raises(cd.DialectError, match=r"same words.*classifier"):
        cd.distances(tmp_path / "speakers", acoustic=MFCC)


@pytest.mark.slow
def test_the_layer_is_chosen_by_local_incoherence(model, tmp_path, requested_layers):
    directory, sites = write_atlas(tmp_path / "wav", 7), write_sites(tmp_path / "sites.csv", 7)
    automatic = cd.distances(directory, sites=sites, acoustic=f"dtw:model={model}")
    fixed = {
        layer: cd.distances(directory, sites=sites, acoustic=f"dtw:model={model},layer={layer}")
        for layer in (2, 3, 4)
    }
    best = min(fixed, key=lambda layer: cd.evaluate(fixed[layer]).local_incoherence)
    assert automatic.provenance.steps["distances"]["layer"] == best
    np.testing.assert_array_equal(automatic.matrix, fixed[best].matrix)
    assert requested_layers == [[2, 3, 4]] * 42


@pytest.mark.slow
def test_middle_layer_is_default_without_coordinates(atlas, model, requested_layers):
    result = cd.distances(atlas, acoustic=f"dtw:model={model}")
    assert "Using layer 3 of 6" in result.provenance.notes[0]
    assert requested_layers == [[3]] * 18


@pytest.mark.slow
def test_layer_sweep_uses_one_forward_pass(atlas, model, tmp_path, requested_layers):
    options = {"sites": write_sites(tmp_path / "sites.csv", 3)}
    sweep = cd.evaluate(atlas, acoustic=f"dtw:model={model}", layers=True, **options).layers
    assert requested_layers == [list(range(7))] * 18
    single_layer = cd.evaluate(atlas, acoustic=f"dtw:model={model},layer=5", **options)
    assert sweep[5].alpha == pytest.approx(single_layer.alpha)


@pytest.mark.slow
def test_embed_fills_the_cache_and_its_output_is_a_dataset(
    atlas, model, tmp_path, cli, requested_layers
):
    status, out, _ = cli("embed", atlas, "--model", model)
    assert (status, "18 recordings from 6 sites" in out) == (0, True)
    cd.distances(atlas, acoustic=f"dtw:model={model}")
    result = cd.embed(atlas, model=model)
    assert (len(requested_layers), result.uncached_take_count, result.vectors.shape) == (
        18,
        0,
        (6, 32),
    )
    for name in ("means.npz", "means.tsv"):
        result.write(tmp_path / name)
        saved = cd.load(tmp_path / name)
        assert saved.sites.ids == result.sites.ids
        np.testing.assert_allclose(saved.vectors, result.vectors, rtol=1e-5)


@dataclass(frozen=True)
class NameLengths:
    """A third-party plugin: the difference in length between the site names of two takes."""

    name: ClassVar[str] = "lengths"
    sign: int = 1

    def listen(self, speech):
        def compare_takes(takes):
            lengths = np.array([len(take.site) for take in takes], float)
            return takes, self.sign * abs(lengths[:, None] - lengths)

        return cd.AcousticDistances(words=map(compare_takes, speech.recordings.words.values()))


def test_third_party_plugin_output_is_averaged_and_validated(atlas):
    write_audio(atlas / "far-away_one.wav", synthesise_word("a"))
    assert get_distance(cd.distances(atlas, acoustic=NameLengths()), "east0", "far-away") == 3
    with pytest.raises(cd.PluginError, match='"lengths" returned a negative'):
        cd.distances(atlas, acoustic=NameLengths(sign=-1))
