"""Aggregation of distances between takes into site distances: the mean over shared words."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect.model.arrays import Floats, Ints, Mask, compute_offsets
from cldfdialect.model.distances import Distances, ItemDistances
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.recordings import Recording
from cldfdialect.model.sites import Sites
from cldfdialect.registry.acoustic import WordDistances
from cldfdialect.registry.resolve import make_output_error


@dataclass(frozen=True, eq=False)
class StoredWordDistances:
    """Per-word matrices in a temporary file, because DTW is too slow to repeat on each pass."""

    names: tuple[str, ...]
    cells: Sequence[Ints]
    matrices: Sequence[Floats]

    @property
    def weights(self) -> Floats:
        return np.ones(len(self.names))

    def aggregate_subset(self, word_mask: Mask) -> tuple[Self, Floats, Ints]:
        names = tuple(compress(self.names, word_mask))
        cells, matrices = (
            list(compress(self.cells, word_mask)),
            list(compress(self.matrices, word_mask)),
        )
        words, site_count = type(self)(names, cells, matrices), len(self.cells[0])
        totals, shared_counts = np.zeros((2, site_count, site_count))
        for word in words:
            present = np.ix_(word.cell >= 0, word.cell >= 0)
            totals[present] += np.nan_to_num(word.matrix)
            shared_counts[present] += ~np.isnan(word.matrix)
        mean = totals / np.where(shared_counts, shared_counts, np.nan)
        np.fill_diagonal(mean, 0)
        return words, mean, (np.array(cells) >= 0).sum(axis=0)

    def __iter__(self) -> Iterator[ItemDistances]:
        for item, (cell, values) in enumerate(zip(self.cells, self.matrices, strict=True)):
            yield ItemDistances(item, cell, np.array(values).reshape(cell.max() + 1, -1))


def average_word_distances(
    words: Iterable[WordDistances], sites: Sites, responses: str, plugin: Any
) -> Distances:
    """Return the mean distance between `sites` over the `words` that `plugin` produced.

    `responses` is the rule for a site with several takes, as for several forms.
    """
    check_memory(
        56 * len(sites) ** 2,
        f"Comparing the recordings of {len(sites):,} sites",
        "Remove some sites with `exclude`.",
    )
    names, cells, sizes = [], [], []
    with tempfile.TemporaryFile() as file:
        for takes, take_distances in words:
            check_distance_matrix(take_distances, len(takes), plugin)
            present, matrix = _aggregate_by_site(
                takes, np.asarray(take_distances), sites, responses
            )
            cell = np.full(len(sites), -1, np.int32)
            cell[present] = np.arange(len(present))
            names.append(takes[0].item)
            cells.append(cell)
            sizes.append(matrix.size)
            file.write(matrix.astype(np.float32).tobytes())
        if not names:
            raise make_output_error(plugin, "no words")
        file.flush()
        matrices = np.split(np.memmap(file, np.float32, "r"), np.cumsum(sizes)[:-1])
    stored = StoredWordDistances(tuple(names), cells, matrices)
    items, mean, coverage = stored.aggregate_subset(np.ones(len(names), bool))
    return Distances(sites, mean, Provenance(), items, coverage=coverage)


def check_distance_matrix(matrix: Floats, size: int, plugin: Any) -> None:
    """Raise `PluginError` unless `matrix` is a symmetric distance matrix with `size` rows."""
    if not size or np.shape(matrix) != (size, size):
        raise make_output_error(
            plugin, f"a matrix of shape {np.shape(matrix)} for {size} takes or sites"
        )
    if np.isinf(matrix).any() or np.less(matrix, 0).any():
        raise make_output_error(plugin, "a negative or infinite distance")
    if not np.allclose(matrix, np.transpose(matrix), equal_nan=True):
        raise make_output_error(plugin, "a matrix that is not symmetric")


def _aggregate_by_site(
    takes: Sequence[Recording], take_distances: Floats, sites: Sites, responses: str
) -> tuple[Ints, Floats]:
    """Return the indices of the sites that have `takes`, and the distances between those sites."""
    site_indices = np.array([sites.index[take.site] for take in takes])
    order = np.argsort(site_indices, kind="stable")
    present, counts = np.unique(site_indices, return_counts=True)
    if counts.max() == 1:
        matrix = take_distances[np.ix_(order, order)]
    else:
        from cldfdialect.kernels.cells import compute_cell_distances

        matrix = compute_cell_distances(
            take_distances.astype(np.float32), order, compute_offsets(counts), responses
        )
    np.fill_diagonal(matrix, 0)
    return present, matrix
