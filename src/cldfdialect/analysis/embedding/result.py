"""The result of `embed`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from cldfdialect._utils.cache import get_cache_directory
from cldfdialect.exceptions import format_count
from cldfdialect.io.result import PlotInputs, Result, Writer
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class EmbedResult(Result, Embeddings):
    """The result of `embed`: one embedding per speaker. `write` also supports .npz.

    Attributes
    ----------
    sites : Sites
        The speakers, sorted by ID.
    vectors : ndarray of float32, shape (speakers, dimensions)
        Row `i` is the embedding of `sites.ids[i]`.
    take_count : int
        The number of recordings that were embedded.
    uncached_take_count : int
        The number of distinct recordings that were not in the cache and ran through the model.
    provenance : Provenance
        The dataset, options and warnings.
    """

    command: ClassVar[str] = "embed"

    take_count: int
    uncached_take_count: int

    def to_table(self) -> Table:
        columns = ["Speaker", *(f"D{index + 1}" for index in range(self.vectors.shape[1]))]
        rows = zip(self.sites.ids, self.vectors.tolist(), strict=True)
        return Table(columns, [(site, *vector) for site, vector in rows])

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("mds-plot",))

    def to_dict(self) -> Mapping[str, Any]:
        return {"speakers": self.sites.ids, "embeddings": self.vectors, "takes": self.take_count}

    def to_text(self) -> str:
        step = self.provenance.steps["embed"]
        return (
            f"Embedded {format_count(self.take_count, 'recording')} "
            f"from {format_count(len(self.sites), 'site')} "
            f"with {step['model']} ({self.uncached_take_count:,} newly).\n"
            f"The frames of layer {', '.join(map(str, step['cached_layers']))} are kept in "
            f"{get_cache_directory('features')}, where later commands find them.\n"
            f"--output FILE.npz or FILE.tsv saves each site's mean at layer {step['layer']} "
            f"({format_count(self.vectors.shape[1], 'number')})."
        )

    def get_writers(self) -> dict[str, Writer]:
        return super().get_writers() | {"npz": self._write_arrays}

    def _write_arrays(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, speakers=np.array(self.sites.ids), embeddings=self.vectors)
