import json

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.analysis.contrast.stretches import compute_explained_variance, find_peak_steps
from support.audio import RATE, synthesise_word, write_audio

MFCC = "dtw:model=mfcc"
EAST = ",".join(f"east{number}" for number in range(6))
#: The western and the eastern vowels. Each word has five, of equal length.
WORDS = {
    "first": ("ioaeu", "aoaeu"),
    "fourth": ("oeaio", "oeauo"),
    "same": ("uaeoi", "uaeoi"),
}
LEADING_SECONDS = 0.3


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wav")
    for side, number in np.ndindex(2, 6):
        for item, vowels in WORDS.items():
            samples = synthesise_word(vowels[side], [side, number, len(item)])
            path = directory / f"{('west', 'east')[side]}{number}_{item}.wav"
            write_audio(path, np.pad(samples, (round(LEADING_SECONDS * RATE), 0)))
    return directory


@pytest.fixture(scope="module")
def result(atlas):
    return cd.contrast(atlas, acoustic=MFCC, group=EAST)


@pytest.mark.parametrize(("concept", "segment_index"), [("first", 0), ("fourth", 3)])
def test_stretch_is_the_planted_segment(concept, segment_index, result):
    (contrast,) = (c for c in result.contrasts if c.concept == concept)
    assert contrast.p_value < 0.02
    assert {e.take.site[:4] for e in contrast.inside_examples} == {"east"}
    assert {e.take.site[:4] for e in contrast.outside_examples} == {"west"}
    for example in (*contrast.inside_examples, *contrast.outside_examples):
        segment_seconds = (example.word_interval[1] - LEADING_SECONDS) / 5
        start, end = (np.array(example.stretch) - LEADING_SECONDS) / segment_seconds
        assert segment_index < (start + end) / 2 < segment_index + 1
        assert end - start < 2.5  # The formant transitions into the neighbours also differ.


def test_word_without_a_difference_ranks_last_and_is_not_significant(result):
    assert result.contrasts[-1].concept == "same"
    assert result.contrasts[-1].p_value > 0.05


def test_explained_variance_equals_that_of_a_least_squares_fit():
    frames, inside = np.random.default_rng(0).normal(size=(11, 4, 3)), np.arange(11) < 4
    design = np.column_stack([inside, ~inside]).astype(float)
    expected = [
        1 - np.linalg.lstsq(design, step)[1].sum() / (11 * step.var(axis=0).sum())
        for step in frames.swapaxes(0, 1)
    ]
    np.testing.assert_allclose(compute_explained_variance(frames, inside[None])[0], expected)


def test_stretch_is_the_contiguous_run_around_the_peak():
    assert find_peak_steps(np.array([0.8, 0.1, 0.6, 0.9, 0.7, 0.2])) == range(2, 5)
    assert find_peak_steps(np.zeros(3)) == range(3)


@pytest.mark.slow
def test_clustered_areas_have_no_p_value(atlas):
    table = cd.contrast(atlas, acoustic=MFCC, areas=2, top=1).to_pandas()
    assert len(table) == 2
    assert table.P.isna().all()


@pytest.mark.slow
def test_command_writes_the_figure_and_the_takes(atlas, cli, tmp_path):
    arguments = "contrast", atlas, "--acoustic", MFCC, "--group", EAST, "--concept", "fourth"
    assert cli(*arguments, "--output", tmp_path / "a.svg")[0] == 0
    assert "Where fourth differs" in (tmp_path / "a.svg").read_text()
    takes = json.loads(cli(*arguments, "--format", "json")[1])["takes"]
    assert [take["Side"] for take in takes] == ["inside"] * 3 + ["outside"] * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "east0"}, "larger `group`"),
        ({"control": "Fieldworker"}, "does not support"),
        ({"concept": "absent"}, "absent"),
        ({"acoustic": "classifier"}, "does not align"),
        ({"acoustic": f"{MFCC},band=3"}, "distances only"),
    ],
)
def test_invalid_options_are_rejected(options, message, atlas):
    with pytest.raises(cd.DialectError, match=message):
        cd.contrast(atlas, **{"acoustic": MFCC, "group": EAST, **options})
