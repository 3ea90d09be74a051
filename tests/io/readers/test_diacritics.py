import pytest

import cldfdialect as cd


@pytest.fixture
def narrow_path(tmp_path):
    path = tmp_path / "atlas.csv"
    path.write_text(
        "Site,cat,four,five\nA,ˈkʰãːt̪⁵⁵,fo˅ɚ,fa˃ˑ{ɪ˗}v\nB,ˈkat⁵⁵,foɚˑ,faɪv\nC,ˈkat²¹,fo{ə}\n",
        "utf-8",
    )
    return path


def test_strip_retains_letters_tones_stress_and_rhoticity(narrow_path):
    forms = cd.load(narrow_path, diacritics="strip").to_pandas()
    assert set(forms.Segments) == {"k ˈa t ⁵⁵", "k ˈa t ²¹", "f o ɚ", "f o ə", "f a ɪ v"}
    assert set(forms.Form[forms.Concept == "five"]) == {"faɪv"}


@pytest.mark.parametrize("source", ["path", "loaded", "cldf"])
def test_strip_applies_to_every_source_and_is_recorded(narrow_path, source):
    dataset = narrow_path if source == "path" else cd.load(narrow_path)
    if source == "cldf":
        dataset = dataset.to_cldf(narrow_path.parent / "cldf")
    distances = cd.distances(dataset, diacritics="strip")
    assert distances.matrix[0, 1] == 0 < distances.matrix[0, 2]
    assert distances.provenance.steps["load"]["diacritics"] == "strip"
    assert cd.distances(dataset).matrix[0, 1] > 0


def test_inapplicable_diacritics_option_raises(narrow_path):
    with pytest.raises(cd.DialectError, match="Load the file again"):
        cd.load(cd.load(narrow_path, diacritics="strip"), diacritics="keep")
    with pytest.raises(cd.DialectError, match="holds categories"):
        cd.load(narrow_path, data="categories", diacritics="strip")
