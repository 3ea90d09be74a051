"""The built-in aligners."""

from cldfdialect import hookimpl
from cldfdialect_sca.progressive import Progressive
from cldfdialect_sca.sca import Sca


@hookimpl
def dialect_plugins() -> list[type]:
    return [Progressive, Sca]
