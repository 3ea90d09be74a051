"""A dendrogram over sites."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cldfdialect.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A binary tree in which nodes 0 to n - 1 are the leaves, and merge `i` creates node `n +
    i`.
    """

    leaves: tuple[str, ...]
    """Site IDs."""
    merges: Floats
    """SciPy's linkage matrix: for each merge its two nodes, its height and its number of leaves.
    Heights need not ascend: centroid and median trees have inversions."""
    support: Floats | None = None
    """For each merge, the fraction of perturbed trees that contain a cluster of the same sites."""

    @property
    def heights(self) -> Floats:
        return self.merges[:, 2]

    @cached_property
    def children(self) -> Ints:
        return self.merges[:, :2].astype(np.int64)

    @property
    def order(self) -> Ints:
        """The leaves from left to right."""
        return self._layout[0]

    @property
    def spans(self) -> Ints:
        """The rows `start`, `middle` and `stop`: merge `i` joins `order[start[i]:middle[i]]`
        with `order[middle[i]:stop[i]]`.
        """
        return self._layout[1]

    def get_child_leaves(self, merge: int) -> tuple[Ints, Ints]:
        """Return the leaf indices under the left and the right child of `merge`."""
        start, middle, stop = self.spans[:, merge]
        return self.order[start:middle], self.order[middle:stop]

    @cached_property
    def _layout(self) -> tuple[Ints, Ints]:
        leaf_count, children = len(self.leaves), self.children.tolist()
        sizes = [1] * leaf_count + self.merges[:, 3].astype(int).tolist()
        starts = [0] * len(sizes)
        for merge in reversed(range(leaf_count - 1)):
            left, right = children[merge]
            starts[left] = starts[leaf_count + merge]
            starts[right] = starts[left] + sizes[left]
        start = np.array(starts)
        spans = np.array(
            [
                start[leaf_count:],
                start[self.children[:, 1]],
                start[leaf_count:] + sizes[leaf_count:],
            ]
        )
        return np.argsort(start[:leaf_count]), spans

    def __repr__(self) -> str:
        return f"<Tree of {len(self.leaves):,} sites>"
