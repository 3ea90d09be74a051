"""Duplicate sites are not independent evidence."""

import random

import pytest

import cldfdialect as cd
from support.builders import make_wordlist
from support.noise import generate_word, list_site_ids, simulate_sound_change


def simulate_duplicated_noise():
    """Return 30 sites: 10 sites with random variants of 40 concepts, each entered three times."""
    rng, rows = random.Random(0), []
    for concept in range(40):
        stem = " ".join(generate_word(rng)[:3])
        forms = [f"{stem} {rng.choice('ae')}" for _ in range(10)]
        rows += [(f"s{site}", f"c{concept}", forms[site % 10]) for site in range(30)]
    return make_wordlist(rows)


def count_findings(result):
    return sum(not row["Caution"] for row in result.to_table().to_records())


@pytest.mark.slow
@pytest.mark.parametrize("analyse", [cd.shibboleths, cd.correspondences])
@pytest.mark.parametrize("options", [{}, {"areas": 2}, {"group": ["s0", "s10", "s20"]}])
def test_duplicated_noise_has_no_findings(analyse, options):
    assert count_findings(analyse(simulate_duplicated_noise(), **options)) == 0


@pytest.mark.parametrize("site_count", [2, 6, 20])
def test_uniform_areas_keep_their_correspondence(site_count):
    atlas = simulate_sound_change(site_count, site_count // 2)
    assert count_findings(cd.correspondences(atlas, group=list_site_ids(site_count // 2))) == 1
