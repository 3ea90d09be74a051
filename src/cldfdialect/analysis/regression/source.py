"""The data of a regression, of which only the required parts are computed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from cldfdialect.analysis.alignment.api import align_wordlist
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.distances.api import compute_distances
from cldfdialect.analysis.distances.missing import fill_missing
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import get_data_kind
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist


@dataclass(frozen=True, eq=False)
class Source:
    loaded: Any
    options: AlignerOptions
    _provenances: list[Provenance] = field(default_factory=list)

    @cached_property
    def sites(self) -> Sites:
        """The counted sites. An acoustic method determines its own."""
        if isinstance(self.loaded, Wordlist | Distances):
            return self.loaded.sites.take(self.loaded.sites.counted)
        return self.distances.sites

    @cached_property
    def distances(self) -> Distances:
        distances = compute_distances(self.loaded, self.options)
        self._provenances.append(distances.provenance)
        return distances

    def take_distances(self, mask: Mask) -> Distances:
        """Return the distances between the sites in `mask`, with missing ones imputed."""
        distances = fill_missing(self.distances.take_sites(mask))
        self._provenances.append(distances.provenance)
        return distances

    @cached_property
    def wordlist(self) -> Wordlist:
        wordlist = self.loaded.wordlist if isinstance(self.loaded, Distances) else self.loaded
        if not isinstance(wordlist, Wordlist):
            raise DialectError(
                f"Rates and features require a wordlist, but {self.loaded.provenance.dataset} "
                f"contains {get_data_kind(self.loaded)}."
            )
        if wordlist is self.loaded:
            return wordlist
        is_counted = np.isin(wordlist.sites.ids, self.sites.ids)
        is_reference = wordlist.sites.reference & ~is_counted
        excluded = ~is_counted & ~is_reference
        sites = replace(wordlist.sites, excluded=excluded, reference=is_reference)
        return replace(wordlist, sites=sites)

    @cached_property
    def alignments(self) -> Alignments:
        from cldfdialect.analysis.correspondences.prosody import apply_prosody

        if self.wordlist.kind != "transcriptions":
            raise DialectError(
                f"A sound pattern requires transcriptions, but {self.loaded.provenance.dataset} "
                f"contains {self.wordlist.kind}."
            )
        alignments = align_wordlist(self.wordlist, self.options)
        self._provenances.append(alignments.provenance)
        return apply_prosody(alignments, self.options.prosody)

    def merge_provenance(self) -> Provenance:
        """Return the provenance of the parts that have been computed."""
        provenance: Provenance = self.loaded.provenance
        for other in self._provenances:
            provenance = other.merge(provenance)
        return provenance
