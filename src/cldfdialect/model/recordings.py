"""Recordings of words or running speech, with their sites."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Self

from cldfdialect.exceptions import format_count
from cldfdialect.model.arrays import Mask
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites


@dataclass(frozen=True, order=True)
class Recording:
    """One take: an audio file or a time interval of one.

    Attributes
    ----------
    site : str
        The site ID.
    item : str
        The elicited word or the interval's label; empty for running speech.
    source : str
        A file path or URL.
    member : str
        The path inside `source` if that is a zip archive.
    start, end : float
        The interval in seconds; `end` is infinite for the end of the file.
    speaker : str
        The speaker ID, which distinguishes the speakers of one site.
    """

    site: str
    item: str
    source: str
    member: str = ""
    start: float = 0.0
    end: float = math.inf
    speaker: str = ""

    @property
    def is_whole_file(self) -> bool:
        return self.start == 0 and math.isinf(self.end)

    def __str__(self) -> str:
        name = self.member or ("a data: URL" if self.source.startswith("data:") else self.source)
        return name if self.is_whole_file else f'{name} ("{self.item}" at {self.start:.2f} s)'


@dataclass(frozen=True, eq=False, repr=False)
class Recordings:
    """A collection of takes, whose audio is read or downloaded lazily.

    Attributes
    ----------
    sites : Sites
        The sites, sorted by ID.
    takes : tuple of Recording
        The takes, sorted by item, then by site.
    provenance : Provenance
        The dataset, options and warnings.
    """

    sites: Sites
    takes: tuple[Recording, ...]
    provenance: Provenance

    @classmethod
    def from_takes(
        cls, takes: Sequence[Recording], provenance: Provenance, sites: Sites | None = None
    ) -> Self:
        """Create a collection from `takes` in any order. `sites` must include every take's site."""
        sorted_takes = sorted(set(takes), key=lambda take: (take.item, take))
        if sites is None:
            sites = Sites.from_ids(list({take.site for take in takes}))
        return cls(sites, tuple(sorted_takes), provenance)

    @cached_property
    def words(self) -> dict[str, tuple[Recording, ...]]:
        """The takes of each item."""
        by_item = groupby(self.takes, attrgetter("item"))
        return {item: tuple(takes) for item, takes in by_item if item}

    def take_sites(self, mask: Mask) -> Self:
        sites = self.sites.take(mask)
        takes = tuple(take for take in self.takes if take.site in sites.index)
        return replace(self, sites=sites, takes=takes)

    def pool_sites(self, sites: Sites, new_site_ids: Sequence[str]) -> Self:
        """Return the takes reassigned to `sites`: site `i` becomes a speaker of
        `new_site_ids[i]`.
        """
        new_id_by_site = dict(zip(self.sites.ids, new_site_ids, strict=True))
        takes = [
            replace(
                take, site=new_id_by_site[take.site], speaker=f"{take.site} {take.speaker}".strip()
            )
            for take in self.takes
        ]
        return self.from_takes(takes, self.provenance, sites)

    def __repr__(self) -> str:
        return (
            f"<Recordings {self.provenance.title}: {format_count(len(self.sites), 'site')}, "
            f"{format_count(len(self.words), 'item')}, {format_count(len(self.takes), 'take')}>"
        )
