"""Which words and variants are findings."""

import random

import pytest

import cldfdialect as cd
from support.builders import make_wordlist
from support.noise import list_site_ids, simulate_noise, simulate_sound_change


def get_cautions(result):
    return {row["Caution"] for row in result.to_table().to_records()}


def test_clear_split_is_found_with_many_sites_and_untested_with_few():
    assert get_cautions(cd.shibboleths(simulate_sound_change(20, 10))) == {None}
    result = cd.shibboleths(simulate_sound_change(6, 3))
    assert get_cautions(result) == {"untested"}
    assert "so few sites" in " ".join(result.to_text().split())


@pytest.mark.parametrize(("site_count", "changed_count"), [(8, 4), (10, 3), (19, 6)])
def test_recurrent_split_is_found_in_small_survey(site_count, changed_count):
    atlas = simulate_sound_change(site_count, changed_count)
    assert get_cautions(cd.shibboleths(atlas, group=list_site_ids(changed_count))) == {None}
    assert get_cautions(cd.shibboleths(atlas, areas=2)) == {None}


def build_partly_split_rows():
    """Return rows of 12 sites: 15 concepts separate the first five, and 15 are noise."""
    rng = random.Random(0)
    return [
        (f"s{site}", f"c{concept}", "k a" if is_changed else "t a")
        for concept in range(30)
        for site in range(12)
        for is_changed in [site < 5 if concept < 15 else rng.random() < 0.5]
    ]


def test_table_lists_findings_of_both_kinds_first():
    atlas = make_wordlist(build_partly_split_rows())
    table = cd.shibboleths(atlas, group=list_site_ids(5), top=0).to_pandas()
    assert table["Caution"].notna().is_monotonic_increasing
    assert set(table[table["Caution"].isna()]["Kind"]) == {"word", "variant"}
    assert table["Caution"].notna().any()


def test_p_values_do_not_depend_on_row_order():
    rows = build_partly_split_rows()
    first, second = (
        cd.shibboleths(make_wordlist(ordered), group=list_site_ids(5), top=0)
        .to_pandas()
        .query("Kind == 'word'")
        .set_index("Concept")["P"]
        .to_dict()
        for ordered in (rows, rows[::-1])
    )
    assert first == pytest.approx(second)


def test_variant_of_minority_is_no_finding():
    group = cd.shibboleths(simulate_sound_change(60, 12), group=list_site_ids(30)).by_group[0]
    assert {variant.caution for variant in group.variants} == {"minority"}


def test_failed_reclustering_is_untested_and_gives_reason():
    rows = [(f"s{site}", "only", "p a" if site < 15 else "k u") for site in range(30)]
    result = cd.shibboleths(make_wordlist(rows), areas=2)
    assert get_cautions(result) == {"untested"}
    assert "too few concepts" in " ".join(result.to_text().split())


def test_table_does_not_depend_on_seed():
    atlas = simulate_noise(0, 30)
    first, second = (cd.shibboleths(atlas, areas=2, seed=seed).to_pandas() for seed in (1, 2))
    assert first.equals(second)


@pytest.mark.slow
def test_noise_rarely_gives_findings():
    named_count = clustered_count = 0
    for seed in range(20):
        distances = cd.distances(simulate_noise(seed, 30))
        named_count += None in get_cautions(cd.shibboleths(distances, group=list_site_ids(10)))
        clustered_count += None in get_cautions(cd.shibboleths(distances))
    assert max(named_count, clustered_count) <= 1
