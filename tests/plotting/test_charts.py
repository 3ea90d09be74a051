import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.cluster.hierarchy import leaves_list

import cldfdialect as cd
from cldfdialect.analysis.evaluation.model import Quality, Reliability
from cldfdialect.plotting.charts.alignment import MAX_ROW_COUNT, AlignedForm, draw_alignment
from cldfdialect.plotting.charts.layers import draw_layers


def get_texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def get_legend_colours(figure):
    legend = figure.legends[0]
    face_colours = [
        handle.get_facecolor() if hasattr(handle, "get_facecolor") else handle.get_markerfacecolor()
        for handle in legend.legend_handles
    ]
    return {
        text.get_text().split()[0]: to_hex(face)
        for text, face in zip(legend.texts, face_colours, strict=True)
    }


@pytest.mark.slow
def test_area_colours_are_consistent_across_kinds(demo_areas):
    sites = cd.map(demo_areas).to_pandas()
    colours = dict(zip(sites.Area, sites.Colour, strict=True))
    for kind in ("areas", "dendrogram", "heatmap", "mds-plot"):
        assert colours.items() <= get_legend_colours(demo_areas.plot(kind)).items()
    for kind in ("correspondences", "shibboleths"):
        dots = [
            line for line in demo_areas.plot(kind, top=1).axes[0].lines if line.get_marker() == "o"
        ]
        assert [to_hex(dot.get_markerfacecolor()) for dot in dots] == [
            colours[a] for a in sorted(colours)
        ]


def test_dendrogram_matches_tree_leaves_heights_and_support(demo_areas):
    tree, sites = demo_areas.tree, demo_areas.sites
    axes, strip = demo_areas.plot("dendrogram").axes
    names = [sites.names[sites.index[tree.leaves[leaf]]] for leaf in leaves_list(tree.merges)]
    assert [label.get_text() for label in strip.get_yticklabels()] == names
    (branches,) = axes.findobj(lambda artist: isinstance(artist, LineCollection))
    assert [branch[-1, 0] for branch in branches.get_segments()[::2]] == pytest.approx(tree.heights)
    numbers = {t.get_position()[0]: int(t.get_text()) for t in axes.texts if t.get_text().isdigit()}
    support = dict(zip(tree.heights, np.round(100 * tree.support), strict=True))
    assert numbers
    assert numbers.items() <= support.items()


def test_heatmap_orders_sites_by_area(demo_areas):
    table = cd.map(demo_areas, "heatmap").to_table()
    order = [demo_areas.sites.index[site] for site in table.columns[1:]]
    assert (np.diff(demo_areas.assignment[order]) >= 0).all()
    assert [row[1:] for row in map(list, table.rows)] == demo_areas.distances.matrix[
        np.ix_(order, order)
    ].tolist()


def test_mds_plot_has_equal_aspect_ratio(demo_areas):
    origin, unit = demo_areas.plot("mds-plot").axes[0].transData.transform([(0, 0), (1, 1)])
    assert (unit - origin)[0] == pytest.approx((unit - origin)[1])


def test_geography_omits_coincident_site_pairs(make_atlas):
    pairs = cd.map(make_atlas(("a", 20, 0), ("b", 20, 0), ("c", 21, 0)), "geography").to_pandas()
    assert list(zip(pairs.From, pairs.To, strict=True)) == [("a", "c"), ("b", "c")]
    assert pairs.Kilometres.tolist() == pytest.approx([111.2, 111.2], abs=0.2)


def test_conditioned_correspondence_label_includes_environment(demo):
    axes = cd.correspondences(demo, groups="Area", context=True).plot().axes[0]
    assert "[n] : ∅ / _#" in [label.get_text() for label in axes.get_yticklabels()]


def test_correspondence_chart_matches_scores_and_intervals(demo):
    result = cd.correspondences(demo, groups="Area", resamples=50, top=2)
    table, lines = result.to_pandas(), result.plot().axes[0].lines
    bars = [list(line.get_xdata()) for line in lines if line.get_marker() == "|"]
    dots = [line.get_xdata()[0] for line in lines if line.get_marker() == "o"]
    assert bars == table[["Low", "High"]].to_numpy().tolist()
    assert dots == table.Characteristicness.tolist()


def test_alignment_lists_distinct_forms_by_frequency(make_atlas):
    figure = cd.map(
        make_atlas(("a", 20, 0), ("b", 21, 0), ("c", 22, 0)), "alignment", concept="cat"
    )
    assert [row[1:] for row in figure.to_table().rows] == [("k a t o", 2), ("k a θ o", 1)]
    k, a, t, o = (to_hex(cell.get_facecolor()) for cell in figure.figure.axes[0].patches[:4])
    assert a == o
    assert len({k, a, t}) == 3


def test_layer_chart_marks_lowest_local_incoherence():
    layers = {
        layer: Quality(str(layer), Reliability(alpha, alpha, 10, {}), incoherence, *[None] * 4)
        for layer, alpha, incoherence in [(1, 0.9, 2.0), (2, 0.7, 1.1), (3, 0.8, 1.5)]
    }
    incoherence, alpha = draw_layers(layers, "Layers", "").axes
    assert list(incoherence.lines[0].get_ydata()) == [2.0, 1.1, 1.5]
    assert list(alpha.lines[0].get_ydata()) == [0.9, 0.7, 0.8]
    assert incoherence.lines[1].get_xdata() == [2, 2]


RESULT_FACTORIES_BY_TITLE = {
    "Coverage": lambda demo: demo,
    "Distances between sites": cd.distances,
    "Dialect areas": cd.cluster,
    "Linguistic against geographic": lambda demo: cd.evaluate(demo, borrowings=0),
    "The forms of": cd.align,
    "Characteristic correspondences": lambda demo: cd.correspondences(demo, groups="Area"),
    "The correspondence": lambda demo: (result := cd.correspondences(demo, groups="Area")).evidence(
        result.by_group[0].pairs[0].pair
    ),
    "What the distances are made of": lambda demo: cd.correspondences(demo, decompose=True),
    "Shibboleths": cd.shibboleths,
    "The concepts that differ most": lambda demo: cd.align(demo, pair=demo.sites.ids[:2]),
    "Inventory": cd.check,
    "Beam map": lambda demo: cd.map(demo, "beam"),
}


@pytest.mark.parametrize("title", RESULT_FACTORIES_BY_TITLE)
@pytest.mark.slow
def test_each_result_type_plots_its_default_kind(title, demo):
    figure = RESULT_FACTORIES_BY_TITLE[title](demo).plot()
    assert isinstance(figure, Figure)
    assert any(text.startswith(title) for text in get_texts(figure))


def test_default_kind_without_coordinates_is_chart(make_atlas, tmp_path):
    make_atlas(("a", 20, 0), ("b", 21, 0), ("c", 22, 0))
    areas = cd.cluster(tmp_path / "atlas.csv")
    assert "Dendrogram" in get_texts(areas.plot())
    with pytest.raises(cd.DialectError, match=r"No site has coordinates.*`sites`"):
        areas.plot("areas")


def test_map_reuses_groups_and_clusterer_of_result(demo):
    group_sites = demo.sites.ids[:7]
    sites = cd.map(cd.correspondences(demo, group=group_sites), "areas").to_pandas()
    assert tuple(sites.Site[sites.Area != "others"]) == group_sites
    reclustered = cd.map(cd.cluster(demo, clusterer="ward"), areas=5)
    assert (
        reclustered.to_pandas().Area.tolist()
        == cd.cluster(demo, clusterer="ward", areas=5).to_pandas().Area.tolist()
    )


def test_options_on_result_are_applied_rejected_or_reported(demo, demo_areas):
    site = demo.sites.ids[0]
    for options in ({"kind": "areas"}, {"concept": "apple"}):
        assert site not in set(cd.map(demo_areas, exclude=[site], **options).to_pandas().Site)
    with pytest.raises(cd.DialectError, match="`measure` cannot be applied"):
        cd.map(demo_areas, measure="seguy")
    notes = cd.map(demo, concept="apple", measure="seguy", areas=3).provenance.notes
    assert notes == ("This map does not depend on --areas, --measure.",)


def test_provenance_records_only_the_steps_of_the_figure(demo):
    assert "cluster" not in cd.map(demo, "geography").provenance.steps
    steps = cd.map(demo, "dendrogram", clusterer="ward").provenance.steps
    assert list(steps)[-3:] == ["distances", "cluster", "map"]


def test_map_accepts_model_objects_nested_in_results(demo):
    alignments = cd.correspondences(demo, groups="Area").alignments
    assert cd.map(alignments, "alignment").to_dict() == cd.map(demo, "alignment").to_dict()


def test_plot_of_figure_result_rejects_options(demo):
    with pytest.raises(cd.DialectError, match="Cannot apply `title` to an existing figure"):
        cd.plot(cd.map(demo, "geography"), title="New")


def test_embeddings_plot_uses_euclidean_distances():
    vectors = np.random.default_rng(0).normal(size=(12, 5)) + 9 * (np.arange(12) % 2)[:, None]
    speakers = cd.Embeddings.of([f"s{n:02}" for n in range(12)], vectors)
    assert cd.map(speakers, "mds-plot").to_pandas().Area.tolist() == ["1", "2"] * 6


def test_alignment_drops_columns_of_omitted_forms():
    common = [AlignedForm(0, ("t", "-", "a"), ("x", "y"))] * MAX_ROW_COUNT
    texts = get_texts(draw_alignment([*common, AlignedForm(0, ("t", "r", "a"), ("z",))], "", ""))
    assert "t" in texts
    assert "-" not in texts


def test_third_party_metric_is_resampled_only_on_request(demo):
    calls = []

    class Excess:
        def score(self, counts):
            calls.append(None)
            return counts.cross - counts.cross.T

    result = cd.map(demo, "correspondences", groups="Area", metric=Excess())
    assert len(calls) == 3  # one for each area
    assert any("--resamples 200" in note for note in result.provenance.notes)
    result = cd.map(demo, "correspondences", groups="Area", metric=Excess(), resamples=10)
    assert result.to_pandas().Low.notna().all()
    assert cd.map(demo, "correspondences", groups="Area", top=1).to_pandas().Low.notna().all()
