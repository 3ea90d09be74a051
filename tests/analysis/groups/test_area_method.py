"""Areas carry their method through every format, and are found again with it."""

import json

import numpy as np
import pandas
import pytest

import cldfdialect as cd
from cldfdialect.analysis.groups.cross_validation import ReclusteringError, make_reclusterer
from cldfdialect.analysis.groups.resolution import build_partition_groups
from cldfdialect.io.area_method import format_method_cell, parse_method_cell
from cldfdialect.kernels.agreement import compute_adjusted_rand_index
from cldfdialect.model.area_method import AreaMethod
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect_cluster.linkages import Ward

SITE_COUNT, CONCEPT_COUNT = 12, 10
VOWEL_AREAS = np.arange(SITE_COUNT) // 6
FOLD = np.arange(CONCEPT_COUNT) % 2 == 0


class Unregistered:
    name = "unregistered"

    def cluster(self, data):
        return Ward().cluster(data)


def write_atlas(path, has_form=lambda site, concept: True):
    """Write an atlas whose vowels split the sites in halves, and its consonants by parity."""
    lines = ["Site," + ",".join(f"c{concept}" for concept in range(CONCEPT_COUNT))]
    for site in range(SITE_COUNT):
        form = ("p{}tk", "b{}dg")[site % 2].format("ao"[VOWEL_AREAS[site]])
        cells = [form if has_form(site, concept) else "" for concept in range(CONCEPT_COUNT)]
        lines.append(f"s{site:02}," + ",".join(cells))
    path.write_text("\n".join(lines), encoding="utf-8")
    return cd.load(path)


@pytest.fixture
def atlas(tmp_path):
    return write_atlas(tmp_path / "atlas.csv")


def build_reclusterer(atlas, spec, clusterer=None):
    groups = build_partition_groups(atlas.sites, spec, atlas.provenance)
    return make_reclusterer(groups, atlas, clusterer, ExecutionConfig())


def save_areas(areas, format, directory):
    if format in ("object", "pandas"):
        return areas if format == "object" else areas.to_pandas()
    path = directory / f"areas.{format}"
    areas.to_cldf(path) if format == "cldf" else areas.write(path)
    return path


@pytest.mark.parametrize("format", ["object", "pandas", "json", "tsv", "cldf"])
def test_areas_are_found_again_with_their_options(atlas, format, tmp_path):
    areas = cd.cluster(atlas, only="vowels", areas=2, clusterer="ward")
    assignment = build_reclusterer(atlas, save_areas(areas, format, tmp_path))(FOLD)
    assert compute_adjusted_rand_index(assignment, VOWEL_AREAS) == 1


def test_json_without_method_field_uses_its_provenance(atlas, tmp_path):
    path = save_areas(cd.cluster(atlas, only="vowels", areas=2), "json", tmp_path)
    document = json.loads(path.read_text())
    del document["area_method"]
    path.write_text(json.dumps(document))
    assert compute_adjusted_rand_index(build_reclusterer(atlas, path)(FOLD), VOWEL_AREAS) == 1


def test_excluded_sites_stay_excluded(atlas, tmp_path):
    path = save_areas(cd.cluster(atlas, areas=2, exclude="s00"), "tsv", tmp_path)
    assert (build_reclusterer(atlas, path)(FOLD) < 0).tolist() == [True] + [False] * 11


def test_plugin_object_is_used_or_reported_as_missing(atlas, tmp_path):
    plugin = Unregistered()
    areas = cd.cluster(atlas, only="vowels", areas=2, clusterer=plugin)
    assert areas.area_method.clusterer is plugin
    path = save_areas(areas, "json", tmp_path)
    for reclusterer in (build_reclusterer(atlas, areas), build_reclusterer(atlas, path, plugin)):
        assert compute_adjusted_rand_index(reclusterer(FOLD), VOWEL_AREAS) == 1
    with pytest.raises(ReclusteringError, match=r"cannot be restored.*unregistered"):
        build_reclusterer(atlas, path, "ward")(FOLD)


def test_method_that_gives_other_areas_raises(atlas):
    table = cd.cluster(atlas, areas=2).to_pandas().assign(Area=VOWEL_AREAS)
    with pytest.raises(ReclusteringError, match="does not reproduce"):
        build_reclusterer(atlas, table)(FOLD)


def test_cluster_table_without_method_raises_and_plain_table_is_named(atlas):
    table = cd.cluster(atlas, areas=2).to_pandas()
    with pytest.raises(ReclusteringError, match="does not record the method"):
        build_reclusterer(atlas, table.drop(columns="Method"))(FOLD)
    assert build_reclusterer(atlas, table[["Site", "Area"]]) is None


def test_external_matrix_raises(atlas, tmp_path):
    cd.distances(atlas).write(tmp_path / "matrix.tsv")
    with pytest.raises(ReclusteringError, match="does not record its measure"):
        build_reclusterer(atlas, cd.cluster(tmp_path / "matrix.tsv", areas=2))(FOLD)


def test_failure_on_a_fold_gives_its_reason(tmp_path):
    atlas = write_atlas(tmp_path / "atlas.csv", lambda site, c: c % 2 or site % 5 == c // 2)
    with pytest.raises(ReclusteringError, match=r"half of the concepts.*has no distance for"):
        build_reclusterer(atlas, cd.cluster(atlas, areas=2))(FOLD)


def test_tsv_is_a_plain_table(atlas, tmp_path):
    path = save_areas(cd.cluster(atlas, concepts=["c1", "c2"]), "tsv", tmp_path)
    assert list(pandas.read_csv(path, sep="\t")) == ["Site", "Area", "Outlier", "Method"]
    assert not set("\"'#") & set(path.read_text())


def test_method_cell_round_trip():
    options = {"measure": "m:file=a b#.tsv", "concepts": ["it's", "ä%20"], "weights": {"a=": 0.5}}
    method = AreaMethod("noisy:runs=3", options, 4, 7)
    assert parse_method_cell(format_method_cell(method)) == method
