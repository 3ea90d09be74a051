"""Two-fold splitting of concepts, to cross-validate areas clustered from the same data.

Any clustering outperforms permuted labels on the concepts that it was fitted to, even in pure
noise. The sites are therefore reclustered on each fold and tested on the other.
"""

from collections.abc import Callable, Sequence

import numpy as np

from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.wordlist import Wordlist

Reclusterer = Callable[[Mask], Ints]
"""Maps a concept mask to each site's area. It raises `ReclusteringError` if it cannot."""


def get_item_ids(data: Wordlist | Distances) -> tuple[str, ...]:
    """Return the IDs of the items to split: the concepts of a wordlist, or the recorded words."""
    if isinstance(data, Wordlist):
        return data.concepts.ids
    return data.items.names if data.items else ()


def split_folds(concept_ids: Sequence[str]) -> tuple[Mask, Mask]:
    """Return two complementary masks over `concept_ids`. The first is never the larger.

    The split is pseudorandom but fixed, so that no verdict depends on the seed or the row order.
    """
    ranks = np.argsort(np.argsort(concept_ids))
    first = np.random.default_rng(0).permutation(len(ranks))[ranks] < len(ranks) // 2
    return first, ~first


def find_best_match(area: Mask, candidates: Sequence[Mask]) -> int:
    """Return the index of the mask in `candidates` with the highest Jaccard index with `area`."""
    return int(np.argmax([(area & other).sum() / (area | other).sum() for other in candidates]))
