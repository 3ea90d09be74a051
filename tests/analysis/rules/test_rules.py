"""The recovery of sound laws from simulated and real atlases, and the outputs of `rules`."""

import json
import random

import numpy as np
import pycldf
import pytest

import cldfdialect as cd
from support import simulation
from support.builders import make_wordlist
from support.sound_laws import (
    find_edits,
    find_findings,
    generate_root,
    measure_recovery,
    simulate_laws,
)

LAWS = ["[p t k] > [ɸ θ x] / V_V", "s > ʃ / _[e i]", "a i > ɛ", "n > - / _#"]
EXPECTED = {"[ɸ θ x] : [p t k] / V_V", "ʃ : s / _[e i]", "ɛ : a i", "- : n / _#"}


@pytest.fixture(scope="module")
def atlas():
    return simulate_laws(1, LAWS, site_count=15, concept_count=300, noise=0.03).wordlist


@pytest.fixture(scope="module")
def result(atlas):
    return cd.rules(atlas, group="Area=North")


def get_findings(result):
    return {str(rule.pattern): rule for rule in result.by_group[0].rules if not rule.cautions}


def test_class_wide_conditioned_and_multi_segment_laws_are_recovered(result):
    findings = get_findings(result)
    assert findings.keys() == EXPECTED
    assert findings["[ɸ θ x] : [p t k] / V_V"].classes == ("voiceless stops",)
    assert findings["ʃ : s / _[e i]"].classes == ("before front vowels",)


def test_conservative_group_gets_the_mirrored_conditions(atlas):
    assert {str(pattern) for pattern in find_findings(atlas, group="Area=South")} == {
        "[p t k] : [ɸ θ x] / V_V",
        "s : ʃ / _[e i]",
        "a i : ɛ",
        "n : - / _#",
    }


def test_every_word_fits_its_rule_and_site_rates_follow_the_group(result):
    inside = result.groups.members[0].inside
    for rule in get_findings(result).values():
        for word in rule.words:
            assert find_edits(rule.pattern, [cell for cell in word.outside if cell != "-"])
        assert rule.site_rates[inside].min() > 0.6 > 0.3 > rule.site_rates[~inside].max()


def build_two_group_atlas(pairs):
    rows = [
        (site, f"c{index:03}", pair[site > "c"])
        for index, pair in enumerate(pairs)
        for site in "abcdef"
    ]
    return make_wordlist(rows)


def find_two_group_rules(pairs, **options):
    return get_findings(
        cd.rules(build_two_group_atlas(pairs), group="a,b,c", cognates="concept", **options)
    )


def test_exceptions_are_listed_and_lower_the_regularity():
    frames = [f"{c} {v} {{}} {w}" for c in "mnlr" for v in "aeio" for w in "aou"]
    random.Random(0).shuffle(frames)
    pairs = [(f.format("t" if n < 4 else "θ"), f.format("t")) for n, f in enumerate(frames[:20])]
    pairs += [(f"t {v} {c}",) * 2 for v in "aeiou" for c in "mnl"]
    (rule,) = find_two_group_rules(pairs).values()
    assert str(rule.pattern.environment) in ("V_", "V_V")
    assert len(rule.words) == 16
    assert [word.concept for word in rule.exceptions] == ["c000", "c001", "c002", "c003"]
    assert rule.regularity == pytest.approx(0.8, abs=0.05)


def test_no_condition_is_stated_where_the_change_never_fails():
    medial = [(f"{c} {v} ɦ ə", f"{c} {v} ɣ ə") for c in "mlr" for v in "aeiou"]
    initial = [(f"ɦ {v} {c}", f"x {v} {c}") for c in "mlr" for v in "aeio"]
    unchanged = [(f"ɦ u {c}",) * 2 for c in "ml"] + [(f"l {v} x t",) * 2 for v in "aeiou"]
    rules = find_two_group_rules(medial + initial + unchanged).values()
    (pattern,) = (rule.pattern for rule in rules if "ɣ" in rule.pattern.outside[0])
    assert find_edits(pattern, ["ɣ", "a", "n"])


def test_tone_conditions_a_change():
    pairs = [
        (f"{c} {'ɔ' if tone == '⁵⁵' else 'a'} {coda} {tone}", f"{c} a {coda} {tone}")
        for c in "ptkml"
        for coda in "nŋ"
        for tone in ("⁵⁵", "²¹", "³⁵")
    ]
    assert list(find_two_group_rules(pairs)) == ["ɔ : a / _ [tone ⁵⁵]"]


def test_stress_conditions_a_change(tmp_path):
    frames = [
        (f"ˈ{c}a{d}{{}}", f"{c}{{}}ˈ{d}a")[n % 2]
        for n, (c, d) in enumerate(zip("ptkmlbdgnrps", "mlrnsptkbdgk", strict=True))
    ]
    lines = ["Site\t" + "\t".join(f"c{index}" for index in range(len(frames)))]
    lines += [
        f"{s}\t" + "\t".join(f.format("ə" if s < "d" else "a") for f in frames) for s in "abcdef"
    ]
    (tmp_path / "atlas.tsv").write_text("\n".join(lines), encoding="utf-8")
    result = cd.rules(tmp_path / "atlas.tsv", group="a,b,c", cognates="concept")
    assert list(get_findings(result)) == ["ə : a / _ [-stress]"]


@pytest.mark.slow
def test_random_laws_are_recovered():
    precision, recall, errors = measure_recovery(range(100, 112))
    assert min(precision, recall) >= 0.9, errors


@pytest.mark.slow
def test_atlases_without_laws_have_no_rule():
    for seed in range(4):
        wordlist = simulate_laws(seed, []).wordlist
        assert find_findings(wordlist, group="Area=North") == []
        noise = simulation.make_atlas(*simulation.simulate_variants("none", seed, 30, 80))
        assert find_findings(noise, areas=3) == []


def test_reference_gives_arrows_and_no_reverse_rules(atlas):
    rng = random.Random(0)
    roots = [generate_root(rng) for _ in range(120)]
    rows = [
        (site, f"c{index}", " ".join(root).replace("u", "u" if site == "proto" else "o"))
        for index, root in enumerate(roots)
        for site in ("proto", "a", "b", "c")
    ]
    result = cd.rules(make_wordlist(rows), reference="proto", group="a,b")
    assert list(result.to_pandas().Rule) == ["u > o"]
    assert "u > o" in str(result)
    np.testing.assert_allclose(result.by_group[0].rules[0].site_rates, [1, 1, 1, 0])


def test_outputs(atlas, result, tmp_path):
    header = next(iter(result.render("tsv"))).split("\t")
    assert (
        header[:8] == "Group Inside Outside Context Concepts Exceptions Regularity Caution".split()
    )
    document = json.loads("".join(result.render("json")))
    assert {row["Rule"] for row in document["words"]} >= EXPECTED
    assert document["provenance"]["steps"]["rules"]["top"] == 10
    sites = cd.rules(atlas, group="Area=North", table="sites", top=1).to_pandas()
    assert (len(sites), sites.InGroup.sum()) == (15, 6)


@pytest.mark.slow
def test_cldf_output_has_the_rules(result, tmp_path):
    result.to_cldf(tmp_path / "output")
    dataset = pycldf.Dataset.from_metadata(tmp_path / "output" / "structure-metadata.json")
    assert {row["Rule"] for row in dataset["rules.csv"] if not row["Caution"]} == EXPECTED


def find_real_rules(path, **options):
    return get_findings(cd.rules(path, top=0, **options))


@pytest.mark.slow
def test_gorgia_is_one_rule(data):
    group = data / "tuscan" / "groups" / "gianelli_savoia_1.txt"
    pattern = next(
        iter(find_real_rules(data / "lexibank" / "alt", group=f"@{group}").values())
    ).pattern
    assert {str(member) for member in pattern.expand_sets()} >= {
        "ɸ : p / V_",
        "θ : t / V_",
        "h : k / V_",
    }


@pytest.mark.slow
def test_dutch_rules(data):
    directory = data / "gabmap"
    alignments = cd.align(directory / "Dutch613.txt", sites=directory / "Dutch613-sites.csv")
    assert "k : x / s_" in find_real_rules(alignments, group="Province=Fr")
    assert "ɦ : ɣ" in find_real_rules(alignments, group="Province=BeWv")
    assert "[m n ŋ] : ə / C_#" in find_real_rules(alignments, group="Province=Gn,Dr,Ov")
