"""The result of `contrast`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar

from cldfdialect.analysis.contrast.model import Contrast
from cldfdialect.io.result import PlotInputs, Result, Writer
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.groups import Groups
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class ContrastResult(Result):
    """The result of `contrast`. `write` also saves its figure, as PNG, SVG, PDF or TIFF.

    Attributes
    ----------
    contrasts : tuple of Contrast
        For each group, its words by descending R², with their stretches and typical takes.
    groups : Groups
        The groups of sites.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "contrast"

    contrasts: tuple[Contrast, ...]
    groups: Groups
    provenance: Provenance

    def to_table(self) -> Table:
        rows = [(c.group, c.concept, *c.position, c.r2, c.p_value) for c in self.contrasts]
        return Table(["Group", "Concept", "From", "To", "R2", "P"], rows)

    def get_tables(self) -> Mapping[str, Table]:
        rows = [
            (c.group, c.concept, side, e.take.site, e.take.member or e.take.source, *e.stretch)
            for c in self.contrasts
            for side, examples in (("inside", c.inside_examples), ("outside", c.outside_examples))
            for e in examples
        ]
        columns = ["Group", "Concept", "Side", "Site", "File", "Start", "End"]
        return {"stretches": self.to_table(), "takes": Table(columns, rows)}

    def to_dict(self) -> Mapping[str, Any]:
        return {name: table.to_records() for name, table in self.get_tables().items()}

    def to_text(self) -> str:
        is_tested = self.contrasts[0].p_value is not None
        columns = ["Concept", "Stretch", "R²", *["P"] * is_tested, "Typical inside", "Outside"]
        sections = [
            f"{group}\n" + format_table(Table(columns, list(map(_format_row, contrasts))))
            for group, contrasts in groupby(self.contrasts, lambda contrast: contrast.group)
        ]
        legend = (
            "Stretch is the part of the word in which the group differs most from the compared "
            "sites. R² is the share of the variation between sites that the group explains at its "
            "peak. The times are those of the stretch in a typical take's file. "
            + ("" if is_tested else "There is no P: the areas come from these recordings. ")
            + "For spectrograms: --concept WORD --output FILE.png."
        )
        return "\n\n".join([*sections, wrap_paragraph(legend)])

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("spectrograms",))

    def get_writers(self) -> dict[str, Writer]:
        formats = ("png", "svg", "pdf", "tiff")
        return super().get_writers() | {name: partial(self._write_image, name) for name in formats}

    def _write_image(self, file_format: str, path: Path) -> None:
        path.write_bytes(self.plot().render(file_format))


def _format_row(contrast: Contrast) -> list[str]:
    start, end = contrast.position
    examples = contrast.inside_examples[0], contrast.outside_examples[0]
    return [
        contrast.concept,
        f"{100 * start:.0f}–{end:.0%}",
        f"{contrast.r2:.2f}",
        *([] if contrast.p_value is None else [f"{contrast.p_value:.3f}"]),
        *(f"{e.take.site} {e.stretch[0]:.2f}–{e.stretch[1]:.2f} s" for e in examples),
    ]
