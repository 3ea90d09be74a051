"""The results of `locate`."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from cldfdialect.analysis.location import tables
from cldfdialect.analysis.location.model import Locations, Questionnaire
from cldfdialect.io.result import PlotInputs, Result, Writer
from cldfdialect.model.table import Table

IMAGE_FORMATS = ("png", "svg", "pdf", "tiff")


class LocateResult(Result, Locations):
    """The result of `locate` with `speakers` or `cross_validate`. No analysis accepts it as its
    dataset.

    Attributes
    ----------
    sites : Sites
        The sites of the atlas that have coordinates.
    rows : list of Location
        Each has `speaker`, `latitude`, `longitude`, `radius`, `area`, `probability`,
        `nearest_sites`, `concept_count`, `words` and `is_elsewhere`.
    probabilities : ndarray of float
        The probability of each `[speaker, site]`, for the first 5,000 speakers.
    errors : ndarray of float or None
        After cross-validation, each site's distance in kilometres from its estimate.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "locate"

    def to_table(self) -> Table:
        return tables.build_location_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("location",))

    def get_writers(self) -> dict[str, Writer]:
        figure_writers = {
            name: partial(self._write_figure, name) for name in (*IMAGE_FORMATS, "geojson")
        }
        return {**super().get_writers(), **figure_writers}

    def to_dict(self) -> Mapping[str, Any]:
        records = self.to_table().to_records()
        for record, row in zip(records, self.rows, strict=True):
            record.update(
                Words=row.words, NearestSites=row.nearest_sites, Elsewhere=row.is_elsewhere
            )
        if self.errors is not None:
            return {"summary": tables.summarise_errors(self), "rows": records}
        return {"rows": records, "sites": self.sites.ids, "probabilities": self.probabilities}

    def to_text(self) -> str:
        return tables.format_locations(self)


class QuestionnaireResult(Result, Questionnaire):
    """The result of `locate` with `questionnaire`. No analysis accepts it as its dataset.

    Attributes
    ----------
    questions : list of Question
        Each has `concept`, `name` and `correlation`, in the order of selection.
    concept_count : int
        The number of concepts that they were selected from.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "locate"

    def to_table(self) -> Table:
        return tables.build_question_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("questionnaire",))

    def get_writers(self) -> dict[str, Writer]:
        figure_writers = {name: partial(self._write_figure, name) for name in IMAGE_FORMATS}
        return {**super().get_writers(), **figure_writers}

    def to_text(self) -> str:
        return tables.format_questionnaire(self)
