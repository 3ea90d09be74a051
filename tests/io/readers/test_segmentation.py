import random
import unicodedata

import pytest

from cldfdialect.io.readers.segmentation import normalize_segment, parse_segments, segment
from cldfdialect.io.readers.segmentation.notation import segment_forms
from cldfdialect.io.readers.segmentation.profile import Profile
from cldfdialect.io.readers.segmentation.xsampa import convert_xsampa
from cldfdialect.model.forms import format_segments

# Input text and expected segments. A stress mark precedes the stressed segment.
IPA_CASES = [
    # diacritics and length
    ("hus", "h u s"),
    ("kʰãːt̪", "kʰ ãː t̪"),
    ("bro̝ˑə̆t", "b r o̝ˑ ə̆ t"),
    ("aː\u0303", "ãː"),
    ("tːʰa", "tʰː a"),
    ("ə˞", "ɚ"),
    ("hœys", "h œ y s"),
    ("otto", "o t t o"),
    # tie bars and ligatures
    ("t͡ʃa", "tʃ a"),
    ("t͜ʃa", "tʃ a"),
    ("baʧːio", "b a tʃː i o"),
    ("tʃa", "t ʃ a"),
    ("k͡pʷa", "kpʷ a"),
    ("t̪͡s̪a", "t̪s̪ a"),
    ("ha͡ʊs", "h aʊ s"),
    ("c͡͡çɛ", "cç ɛ"),
    ("\u0361tsa", "t s a"),
    ("at\u0361", "a t"),
    # prefix modifiers
    ("saⁿda", "s a ⁿd a"),
    ("ᵐba", "ᵐb a"),
    ("aᵑɡa", "a ᵑg a"),
    ("hɪdⁿn̩", "h ɪ dⁿ n̩"),
    ("saⁿ", "s aⁿ"),
    ("haʰta", "h a ʰt a"),
    ("akʰta", "a kʰ t a"),
    ("ˀna ʰka", "ˀn a + ʰk a"),
    # stress
    ("ˈkaza", "k ˈa z a"),
    ("kˈaza", "k ˈa z a"),
    ("ˌæftɚˈnun", "ˌæ f t ɚ n ˈu n"),
    ("ˈˈnuːɾɑˌʋinn̩", "n ˈˈuː ɾ ɑ ʋ ˌi n n̩"),
    ("ˈpi̯ede", "p i̯ ˈe d e"),
    ("ˈvl̩ka", "v ˈl̩ k a"),
    ("ˈpst a", "ˈp s t + a"),
    ("ak'kanto", "a k k ˈa n t o"),
    # tones
    ("ma⁵⁵", "m a ⁵⁵"),
    ("ma˨˩˦ma˥", "m a ˨˩˦ m a ˥"),
    ("ma214", "m a 214"),
    ("mǎ", "m ǎ"),
    # boundaries
    ("a casa", "a + c a s a"),
    ("a_bːaʃo", "a + bː a ʃ o"),
    (" a \u00a0- b+", "a + b"),
    ("ka.za", "k a z a"),
    # substitute characters
    ("ɡa:", "g aː"),
    ("k’a", "kʼ a"),
    ("kʼa", "kʼ a"),
    ("ka\u200bt", "k a t"),
    # LAMSAS
    ("ə$ɫɪ˗t̬ɫ$we˅{ə}z", "ə + ɫ ɪ˗ t̬ ɫ + w e˅ {ə} z"),
    ("ˈnu˗˃·n", "n ˈu˗˃ˑ n"),
    ("ˈn{ɪ˄}u", "n {ɪ˄} ˈu"),
    ("o{ʊ}·v", "o {ʊˑ} v"),
    # unknown symbols are preserved
    ("HUS", "H U S"),
    ("HAUS", "H A U S"),
    ("=ga", "= g a"),
    ("h☃s", "h ☃ s"),
]
SUPPLIED_CASES = [
    ("+ m a", "m a"),
    ("m a + + t", "m a + t"),
    ("m a _", "m a"),
    ("tʃː ts ai g", "tʃː ts ai g"),
    ("ḙ/e̯ j:", "e̯ jː"),
    ("t.s a", "ts a"),
    ("t͡ʃ ʧ ɡ", "tʃ tʃ g"),
    ("ˈk a s a", "k ˈa s a"),
    ("ˌ k a ˈ s a", "k ˌa s ˈa"),
    ("k' a", "kʼ a"),
    ("m a ⁵⁵/²¹", "m a ²¹"),
]
XSAMPA_CASES = [
    (r'"v\E:\rk_h', "ʋ ˈɛˑ r kʰ"),
    ("t_SaI_^", "tʃ a ɪ̯"),
    ("tsa", "t s a"),
    ("als", "a l s"),
    (r"r\`@`", "ɻ ɚ"),
    ("b_<A~n=", "ɓ ɑ̃ n̩"),
    ("%a_F?", "ˌâ ʔ"),
    (r"j\{}", "ʝ æ ʉ"),
]


@pytest.mark.parametrize("normal_form", ["NFC", "NFD"])
@pytest.mark.parametrize(("text", "expected"), IPA_CASES)
def test_ipa_is_segmented_in_both_normal_forms(text, expected, normal_form):
    form = segment(unicodedata.normalize(normal_form, text))
    assert format_segments(form) == unicodedata.normalize("NFC", expected)


@pytest.mark.parametrize(("tokens", "expected"), SUPPLIED_CASES)
def test_supplied_segments_are_normalized_but_not_split(tokens, expected):
    assert format_segments(parse_segments(tokens.split())) == expected


@pytest.mark.parametrize(("text", "expected"), XSAMPA_CASES)
def test_xsampa_converts_to_ipa(text, expected):
    assert format_segments(segment(convert_xsampa(text))) == unicodedata.normalize("NFC", expected)


def test_xsampa_letters_agree_with_linse():
    from linse.sampa import SAMPA

    letters = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789@{}&?"]
    letters += [
        key for key in SAMPA if len(key) == 2 and key[1] in "\\`" and key[0] in "BGHJKLMNRXhlprsvz3"
    ]
    assert [key for key in letters if convert_xsampa(key) != SAMPA[key]] == [
        "H`"
    ]  # Specific to linse.


def test_stress_is_stored_separately_from_segments():
    assert segment("ˈkaza").segments == segment("kaˈza").segments == segment("kaza").segments
    assert [segment(text).stress for text in ("ˈkaza", "kaˌza", "ˈˈka", "ka")] == [
        (0, 1, 0, 0),
        (0, 0, 0, 2),
        (0, 3),
        (),
    ]


@pytest.mark.parametrize(
    ("forms", "expected", "note"),
    [
        (["k'a", "at'"], ["kʼ a", "a tʼ"], "ejective mark"),
        (["ak'ka", "'ka"], ["a k k ˈa", "k ˈa"], "stress mark"),
        (["t`u|ɪ", "ɪ'tæ{'t}", "{r‿ɺ}"], ["tʰ u ɪ", "ɪ ˀt æ {ˀt}", "{rɺ}"], "LAMSAS"),
    ],
)
def test_ambiguous_symbols_are_resolved_per_dataset(forms, expected, note):
    transcriptions, notes = segment_forms(forms)
    assert list(map(format_segments, transcriptions)) == expected
    assert note in notes[0]


@pytest.mark.slow
def test_segmentation_of_random_text_is_idempotent():
    rng = random.Random(1)
    alphabet = "ptknsaiuə̯̩̃͡ːʰⁿˈˌ'.+ _{}⁵5/˞=☃ʧɡ:\u200b\u0334l"
    for _ in range(20_000):
        text = "".join(rng.choices(alphabet, k=rng.randint(0, 8)))
        form = segment(text)
        assert len(form.stress) in (0, len(form.segments))
        assert all(normalize_segment(token) == token != "" for token in form.segments), text
        assert parse_segments(format_segments(form).split()) == form, text
        assert segment(unicodedata.normalize("NFD", text)) == form, text


def test_profile_agrees_with_the_segments_package(tmp_path):
    from segments import Profile as Oracle
    from segments import Tokenizer

    graphemes = {
        "a": "a",
        "aa": "aː",
        "s": "s",
        "sch": "ʃ",
        "ch": "x",
        "c": "k",
        "h": "h",
        "x": "k s",
    }
    path = tmp_path / "orthography.tsv"
    path.write_text(
        "Grapheme\tIPA\n" + "".join(f"{g}\t{s}\n" for g, s in graphemes.items()), "utf-8"
    )
    profile, oracle = Profile(path), Tokenizer(Oracle.from_file(path))
    rng = random.Random(2)
    for _ in range(500):
        word = "".join(rng.choices("aschx", k=rng.randint(1, 8)))
        assert format_segments(profile.segment_form(word)) == oracle(word, column="IPA")


def test_profile_supports_anchors_null_and_unmapped_characters(tmp_path):
    path = tmp_path / "orthography.csv"
    path.write_text("Grapheme,IPA\nd,d\nd$,t\n^s,z\ns,s\nh,NULL\né,e\n", "utf-8")
    profile = Profile(path)
    assert format_segments(profile.segment_form("se\u0301hds qd")) == "z e d s + q t"
    assert profile.unmapped == {"q"}


def test_profile_segments_long_form_with_overlapping_graphemes(tmp_path):
    path = tmp_path / "orthography.csv"
    path.write_text("Grapheme,IPA\na,a\naa,aː\n", "utf-8")
    assert Profile(path).segment_form("a" * 2001).segments == ("aː",) * 1000 + ("a",)
