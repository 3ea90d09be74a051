"""Quality statistics of the distances from each layer of a speech model."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import MaxNLocator

from cldfdialect.analysis.evaluation.model import Quality
from cldfdialect.exceptions import DialectError
from cldfdialect.plotting.geometry.palette import FOREGROUND, get_category_colours
from cldfdialect.plotting.style import (
    MUTED_COLOUR,
    SMALL_FONT_SIZE,
    StyledFigure,
    add_heading,
    create_panels,
    get_size_inches,
    use_style,
)

PANEL_HEIGHT = 1.35
INCOHERENCE = "Local incoherence\n(lower is better)"
CDISTANCE = "CDistance to gold\n(lower is better)"


@use_style()
def draw_layers(layers: Mapping[int, Quality], title: str, subtitle: str) -> StyledFigure:
    """Draw a panel per available statistic, and mark the layer with the lowest local
    incoherence.
    """
    layer_numbers, qualities = list(layers), list(layers.values())
    gold_scores = [quality.gold for quality in qualities]
    series = {
        INCOHERENCE: [quality.local_incoherence for quality in qualities],
        "Cronbach's α": [quality.alpha for quality in qualities],
        CDISTANCE: [gold.mean.cdistance if gold else np.nan for gold in gold_scores],
    }
    series = {name: values for name, values in series.items() if not np.isnan(values).all()}
    if not series:
        raise DialectError("`kind='layers'` requires site coordinates or several words per site.")
    figure, panels = create_panels(4.6, PANEL_HEIGHT, len(series))
    best_layer = (
        layer_numbers[int(np.nanargmin(series[INCOHERENCE]))] if INCOHERENCE in series else None
    )
    for axes, (name, values) in zip(panels, series.items(), strict=True):
        axes.plot(
            layer_numbers,
            values,
            "o-",
            color=get_category_colours(1)[0],
            ms=4,
            mec=FOREGROUND,
            mew=0.4,
            lw=1.2,
        )
        axes.set_ylabel(name)
        axes.yaxis.set_label_coords(-0.45 / get_size_inches(axes)[0], 0.5)
        axes.margins(y=0.15)
        axes.grid(axis="y")
        if best_layer is not None:
            axes.axvline(best_layer, color=MUTED_COLOUR, lw=0.6, zorder=1)
        if name == CDISTANCE and gold_scores[0] and gold_scores[0].geography:
            baseline = gold_scores[0].geography.cdistance
            axes.axhline(baseline, color=MUTED_COLOUR, lw=0.7, ls=(0, (4, 2)))
            margin_transform = axes.get_yaxis_transform()
            axes.text(
                1.01,
                baseline,
                "geography\nalone",
                transform=margin_transform,
                size=SMALL_FONT_SIZE,
                va="center",
            )
    panels[-1].set_xlabel("Layer")
    panels[-1].xaxis.set_major_locator(MaxNLocator(13, integer=True))
    if title and best_layer is not None:
        subtitle = f"{subtitle} Layer {best_layer} has the lowest local incoherence.".strip()
    add_heading(panels[0], title, subtitle)
    return figure
