"""The container for figures other than maps."""

from collections.abc import Callable
from dataclasses import dataclass

from cldfdialect.model.arrays import Ints
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table
from cldfdialect.plotting.style import StyledFigure


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    subtitle: str
    build_table: Callable[[], Table]
    """Returns the plotted data."""
    draw: Callable[..., StyledFigure]
    """Takes `title` and `subtitle`, and also `labelled_sites` if `sites` is set."""
    sites: Sites | None = None

    def draw_figure(self, labelled_sites: Ints | None) -> StyledFigure:
        label_options = {} if self.sites is None else {"labelled_sites": labelled_sites}
        return self.draw(title=self.title, subtitle=self.subtitle, **label_options)
