"""The result of `predict`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from cldfdialect.analysis.prediction.model import Predictions
from cldfdialect.analysis.prediction.tables import build_prediction_table, format_predictions
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.model.table import Table


class PredictResult(Result, Predictions):
    """The result of `predict`. No analysis accepts it as its dataset.

    Attributes
    ----------
    table : {"gaps", "irregular"}
        What the rows are.
    rows : list of Prediction
        Each has `site`, `concept`, `form` and `confidence`, and for "irregular" also `attested`
        and `irregularity`.
    concept_names : dict of str to str
        The display name of each concept ID.
    training_form_count : int
        The number of attested forms to which the model was fitted.
    accuracy : float
        The share of those forms that are predicted exactly from the other concepts.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "predict"

    def to_table(self) -> Table:
        return build_prediction_table(self)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("predictions",))

    def to_dict(self) -> Mapping[str, Any]:
        return {
            "training_forms": self.training_form_count,
            "accuracy": self.accuracy,
            **super().to_dict(),
        }

    def to_text(self) -> str:
        return format_predictions(self)
