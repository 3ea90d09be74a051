"""Drawing into the user's own axes, such as one panel of a larger figure."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError

MIN_SIZE_FRACTION = 0.3


class TargetPanel(NamedTuple):
    axes: Axes
    right: float
    """The display coordinate at which headings and footnotes wrap."""

    @property
    def text_width(self) -> float:
        """The width in inches that is available for headings and footnotes."""
        return float((self.right - self.axes.bbox.x0) / self.axes.figure.dpi)


TARGET_PANEL: ContextVar[TargetPanel | None] = ContextVar("target_panel", default=None)


def check_axes(axes: object) -> None:
    if not isinstance(axes, Axes) or axes.name != "rectilinear":
        raise DialectError(
            f"`ax` must be one matplotlib Axes without a projection, not {type(axes).__name__}."
        )


def draw_into_axes(axes: Axes, draw: Callable[[], object]) -> Figure:
    """Call `draw` so that it uses `axes` instead of a new figure, and return their root figure.

    `axes` shrinks so that the heading, legends and footnotes fit into the space that it occupied.
    """
    figure = axes.get_figure(root=True)
    assert figure is not None
    if (layout_engine := figure.get_layout_engine()) is not None:
        layout_engine.execute(figure)
    original = axes.bbox.frozen()
    with_ticks = _get_tight_box(axes)

    # Measure the margins in a temporary figure, because labels are placed for the final size.
    trial_axes = Figure(tuple(figure.get_size_inches()), figure.dpi).add_axes(
        original.transformed(figure.transFigure.inverted()).bounds
    )
    with TARGET_PANEL.set(TargetPanel(trial_axes, original.x1)):
        draw()
    margins = np.abs(np.subtract(_get_tight_box(trial_axes).extents, trial_axes.bbox.extents))
    left = max(original.x0, with_ticks.x0 + margins[0])
    bottom = max(original.y0, with_ticks.y0 + margins[1])
    right, top = original.x1 - margins[2], original.y1 - margins[3]
    min_width, min_height = MIN_SIZE_FRACTION * original.width, MIN_SIZE_FRACTION * original.height
    if right - left < min_width or top - bottom < min_height:
        log.warning("The labels and legends do not fit into `ax`. Use a larger figure.")
        right, bottom = max(right, left + min_width), min(bottom, top - min_height)

    is_in_layout = axes.get_in_layout()
    box = Bbox.from_extents(left, bottom, right, top)
    axes.set_position(box.transformed(axes.figure.transSubfigure.inverted()))
    axes.set_in_layout(is_in_layout)  # `set_position` excludes the axes from the layout
    with TARGET_PANEL.set(TargetPanel(axes, original.x1)):
        draw()
    return figure


def _get_tight_box(axes: Axes) -> Bbox:
    return axes.get_tightbbox() or axes.bbox.frozen()
