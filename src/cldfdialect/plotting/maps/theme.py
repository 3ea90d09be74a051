"""The base class of map themes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cldfdialect.model.arrays import Floats, Ints
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Cell
from cldfdialect.plotting.geometry.layout import Layout
from cldfdialect.plotting.geometry.shapes import Shapes
from cldfdialect.plotting.maps.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Lines:
    """Lines associated with `pairs` of sites: links between them, or their common borders."""

    pairs: Ints
    shapes: Shapes
    distances: Floats | None = None


@dataclass(frozen=True, eq=False)
class Theme(ABC):
    """The data of a map. Arrays have a row for each site, including those without coordinates."""

    sites: Sites
    title: str
    subtitle: str

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    def get_columns(self) -> Mapping[str, Sequence[Cell]]:
        """Return the mapped values of each site, as columns for tables and GeoJSON."""
        return {}

    def compute_lines(self, layout: Layout) -> Lines | None:
        """Return the lines that the theme draws on `layout`, if any."""
        return None


def find_class_borders(layout: Layout, classes: Ints) -> Lines:
    """Return the borders between cells of different `classes`, ignoring class -1."""
    pairs, shapes = layout.borders
    first, second = classes[pairs].T
    is_border = (first != second) & (first >= 0) & (second >= 0)
    return Lines(pairs[is_border], shapes[is_border])
