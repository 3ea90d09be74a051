"""Text fragments shared by the titles and subtitles of several figures."""

from cldfdialect.analysis.clustering.model import Scaling
from cldfdialect.model.transcription import GAP_SYMBOL
from cldfdialect.plotting.builders.request import FigureRequest


def format_scaling(scaling: Scaling, dimension_count: int) -> str:
    """Return the MDS method and the variance that its first `dimension_count` axes explain."""
    explained = scaling.explained[:dimension_count][-1]
    share = f", {explained:.0%} of the variance" if explained >= 0 else ""
    return f"{scaling.method.capitalize()} MDS{share}."


def format_segment(segment: str) -> str:
    """Return `segment` in brackets, which distinguish a length mark from the colon of a pair."""
    return "∅" if segment == GAP_SYMBOL else f"[{segment}]"


def format_concept(request: FigureRequest) -> str:
    return f"‘{request.wordlist.concepts.names[request.concept_index]}’"
