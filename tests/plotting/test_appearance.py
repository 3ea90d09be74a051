import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image

import cldfdialect as cd

KINDS = ["areas", "mds", "network", "dendrogram", "heatmap", "mds-plot", "geography", "alignment"]


@pytest.mark.parametrize("kind", [*KINDS, "shibboleths"])
@pytest.mark.slow
def test_figure_stays_within_its_panel(kind, demo_areas):
    figure = Figure((12, 7))
    left, right = figure.subplots(1, 2)
    original_box = left.get_tightbbox().padded(3)
    assert demo_areas.plot(kind, ax=left) is figure
    assert figure.axes == [left, right]
    assert not figure.legends
    assert left.has_data()
    assert not right.has_data()
    box = left.get_tightbbox()
    assert original_box.contains(*box.min)
    assert original_box.contains(*box.max)


@pytest.mark.slow
def test_existing_map_draws_into_subfigure_with_equal_scales(demo_areas):
    figure = Figure((9, 3), layout="constrained")
    axes = figure.subfigures(1, 2)[1].subplots()
    assert cd.map(demo_areas).plot(ax=axes) is figure
    figure.draw_without_rendering()
    x_scale, y_scale = np.diag(axes.transData.get_matrix())[:2]
    assert x_scale == pytest.approx(y_scale)
    assert axes.bbox.x0 > figure.bbox.width / 2


def test_array_of_axes_is_rejected(demo_areas):
    with pytest.raises(cd.DialectError, match="`ax` must be one matplotlib Axes"):
        demo_areas.plot(ax=Figure().subplots(2))


@pytest.mark.parametrize("kind", [*KINDS, "shibboleths", "coverage"])
@pytest.mark.slow
def test_greyscale_has_no_coloured_pixel(kind, demo_areas, tmp_path):
    cd.map(demo_areas, kind, style="greyscale", dpi=40).write(tmp_path / "figure.png")
    pixels = np.asarray(Image.open(tmp_path / "figure.png").convert("RGB"))
    assert np.ptp(pixels, axis=-1).max() == 0


def test_greyscale_areas_differ_in_lightness_or_hatch(demo):
    (legend,) = cd.map(demo, areas=9, style="greyscale").figure.legends
    styles = {(round(p.get_facecolor()[0] * 5), p.get_hatch()) for p in legend.get_patches()}
    assert len(styles) == 9


def test_colours_apply_to_table_and_legend_but_not_to_later_figures(demo_areas):
    expected = ["#000080", "#ffd700", "#1b9e77"]
    result = cd.map(demo_areas, colours="navy, gold,#1b9e77")
    assert result.to_pandas().groupby("Area").Colour.first().tolist() == expected
    assert [to_hex(p.get_facecolor()) for p in result.figure.legends[0].get_patches()] == expected
    assert not set(cd.map(demo_areas).to_pandas().Colour) & set(expected)


@pytest.mark.parametrize("cmap", ["viridis", matplotlib.colormaps["viridis"]])
def test_cmap_colours_match_matplotlib(cmap, demo):
    table = cd.map(demo, correspondence="x:k", cmap=cmap).to_pandas()
    expected = matplotlib.colormaps["viridis"](table.Rate.to_numpy())
    assert matplotlib.colors.to_rgba_array(table.Colour) == pytest.approx(expected, abs=0.015)


def test_unused_colour_option_is_logged(demo, caplog):
    assert cd.map(demo, "coverage", colours="Set2").figure
    assert "does not use --colours" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colours": "red,blue"}, "requires 3 colours, but `colours` has 2"),
        ({"colours": "red,bleu"}, "'bleu' in `colours` is not a colour"),
        ({"colours": {"1": "red"}}, "must be a list of colours"),
        ({"colours": "viridis"}, "continuous colour map"),
        ({"cmap": "virdis"}, "not a matplotlib colour map.*viridis"),
        ({"cmap": ["red"]}, "at least two colours"),
        ({"cmap": "viridis", "style": "greyscale"}, "cannot be combined"),
    ],
)
def test_invalid_colours_are_rejected(options, message, demo_areas):
    with pytest.raises(cd.DialectError, match=message):
        demo_areas.plot(**options)
