"""Rows that are utterances: no speaker may be on both sides of a split."""

import numpy as np
import pytest

import cldfdialect as cd
from support.corpora import join_notes, run_classifier, save_speech


@pytest.fixture
def utterances(tmp_path):
    """Write 5 utterances each of 24 distinct voices, whose two regions do not differ."""
    rng = np.random.default_rng(0)
    vectors = np.repeat(rng.normal(size=(24, 40)), 5, axis=0) + rng.normal(0, 0.1, (120, 40))
    np.savez(tmp_path / "vectors.npz", speakers=[f"u{n}" for n in range(120)], embeddings=vectors)

    def classify_utterances(column, options=""):
        rows = [f"u{n},v{n // 5},{'AB'[n // 60]}" for n in range(120)]
        (tmp_path / "sites.csv").write_text("\n".join([f"ID,{column},Region", *rows]))
        return run_classifier(
            tmp_path / "vectors.npz", f"controls=false{options}", sites=tmp_path / "sites.csv"
        )

    return classify_utterances


@pytest.mark.parametrize(
    ("column", "options"), [("Speaker", ""), ("client_id", ""), ("Voice", ",speaker=Voice")]
)
def test_named_speakers_do_not_leak_across_folds(column, options, utterances):
    result = utterances(column, options)
    assert result.matrix[0, 1] < 0.7
    assert "120 rows into the 24 speakers" in join_notes(result)


def test_pooling_can_be_disabled(utterances):
    assert utterances("Speaker", ",speaker=none").matrix[0, 1] > 0.9
    with pytest.raises(cd.DialectError, match='speaker names "Voice"'):
        utterances("Speaker", ",speaker=Voice")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "speaker_count"), [("v{voice}", 6), ("session1", 12)])
def test_manifest_speakers_are_pooled_unless_they_span_regions(name, speaker_count, tmp_path):
    rows = ["Site,Speaker,File"]
    for n in range(12):
        save_speech(tmp_path / f"u{n}.wav", 100 + 10 * n, annotate=False)
        rows.append(f"u{n},{name.format(voice=n // 2)},u{n}.wav")
    (tmp_path / "manifest.csv").write_text("\n".join(rows))
    options = "model=mfcc,probes=false,controls=false,min_speakers=3"
    regions = {f"u{n}": "AB"[n // 6] for n in range(12)}
    result = run_classifier(tmp_path / "manifest.csv", options, regions)
    assert result.tables["accuracies"].to_records()[0]["Speakers"] == speaker_count
