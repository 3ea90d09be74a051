"""The data that a result writes as CLDF. Each analysis builds its own part."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from cldfdialect.model.alignments import Alignments
from cldfdialect.model.area_method import AreaMethod
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.table import Cell, Table
from cldfdialect.model.tree import Tree
from cldfdialect.model.wordlist import Wordlist

MAX_DISTANCE_TABLE_SITE_COUNT = 2_000


class Membership(NamedTuple):
    """The assignment of sites to areas or groups. Unassigned sites are omitted."""

    description: str
    labels: tuple[str, ...]
    label_by_site: Mapping[str, str]
    area_method: AreaMethod | None = None


@dataclass(frozen=True, eq=False)
class CldfContents:
    """A result and the results that it is derived from. All parts refer only to `sites`."""

    sites: Sites
    wordlist: Wordlist | None = None
    alignments: Alignments | None = None
    distances: Distances | None = None
    membership: Membership | None = None
    tree: tuple[Tree, str] | None = None
    """The tree and the name of its clustering method."""
    measures: Mapping[str, Mapping[str, Cell]] = field(default_factory=dict)
    """For each parameter name, the value at each site."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    command: str = ""
    provenance: Provenance = field(default_factory=Provenance)

    def add_tables(self, tables: Mapping[str, Table]) -> Self:
        """Return a copy with `tables` added, except for `groups`, which the ValueTable holds."""
        new_tables = {name: table for name, table in tables.items() if name != "groups"}
        return replace(self, tables={**self.tables, **new_tables})
