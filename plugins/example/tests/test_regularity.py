import pytest

import cldfdialect as cd
from cldfdialect.testing import check_plugin


def test_plugin_conforms():
    check_plugin("regularity")


def test_regular_correspondence_outranks_sporadic_change(tmp_path):
    atlas = tmp_path / "atlas.tsv"
    atlas.write_text(
        "\tone\ttwo\tthree\tfour\nnorth\tθamo\tθilo\tθuno\tθeru\nsouth\ttamo\ttilo\ttuno\ttero\n",
        encoding="utf-8",
    )
    result = cd.correspondences(
        atlas, group="north", metric="regularity:prior=1", cognates="concept", min_frequency=1
    )
    scores = {pair.pair: pair.characteristicness for pair in result.by_group[0].pairs}
    assert scores == pytest.approx({"θ : t": 4 / 5, "u : o": 1 / 5})
