"""The six plugin kinds, each identified by the name of its protocol method."""

from typing import Any

METHOD_BY_KIND = {
    "aligner": "align",
    "segment-distance": "costs",
    "metric": "score",
    "measure": "compare",
    "acoustic": "listen",
    "clusterer": "cluster",
}


def get_plugin_kinds(plugin: Any) -> list[str]:
    return [
        kind for kind, method in METHOD_BY_KIND.items() if callable(getattr(plugin, method, None))
    ]
