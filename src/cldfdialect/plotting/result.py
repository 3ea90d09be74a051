"""The result of `map`: a figure and its data."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cldfdialect._utils.log import log
from cldfdialect.io.result import Result, Writer
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.arrays import Ints
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.colours import convert_to_greyscale
from cldfdialect.plotting.geojson import convert_features, format_geojson
from cldfdialect.plotting.geometry.palette import COLOUR_SCHEME, ColourScheme
from cldfdialect.plotting.maps.composition import ThematicMap
from cldfdialect.plotting.panel import draw_into_axes
from cldfdialect.plotting.style import IMAGE_FORMATS, StyledFigure

PREVIEW_SIZE = 10


@dataclass(frozen=True, eq=False, repr=False)
class FigureResult(Result):
    """The result of `map`: a figure and its data. A notebook displays it as an image.

    Besides the common formats, `write` supports PNG, TIFF, SVG and PDF, and GeoJSON for maps.

    Attributes
    ----------
    kind : str
        The kind of figure.
    figure : matplotlib.figure.Figure
        The figure, which is drawn on first access.
    dpi : int
        The resolution of PNG and TIFF files.
    statistics : mapping of str to float
        For a smoothed map, `bandwidth` and `cross_validated_r2`; for hot spots, `moran_i`,
        `moran_p` and `neighbours`; for autocorrelation, `variables` and `significant`.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command = "map"

    kind: str
    subject: ThematicMap | Chart
    labelled_sites: Ints | None
    dpi: int
    provenance: Provenance
    colour_scheme: ColourScheme
    statistics: Mapping[str, float]
    layer: str | None = None

    @cached_property
    def figure(self) -> StyledFigure:
        """The matplotlib figure. `write` saves it including any modifications."""
        with COLOUR_SCHEME.set(self.colour_scheme):
            figure = self.subject.draw_figure(self.labelled_sites)
        self._finish_colours(figure.findobj())
        return figure

    def _draw_into(self, axes: Axes) -> Figure:
        """Draw into the user's `axes`, and return their figure."""
        existing_artists = set(axes.findobj()) - {axes.patch}
        with COLOUR_SCHEME.set(self.colour_scheme):
            figure = draw_into_axes(axes, partial(self.subject.draw_figure, self.labelled_sites))
        self._finish_colours([a for a in axes.findobj() if a not in existing_artists])
        return figure

    def _finish_colours(self, artists: list[Artist]) -> None:
        """Convert the drawn `artists` to grey if required, and warn of unused colour options."""
        scheme = self.colour_scheme
        if scheme.is_greyscale:
            convert_to_greyscale(artists)
        if scheme.categories and "colours" not in scheme.used_options:
            log.warning("This figure does not use --colours. For a continuous scale, use --cmap.")
        if scheme.scale and "cmap" not in scheme.used_options:
            log.warning("This figure does not use --cmap. For areas or variants, use --colours.")

    def to_table(self) -> Table:
        with COLOUR_SCHEME.set(self.colour_scheme):
            if isinstance(self.subject, ThematicMap):
                return self.subject.build_table(self.layer)
            return self.subject.build_table()

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The rows of a map's table as a GeoJSON feature collection with one geometry type."""
        if not isinstance(subject := self.subject, ThematicMap):
            raise AttributeError(f"`kind={self.kind!r}` is not a map, so it has no geometry.")
        with COLOUR_SCHEME.set(self.colour_scheme):
            features = subject.iter_features(self.layer or subject.layer_names[0])
            records = convert_features(features, subject.layout.projection, is_single_layer=True)
            return {"type": "FeatureCollection", "features": list(records)}

    def to_dict(self) -> Mapping[str, Any]:
        statistics = {"statistics": dict(self.statistics)} if self.statistics else {}
        return {"kind": self.kind, "title": self.subject.title, **statistics, **super().to_dict()}

    def to_text(self) -> str:
        table = self.to_table()
        preview = format_table(
            Table(
                table.columns[:PREVIEW_SIZE],
                [row[:PREVIEW_SIZE] for row in table.rows[:PREVIEW_SIZE]],
            )
        )
        row_count_note = (
            f"\n… {len(table.rows):,} rows in all" if len(table.rows) > PREVIEW_SIZE else ""
        )
        subtitle = f"{wrap_paragraph(self.subject.subtitle)}\n" if self.statistics else ""
        return (
            f"{self.subject.title or self.kind}: {self.provenance.title}\n"
            f"{subtitle}{preview}{row_count_note}\n\n"
            "For the picture: --output FILE.png, .svg or .pdf. For all its data: --format tsv."
        )

    def get_writers(self) -> dict[str, Writer]:
        writers: dict[str, Writer] = {
            name: partial(self._write_image, name) for name in IMAGE_FORMATS
        }
        if isinstance(self.subject, ThematicMap):
            writers["geojson"] = partial(self._write_geojson, self.subject)
        return writers | super().get_writers()

    def _write_image(self, format: str, path: Path) -> None:
        path.write_bytes(self.figure.render(format, self.dpi))

    def _write_geojson(self, thematic_map: ThematicMap, path: Path) -> None:
        with COLOUR_SCHEME.set(self.colour_scheme):
            text = format_geojson(
                thematic_map.iter_features(self.layer),
                thematic_map.layout.projection,
                self.provenance,
                is_single_layer=self.layer is not None,
            )
        path.write_text(text, encoding="utf-8")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"image/png": self.figure._repr_png_()}

    def _repr_html_(self) -> None:  # type: ignore[override]
        """Return None, so that notebooks display the image instead of HTML."""
