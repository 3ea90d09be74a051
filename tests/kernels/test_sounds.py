import pytest

from cldfdialect.io.readers.segmentation import normalize_segment
from cldfdialect.kernels.sounds import SoundType, get_sound_type, sound_class


@pytest.mark.parametrize("segment", ["ʧ", "ʤː", "t͡ʂʰ", "d͡ʐ", "t̪͡s̪", "ʨʼ"])
def test_an_affricate_keeps_its_class_without_the_tie_bar(segment):
    assert sound_class(normalize_segment(segment)) == sound_class("ʦ") != sound_class("t")


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        ("a ɝ ᵻ ˈa ã {ə} ai̯", SoundType.VOWEL),
        ("t ɼ ʰp ⁿd {j} ç", SoundType.CONSONANT),
        ("⁵⁵ 55 214 ₂₁ ⁷ ˥˩ ꜒ ꜜ ↗", SoundType.TONE),
        ("★ 甲", SoundType.UNKNOWN),
    ],
)
def test_segments_have_expected_sound_type(segments, expected):
    assert {get_sound_type(segment) for segment in segments.split()} == {expected}


def test_ascii_and_superscript_tones_share_a_class():
    assert sound_class("35") == sound_class("³⁵") != sound_class("53")
