"""Recovery of known areas and sound changes from simulated atlases."""

import random

import pytest
from cldfdialect_demo.generator import CENTRES, CHANGES, CONSONANTS, Change

import cldfdialect as cd
from support.builders import simulate_wordlist


def get_unflagged_pairs(entry):
    return {(p.inside, p.outside): p for p in entry.pairs if not p.cautions}


def test_demo_areas_and_changes_are_recovered():
    result = cd.correspondences("demo", context=True)
    true_areas = dict(
        zip(result.groups.sites.ids, result.groups.sites.columns["Area"], strict=True)
    )
    assert len(result.by_group) == len(CENTRES)
    for entry in result.by_group:
        (area,) = {true_areas[site] for site in result.groups.sites.get_ids(entry.group.inside)}
        pairs = get_unflagged_pairs(entry)
        innovations = {(c.target, c.source): c.environment for c in CHANGES if c.area == area}
        retained = {(c.source, c.target) for c in CHANGES if c.area != area}
        assert innovations.keys() <= pairs.keys() <= innovations.keys() | retained
        for pair, environment in innovations.items():
            context = pairs[pair].context
            assert (context.environment if context else "_") == environment


def measure_context_recovery(atlas_count):
    """Return precision and recall of (pair, environment) over random simulated sound changes."""
    true_positive_count = reported_count = expected_count = 0
    for seed in range(atlas_count):
        rng = random.Random(seed)
        targets = zip(rng.sample(CONSONANTS[:6], 3), "θxɸ", strict=True)
        changes = [Change("North", s, t, rng.choice(["V_V", "#_", "_"])) for s, t in targets]
        changes.append(Change("North", rng.choice("nr"), rng.choice("-ŋ"), "_#"))
        atlas = simulate_wordlist(seed=seed, changes=changes, concepts=200)
        entry = cd.correspondences(atlas, group="Area=North", context=True).by_group[0]
        actual = {
            (*pair, p.context.environment)
            for pair, p in get_unflagged_pairs(entry).items()
            if p.context
        }
        expected = {(c.target, c.source, c.environment) for c in changes if c.environment != "_"}
        true_positive_count, reported_count, expected_count = (
            true_positive_count + len(actual & expected),
            reported_count + len(actual),
            expected_count + len(expected),
        )
    return true_positive_count / reported_count, true_positive_count / expected_count


@pytest.mark.slow
def test_conditioned_changes_are_recovered_with_context():
    precision, recall = measure_context_recovery(20)
    print(f"precision {precision:.2f}, recall {recall:.2f}")
    assert precision >= 0.9
    assert recall >= 0.9


@pytest.mark.slow
def test_p_values_of_saved_areas_allow_for_selection(tmp_path):
    cd.cluster("demo").write(tmp_path / "areas.json")
    assert cd.correspondences("demo", groups=tmp_path / "areas.json").held_out
    assert cd.correspondences(cd.cluster("demo")).held_out
    assert not cd.correspondences("demo", groups="Area").held_out


@pytest.mark.slow
def test_continuum_region_is_significant_only_under_shuffle_null():
    false_positive_count = 0
    for seed in range(10):
        atlas = cd.align(simulate_wordlist(structure="continuum", seed=seed))
        shuffled, spatial = (
            cd.correspondences(atlas, group="Area=North", null=null).by_group[0]
            for null in ("shuffle", "spatial")
        )
        assert shuffled.pairs[0].p < 0.01
        assert spatial.chance > shuffled.chance
        false_positive_count += spatial.pairs[0].p < 0.05
    assert false_positive_count <= 2  # P(more than 2) is about 1/90.


def test_limburg_uvular_r_is_significant_despite_rare_pairs(data):
    result = cd.correspondences(data / "gabmap" / "Nederlands-ipa.txt")
    assert any(("ʀ", "r") in get_unflagged_pairs(entry) for entry in result.by_group)


@pytest.mark.parametrize(
    "metric", ["contrast", "npmi", "npmi-published", "wieling-nerbonne", "log-odds"]
)
def test_metric_recovers_changes_with_confidence_intervals(metric):
    entry = cd.correspondences("demo", group="Area=North", metric=metric, resamples=40).by_group[0]
    assert {("θ", "t"), ("ø", "o"), ("ɣ", "g")} <= get_unflagged_pairs(entry).keys()
    assert all(
        p.low <= p.characteristicness + 1e-9 and p.high > 0
        for p in get_unflagged_pairs(entry).values()
    )


@pytest.mark.slow
def test_shibboleths_are_significant_only_for_true_areas():
    def get_significant_groups(**options):
        rows = (
            cd.shibboleths(simulate_wordlist(sites=30, concepts=60, **options))
            .to_table()
            .to_records()
        )
        return {row["Group"] for row in rows if not row["Caution"]}

    assert sum(bool(get_significant_groups(seed=seed, structure="none")) for seed in range(20)) <= 1
    assert len(get_significant_groups(structure="areas")) == len(CENTRES)
