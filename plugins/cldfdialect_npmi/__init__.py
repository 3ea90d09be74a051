"""The built-in correspondence metrics."""

from cldfdialect import hookimpl
from cldfdialect_npmi.contrast import Contrast
from cldfdialect_npmi.log_odds import LogOdds
from cldfdialect_npmi.npmi import Npmi, NpmiPublished
from cldfdialect_npmi.wieling_nerbonne import WielingNerbonne


@hookimpl
def dialect_plugins() -> list[type]:
    return [Contrast, Npmi, NpmiPublished, WielingNerbonne, LogOdds]
