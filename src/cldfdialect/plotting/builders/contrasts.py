"""The chart of a result of `contrast`."""

from functools import partial

from cldfdialect.model.table import Table
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.charts.chart import Chart


def build_spectrogram_chart(request: FigureRequest) -> FigureContent:
    """Show the contrast with the highest R²."""
    from cldfdialect.plotting.charts.spectrograms import draw_spectrograms

    contrast = max(request.source.contrasts, key=lambda contrast: contrast.r2)
    chart = Chart(
        f"Where {contrast.concept} differs",
        "Typical takes from both sides. The box is the stretch in which the group differs most. "
        "R² is the share of the variation between sites that the group explains at each moment.",
        partial(Table, ["Step", "R2"], list(enumerate(contrast.profile.tolist()))),
        partial(draw_spectrograms, contrast),
    )
    return FigureContent(chart, request.source.provenance)
