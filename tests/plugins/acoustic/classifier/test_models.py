"""Chunk embedding with a tiny random model of each supported kind."""

import sys

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect_acoustic.classifier.language_id import LanguageIdentifier
from support.audio import write_model
from support.corpora import run_classifier, save_speech, synthesise_vowel

pytestmark = pytest.mark.slow

HYPERPARAMETERS = """
compute_features: !new:speechbrain.lobes.features.Fbank {n_mels: 24}
mean_var_norm: !new:speechbrain.processing.features.InputNormalization {norm_type: sentence}
embedding_model: !new:speechbrain.lobes.models.Xvector.Xvector
    {in_channels: 24, tdnn_channels: [8, 8, 8, 8, 8], lin_neurons: 12}
modules:
    compute_features: !ref <compute_features>
    mean_var_norm: !ref <mean_var_norm>
    embedding_model: !ref <embedding_model>
    classifier: !new:torch.nn.Identity
pretrainer: !new:speechbrain.utils.parameter_transfer.Pretrainer
    loadables: {embedding_model: !ref <embedding_model>}
"""


def classify_two_pitches(directory, options):
    for number in range(10):
        path = directory / "audio" / "AB"[number // 5] / f"s{number}" / "story.wav"
        save_speech(path, 100 + 150 * (number // 5) + number / 10, annotate=False)
    return run_classifier(
        directory / "audio", f"{options},probes=false,controls=false", groups=None
    )


def test_a_transformer_embeds_chunks(tmp_path):
    pytest.importorskip("transformers")
    write_model(tmp_path / "model")
    assert classify_two_pitches(tmp_path, f"model={tmp_path / 'model'}").matrix[0, 1] >= 0.9


# Published models name their repository, and take their weights from there.
PUBLISHED_PATHS = """\
    paths: {embedding_model: !ref <pretrained_path>/embedding_model.ckpt}
pretrained_path: /no/such/directory
"""


@pytest.mark.parametrize("paths", ["", PUBLISHED_PATHS], ids=["plain", "published"])
def test_a_speechbrain_classifier_embeds_chunks(paths, tmp_path):
    pytest.importorskip("speechbrain")
    import torch
    from hyperpyyaml import load_hyperpyyaml

    torch.manual_seed(0)
    directory = tmp_path / "model"
    directory.mkdir()
    (directory / "hyperparams.yaml").write_text(HYPERPARAMETERS + paths)
    model = load_hyperpyyaml(HYPERPARAMETERS)["embedding_model"]
    torch.save(model.state_dict(), directory / "embedding_model.ckpt")
    assert classify_two_pitches(tmp_path, f"speechbrain={directory},trust=true").matrix[0, 1] >= 0.9


def test_incompatible_torchaudio_raises_dialect_error(tmp_path, monkeypatch):
    (tmp_path / "speechbrain.py").write_text("raise OSError('Could not load this library')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "speechbrain", raising=False)
    with pytest.raises(cd.DialectError, match="torchaudio"):
        LanguageIdentifier.from_name(str(tmp_path))([synthesise_vowel(120, 1)])


def test_pooled_wav2vec_equals_speechbrain_modules(tmp_path):
    pytest.importorskip("speechbrain")
    import torch
    import transformers
    from speechbrain.integrations.huggingface.wav2vec2 import Wav2Vec2
    from speechbrain.lobes.models.ECAPA_TDNN import AttentiveStatisticsPooling

    write_model(tmp_path)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(tmp_path)
    encoder = Wav2Vec2(str(tmp_path), str(tmp_path / "cache"), output_norm=True, freeze=True)
    pooling = AttentiveStatisticsPooling(32, 4).eval()
    # Older releases of torch, such as the one that saved the model, used these names.
    old_names = {
        name.replace("parametrizations.weight.original0", "weight_g").replace(
            "parametrizations.weight.original1", "weight_v"
        ): weights
        for name, weights in encoder.state_dict().items()
    }
    torch.save(old_names, tmp_path / "wav2vec2.ckpt")
    head = torch.nn.ModuleList([pooling, torch.nn.Linear(64, 3)])
    torch.save(head.state_dict(), tmp_path / "model.ckpt")

    waveform = synthesise_vowel(120, 1).astype(np.float32)
    expected = pooling(encoder(torch.from_numpy(waveform)[None]).mT).detach().numpy().ravel()
    (embedding,) = LanguageIdentifier.from_name(str(tmp_path))([waveform])
    assert embedding == pytest.approx(expected, abs=1e-4)
