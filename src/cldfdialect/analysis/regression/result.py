"""The result of `regress`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cldfdialect.analysis.regression import tables, text
from cldfdialect.analysis.regression.model import FeatureEffect, Gravity, Partitioning
from cldfdialect.io.result import PlotInputs, Result, Writer
from cldfdialect.io.writers.formats import IMAGE_FORMAT_NAMES
from cldfdialect.io.writers.text import format_table
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class RegressResult(Result):
    """The result of `regress`. Besides the common formats, `write` saves its figure.

    Attributes
    ----------
    partitioning : Partitioning
        `terms` has each predictor's `share`, `p` and `effects`. `explained` and `shared` are
        shares of all predictors together. With a response, `surface` is its geographic term.
    features : sequence of FeatureEffect or None
        With `table="features"`, the effect of each column on each feature.
    gravity : Gravity or None
        The gravity model, if populations were given.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command = "regress"

    partitioning: Partitioning
    features: Sequence[FeatureEffect] | None
    gravity: Gravity | None
    provenance: Provenance
    main_table_name: str = "predictors"

    @property
    def sites(self) -> Sites:
        """The sites of the regression: those without a missing value."""
        return self.partitioning.sites

    def get_tables(self) -> Mapping[str, Table]:
        by_name = {"predictors": tables.build_predictor_table(self.partitioning)}
        if self.features is not None:
            by_name["features"] = tables.build_feature_table(self.features)
        if self.gravity is not None:
            by_name["gravity"] = tables.build_gravity_table(self.gravity)
        if self.partitioning.response is not None:
            by_name["sites"] = tables.build_site_table(self.partitioning)
        return by_name

    def to_table(self) -> Table:
        return self.get_tables()[self.main_table_name]

    def to_dict(self) -> Mapping[str, Any]:
        partitioning = self.partitioning
        return {
            "response": partitioning.response and partitioning.response.label,
            "site_count": len(partitioning.sites),
            "location_count": partitioning.location_count,
            "explained": partitioning.explained,
            "shared": partitioning.shared,
            "gravity_r2": self.gravity and self.gravity.r2,
            **{name: table.to_records() for name, table in self.get_tables().items()},
        }

    def to_text(self) -> str:
        if self.main_table_name == "sites":
            return format_table(self.to_table())
        paragraphs, title = [], self.provenance.title
        if self.features is not None:
            paragraphs = text.format_features(self.features, title)
        elif self.main_table_name == "predictors":
            paragraphs = text.format_partitioning(self.partitioning, title)
        if self.gravity is not None:
            paragraphs += text.format_gravity(self.gravity)
        return "\n\n".join(paragraphs)

    def get_plot_inputs(self) -> PlotInputs:
        has_map = self.partitioning.surface is not None and self.features is None
        return PlotInputs(self, ("geographic-term", "regression")[not has_map :])

    def get_writers(self) -> dict[str, Writer]:
        writers: dict[str, Writer] = {
            name: partial(self._write_figure, name) for name in IMAGE_FORMAT_NAMES
        }
        return writers | super().get_writers()

    def _write_figure(self, format: str, path: Path) -> None:
        path.write_bytes(self.plot().render(format))
