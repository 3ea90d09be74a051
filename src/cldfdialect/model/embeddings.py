"""Speaker embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.sites import Sites


@dataclass(frozen=True, eq=False, repr=False)
class Embeddings:
    """One embedding vector per speaker.

    Attributes
    ----------
    sites : Sites
        The speakers, sorted by ID.
    vectors : ndarray of float32, shape (speakers, dimensions)
        Row `i` is the embedding of `sites.ids[i]`.
    provenance : Provenance
        The dataset, options and warnings.
    """

    sites: Sites
    vectors: Floats
    provenance: Provenance

    @classmethod
    def of(
        cls, speakers: Sequence[str] | Sites, vectors: Floats, provenance: Provenance | None = None
    ) -> Self:
        """Create embeddings from an array.

        Parameters
        ----------
        speakers : sequence of str or Sites
            The speaker of each row of `vectors`, in any order.
        vectors : array_like, shape (speakers, dimensions)
            The embeddings. All values must be finite.
        provenance : Provenance, optional
            The source of the vectors.

        Returns
        -------
        Embeddings
            The embeddings, sorted by speaker ID.

        Raises
        ------
        DialectError
            If `vectors` has the wrong shape or non-finite values, or a speaker is duplicated.
        """
        provenance = provenance or Provenance("embeddings")
        ids = speakers.ids if isinstance(speakers, Sites) else list(map(str, speakers))
        with np.errstate(over="ignore"):
            vectors = np.asarray(vectors, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(ids) or not vectors.size:
            raise DialectError(
                f"{provenance.dataset}: expected a row of numbers for each of "
                f"{format_count(len(ids), 'speaker')}, not an array of shape {vectors.shape}."
            )
        if invalid_ids := [ids[row] for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1))]:
            raise DialectError(
                f"{provenance.dataset}: the embeddings of {format_list(invalid_ids)} have NaN or "
                "infinite values. Recompute them, or remove these speakers."
            )
        sites = speakers if isinstance(speakers, Sites) else Sites.from_ids(ids)
        return cls(sites, vectors[np.argsort([sites.index[name] for name in ids])], provenance)

    def take_sites(self, mask: Mask) -> Self:
        return replace(self, sites=self.sites.take(mask), vectors=self.vectors[mask])

    def pool_sites(self, sites: Sites, new_site_ids: Sequence[str]) -> Self:
        """Return the mean vector for each of `sites`, where row `i` belongs to
        `new_site_ids[i]`.
        """
        rows = np.array([sites.index[name] for name in new_site_ids])
        sums = np.zeros((len(sites), self.vectors.shape[1]))
        np.add.at(sums, rows, self.vectors)
        return self.of(sites, sums / np.bincount(rows)[:, None], self.provenance)

    def __repr__(self) -> str:
        return (
            f"<Embeddings {self.provenance.title}: {format_count(len(self.sites), 'speaker')}, "
            f"{format_count(self.vectors.shape[1], 'dimension')}>"
        )
