"""The public function `plot`, which also implements `Result.plot`."""

from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.result import Result
from cldfdialect.model.areas import Areas
from cldfdialect.plotting.api import build_figure
from cldfdialect.plotting.builders.kinds import KINDS, SUBJECT_OPTIONS
from cldfdialect.plotting.builders.request import get_plot_inputs
from cldfdialect.plotting.geometry.layout import has_geography
from cldfdialect.plotting.options import ColourSpec, LandmarkSpec, MapOptions
from cldfdialect.plotting.panel import check_axes
from cldfdialect.plotting.result import FigureResult


@document_options(MapOptions)
def plot(
    result: Result | Areas,
    kind: str | None = None,
    ax: Axes | None = None,
    *,
    concept: str | None = None,
    correspondence: str | None = None,
    site: str | None = None,
    variant: str | None = None,
    group_variants: bool | None = None,
    smooth: bool = False,
    bandwidth: float | None = None,
    neighbours: int | None = None,
    permutations: int | None = None,
    title: str | None = None,
    labels: Selection | None = None,
    landmarks: LandmarkSpec = (),
    symbols: bool | None = None,
    colours: ColourSpec | None = None,
    cmap: ColourSpec | None = None,
    style: str | None = None,
    layer: str | None = None,
    dpi: int = 300,
    top: int | None = None,
    resamples: int | None = None,
    group: Selection | None = None,
    against: Selection | None = None,
    groups: PartitionSpec | None = None,
    areas: int | None = None,
    clusterer: PluginSpec | None = None,
    metric: PluginSpec | None = None,
    aligner: PluginSpec | None = None,
    acoustic: PluginSpec | None = None,
    control: str | None = None,
    measure: PluginSpec | None = None,
    segment_distance: PluginSpec | None = None,
    preset: str | None = None,
    responses: str | None = None,
    tokens: str | None = None,
    prosody: str | None = None,
    tones: str | None = None,
    only: str | None = None,
    cognates: str | None = None,
    concepts: Selection | None = None,
    weights: ConceptWeights | None = None,
    sites: SiteTable | None = None,
    exclude: Selection | None = None,
    reference: Selection | None = None,
    merge: str | None = None,
    diacritics: str | None = None,
    data: str | None = None,
    transpose: bool = False,
    site_column: str | None = None,
    concept_column: str | None = None,
    form_column: str | None = None,
    ignore_columns: Selection | None = None,
    sheet: str | None = None,
    missing: Selection | None = None,
    encoding: str | None = None,
    xsampa: bool = False,
    profile: Pathlike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str | None = None,
) -> Figure:
    """Return a matplotlib figure of a result.

    Unlike in `map`, the default `kind` depends on the type of `result`.

    Parameters
    ----------
    result : Result
        The result of any other function.
    ax : matplotlib.axes.Axes, optional
        Draw into these axes instead of a new figure. They shrink so that the heading and the
        legends fit into their space.
    {options}

    Returns
    -------
    matplotlib.figure.Figure
        The figure of `ax`, or else a new one, which is not registered with pyplot.

    Raises
    ------
    DialectError
        If `result` has no figure, or an option is invalid or does not apply to `kind`.

    See Also
    --------
    map : Return the figure together with its data.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> figure = cd.plot(cd.cluster("demo"), "dendrogram")
    >>> figure.axes[0].get_xlabel()
    'Distance at which clusters merge'
    """
    options = MapOptions.from_arguments(locals())
    if ax is not None:
        check_axes(ax)
    if isinstance(result, FigureResult):
        if names := options.get_explicit():
            raise DialectError(
                f"Cannot apply {', '.join(f'`{name}`' for name in names)} to an existing figure. "
                "Pass the options to map()."
            )
    else:
        if kind is None:
            options = replace(options, kind=_choose_default_kind(result, options))
        result = build_figure(result, options)
    return result.figure if ax is None else result._draw_into(ax)


def build_geo_interface(result: Result) -> dict[str, Any]:
    """Return the features of the default figure of `result`, which must be a map."""
    inputs = get_plot_inputs(result)
    if not (inputs.kinds and KINDS[inputs.kinds[0]].is_map and has_geography(inputs.data.sites)):
        raise AttributeError(f"{type(result).__name__} has no default map. Pass it to map().")
    return build_default_figure(result).__geo_interface__


def build_default_figure(result: Result) -> FigureResult:
    return build_figure(result, MapOptions(kind=get_plot_inputs(result).kinds[0]))


def _choose_default_kind(result: object, options: MapOptions) -> str | None:
    """Return the default kind of `result`, or None if `options` imply a different kind."""
    inputs = get_plot_inputs(result)
    if subject_options := options.get_explicit().keys() & SUBJECT_OPTIONS:
        accepted_options = KINDS[inputs.kinds[0]].accepted_options if inputs.kinds else ()
        return inputs.kinds[0] if subject_options <= set(accepted_options) else None
    if not inputs.kinds:
        raise DialectError(f"{type(result).__name__} has no figure. Use its to_pandas() method.")
    preferred_kind, *fallback_kinds = inputs.kinds
    if fallback_kinds and not has_geography(inputs.data.sites):
        return fallback_kinds[0]
    return preferred_kind
