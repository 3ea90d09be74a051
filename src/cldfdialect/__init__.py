"""Dialectometry on CLDF: distances, dialect areas, their sound correspondences, and maps.

Start with `load`, `distances`, `cluster` and `correspondences`. Each function accepts a path or
the result of an earlier step, and returns a result with `to_pandas`, `write` and `plot`.
"""

import lazy_loader

from cldfdialect._utils.version import VERSION

__version__ = VERSION

# cldfbench imports this package on every call, so the names in `__init__.pyi` load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
