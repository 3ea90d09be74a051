"""The pluggy hook through which a package registers its plugins."""

from collections.abc import Iterable

import pluggy

hookspec = pluggy.HookspecMarker("cldfdialect")
hookimpl = pluggy.HookimplMarker("cldfdialect")


@hookspec
def dialect_plugins() -> Iterable[type]:  # type: ignore[empty-body]
    """Return plugin classes: dataclasses with a `name` and the method of one plugin kind."""
