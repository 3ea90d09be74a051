"""Groups of sites, each with its comparison set."""

from dataclasses import dataclass

from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites


@dataclass(frozen=True, eq=False)
class Group:
    """A labelled set of sites, `inside`, and the set `outside` that it is compared with."""

    label: str
    inside: Mask
    outside: Mask
    typical_sites: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Groups:
    """Disjoint groups. Their masks index `sites`, including the excluded sites."""

    sites: Sites
    members: tuple[Group, ...]
    provenance: Provenance
    areas: Areas | None = None
    """The partition that the groups come from; None for a single group."""
    strata: Ints | None = None
    """With `control`, a code for each site. Tests compare only sites with the same code."""

    def get_strata(self, sites: Sites) -> Ints | None:
        """Return `strata` for `sites`, a subset of the groups' sites."""
        if self.strata is None:
            return None
        return self.strata[[self.sites.index[site] for site in sites.ids]]

    @property
    def is_clustered(self) -> bool:
        """Whether the groups were computed by a clusterer rather than specified by the user."""
        return self.areas is not None and self.areas.area_method is not None
