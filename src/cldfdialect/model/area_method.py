"""The method that found a set of areas."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from cldfdialect._utils.options import PluginSpec

METHOD_FIELD, METHOD_COLUMN = "area_method", "Method"
"""The key of the method in JSON and in CLDF metadata, and its column in the table of sites."""


@dataclass(frozen=True)
class AreaMethod:
    """The options with which areas were found in data, and can be found again.

    Attributes
    ----------
    clusterer : str, object or None
        The clusterer: a plugin object, or its `NAME:key=value` spec if the areas were read from a
        file. It is None if the file does not record the method.
    distance_options : mapping of str to object
        The options of `distances`, by parameter name. It is empty for a distance matrix that was
        computed by other software.
    area_count : int or None
        The requested number of areas, or None if the number was selected automatically.
    seed : int or None
        The random seed.
    """

    clusterer: PluginSpec | None = None
    distance_options: Mapping[str, Any] = field(default_factory=dict)
    area_count: int | None = None
    seed: int | None = None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Return the method for a flat mapping from parameter names to values."""
        options = dict(record)
        options.pop("compared", None)  # A description in the provenance, not a parameter.
        clusterer, area_count, seed = (options.pop(n, None) for n in ("clusterer", "areas", "seed"))
        return cls(clusterer, options, area_count, seed)

    def to_record(self) -> dict[str, Any]:
        """Return the inverse of `from_record`, without the parameters that are None."""
        record = {"clusterer": self.clusterer, "areas": self.area_count, "seed": self.seed}
        record |= self.distance_options
        return {name: value for name, value in record.items() if value is not None}

    @property
    def data_kind(self) -> Literal["wordlist", "speech"] | None:
        """The kind of data that the distances were computed from, if it is known."""
        if "acoustic" in self.distance_options:
            return "speech"
        return "wordlist" if "measure" in self.distance_options else None
