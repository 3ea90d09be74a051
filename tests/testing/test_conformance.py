"""The built-in plugins pass the conformance kit, and each faulty plugin fails the matching
check.
"""

import numpy as np
import pytest

import cldfdialect as cd
from cldfdialect.registry.discovery import get_registry
from cldfdialect.testing import check_plugin

BUILT_INS = [(p.kind, p.name) for p in get_registry().plugins if p.package == "cldfdialect"]


@pytest.mark.parametrize(("kind", "name"), BUILT_INS)
@pytest.mark.slow
def test_builtin_plugin_conforms(tmp_path, kind, name):
    (tmp_path / "costs.tsv").write_text("a\tɔ\t0.2\nt\tθ\t0.3\n", encoding="utf-8")
    options = {"table": f":file={tmp_path / 'costs.tsv'}", "dtw": ":model=mfcc"}
    check_plugin(name + options.get(name, ""), kind)


class WrongShapeMetric:
    def score(self, counts):
        return counts.cross[1:]


class NondeterministicMetric:
    def score(self, counts):
        return counts.cross * np.random.default_rng().random()


class OrderDependentMetric:
    def score(self, counts):
        return np.triu(counts.cross)


class UnpicklableMetric:
    def __init__(self):
        self.scale = lambda values: values

    def score(self, counts):
        return self.scale(counts.cross)


class StatefulMeasure:
    longest = 0

    def compare(self, data):
        self.longest = max(self.longest, np.diff(data.wordlist.form_starts).max())
        return [(1 - np.eye(len(forms))) / self.longest for forms in data.forms]


class AsymmetricMeasure:
    def compare(self, data):
        for index, forms in enumerate(data.forms):
            yield np.tri(len(forms), k=-1) if index == 5 else 1 - np.eye(len(forms))


class SingleCharacterSegmentDistance:
    def costs(self, data):
        values = np.array([ord(segment) for segment in data.inventory])
        return np.abs(values[:, None] - values)


class OrderDependentAligner:
    def align(self, sets):
        for forms in sets.forms:
            width = max(map(len, forms))
            side = 1 if forms[0].sum() % 2 else -1
            yield np.array([np.pad(form, (0, width - len(form))[::side]) for form in forms])


class OrderDependentClusterer:
    def cluster(self, data):
        return [np.minimum(np.arange(len(data.sites)), count - 1) for count in data.area_counts]


class AsymmetricAcoustic:
    def listen(self, speech):
        return cd.AcousticDistances(matrix=np.tri(len(speech.sites), k=-1))


@pytest.mark.parametrize(
    ("plugin", "check"),
    [
        (WrongShapeMetric, "shapes"),
        (NondeterministicMetric, "determinism"),
        (OrderDependentMetric, "order"),
        (UnpicklableMetric, "pickling"),
        (StatefulMeasure, "determinism"),
        (AsymmetricMeasure, "symmetry"),
        (SingleCharacterSegmentDistance, "edge cases"),
        (OrderDependentAligner, "order"),
        (OrderDependentClusterer, "order"),
        pytest.param(AsymmetricAcoustic, "symmetry", marks=pytest.mark.slow),
    ],
)
def test_faulty_plugin_fails_check_with_advice(plugin, check):
    row_by_check = {row["Check"]: row for row in cd.plugins(check=plugin).to_table().to_records()}
    assert row_by_check[check]["Status"] == "FAILED"
    assert row_by_check[check]["Fix"]
    with pytest.raises(AssertionError, match=plugin.__name__):
        check_plugin(plugin)


def test_exit_status_reflects_conformance(cli, monkeypatch):
    assert cli("plugins", "--check", "npmi").status == 0
    monkeypatch.setattr("cldfdialect_npmi.Npmi.score", OrderDependentMetric.score)
    result = cli("plugins", "--check", "npmi")
    assert result.status == 1
    assert "does not conform" in result.out


def test_ambiguous_plugin_name_requires_kind(cli):
    assert "Specify --kind" in cli("plugins", "--check", "sca").err


def test_plugin_help_shows_options_defaults_and_citation(cli):
    output = " ".join(cli("plugins", "wieling-nerbonne").out.split())
    assert "threshold 0.5 a number" in output
    assert "Cite: Wieling" in output
