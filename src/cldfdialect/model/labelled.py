"""A one-dimensional array whose elements have labels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    import pandas


class LabelledArray(np.ndarray[Any, Any]):
    """A NumPy array that can also be indexed by label. Derived arrays have no labels.

    >>> rates = LabelledArray([0.5, 1.0], ["Arlo", "Bemi"])
    >>> float(rates["Bemi"]), float(rates[0]), rates.index
    (1.0, 0.5, ('Arlo', 'Bemi'))
    """

    index: tuple[str, ...] = ()
    """The label of each element."""

    def __new__(cls, values: ArrayLike, index: Sequence[str]) -> Self:
        array = np.asarray(values).view(cls)
        array.index = tuple(index)
        return array

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in self.index:
                raise KeyError(key)
            key = self.index.index(key)
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (np.asarray(self), self.index)

    def __repr__(self) -> str:
        return repr(self.to_pandas() if self.index else np.asarray(self))

    def to_pandas(self) -> "pandas.Series":
        """Return the values as a Series indexed by label."""
        import pandas

        return pandas.Series(np.asarray(self), self.index or None)
