"""The built-in plugins that compute distances from speech."""

from cldfdialect import hookimpl
from cldfdialect_acoustic.classifier import Classifier
from cldfdialect_acoustic.dtw import Dtw


@hookimpl
def dialect_plugins() -> list[type]:
    return [Dtw, Classifier]
