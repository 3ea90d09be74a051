import numpy as np
import pytest
from matplotlib.colors import to_rgba_array
from scipy.spatial.distance import pdist

from cldfdialect.plotting.geometry import palette

# Machado, Oliveira & Fernandes 2009, at full severity, on linear RGB.
VISION_MATRICES = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def convert_to_cielab(colours, vision_type):
    rgb = to_rgba_array(colours)[:, :3]
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = (
        np.clip(linear @ np.transpose(VISION_MATRICES[vision_type]), 0, 1)
        @ RGB_TO_XYZ.T
        / RGB_TO_XYZ.sum(1)
    )
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision_type", VISION_MATRICES)
def test_twelve_categories_and_no_data_are_distinguishable_with_colour_blindness(vision_type):
    colours = [*palette.get_category_colours(12), palette.NO_DATA]
    assert pdist(convert_to_cielab(colours, vision_type)).min() > (
        10 if vision_type == "tritanopia" else 15
    )


def test_deuteranopia_simulation_confuses_red_and_green():
    assert pdist(convert_to_cielab(["#d62728", "#2ca02c"], "deuteranopia")).min() < 10


@pytest.mark.parametrize("vision_type", VISION_MATRICES)
@pytest.mark.parametrize("stops", [palette.RATES, palette.DISTANCES])
def test_scale_lightness_decreases_monotonically(stops, vision_type):
    lightness = convert_to_cielab(
        palette.interpolate_colours(np.linspace(0, 1, 20), stops), vision_type
    )[:, 0]
    assert (np.diff(lightness) < 0).all()


def test_category_colours_do_not_depend_on_count():
    colours = palette.get_category_colours(60)
    assert len(set(colours)) == 60
    assert all(palette.get_category_colours(count) == colours[:count] for count in range(60))


def test_nan_maps_to_no_data_colour():
    assert palette.interpolate_colours([0, np.nan], palette.RATES) == [
        palette.RATES[0],
        palette.NO_DATA,
    ]


def test_mds_colours_ignore_rounding_noise_in_constant_dimension():
    assert palette.compute_mds_colours(np.array([[-1, 1e-12], [1, 0]])) == ["#268383", "#e08383"]
