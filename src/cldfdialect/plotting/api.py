"""The public function `map`."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import shapely

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.alignment.options import ALIGNMENT_MEASURE_OPTIONS
from cldfdialect.analysis.clustering.options import ClustererOptions
from cldfdialect.analysis.distances.options import ConceptWeights, MeasureOptions
from cldfdialect.exceptions import DialectError, check_choice, format_list
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.readers.selection import get_selection_path, select_sites
from cldfdialect.io.result import Result
from cldfdialect.io.writers.redaction import get_dataset_name
from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Ints
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.plotting.builders.kinds import KINDS, choose_kind
from cldfdialect.plotting.builders.request import FigureRequest, get_plot_inputs
from cldfdialect.plotting.charts.chart import Chart
from cldfdialect.plotting.colours import parse_colour_scheme
from cldfdialect.plotting.geometry.layout import (
    Layout,
    check_geography,
    compute_site_layout,
    is_too_sparse_for_cells,
)
from cldfdialect.plotting.geometry.palette import COLOUR_SCHEME
from cldfdialect.plotting.maps.composition import Landmarks, ThematicMap
from cldfdialect.plotting.options import ColourSpec, LandmarkSpec, MapOptions
from cldfdialect.plotting.result import FigureResult

OPTIONS_BY_STEP = {
    "align": ("aligner", *ALIGNMENT_MEASURE_OPTIONS),
    "distances": ("acoustic", "control", *MeasureOptions.get_names()),
    "cluster": ClustererOptions.get_names(),
}
LINE_KINDS = ("isoglosses", "network", "beam")
RECORDED_OPTIONS = (
    "variant",
    "group_variants",
    "smooth",
    "bandwidth",
    "neighbours",
    "permutations",
    "seed",
)


@document_options(MapOptions)
def map(
    dataset: Dataset | Result | Areas,
    kind: str | None = None,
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
) -> FigureResult:
    """Draw a map or a chart of a dataset or a result, running the analyses that it requires.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of another function. A result is reused unless an option changes it.
    {options}

    Returns
    -------
    FigureResult
        The figure and its data. `write` saves it as PNG, TIFF, SVG or PDF, and a map also as
        GeoJSON.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid, an option does not apply to `kind`, or a map is
        requested for sites without coordinates.

    See Also
    --------
    plot : Return the matplotlib figure of a result.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> result = cd.map("demo", correspondence="x:k")
    >>> result.kind
    'rate'
    >>> list(result.to_pandas().columns)
    ['Site', 'Name', 'Latitude', 'Longitude', 'Rate', 'Colour']
    >>> result.write("rate.geojson")
    """
    return build_figure(dataset, MapOptions.from_arguments(locals()))


def build_figure(source: object, options: MapOptions) -> FigureResult:
    """Return the figure that `options` select for `source`, a dataset or a result."""
    landmarks = _parse_landmarks(options.landmarks)
    scheme = parse_colour_scheme(options)
    accepts_correspondence = not options.concept and options.kind in (
        None,
        "rate",
        "isoglosses",
        "hotspots",
    )
    if options.correspondence is None and accepts_correspondence:
        options = replace(options, correspondence=get_plot_inputs(source).correspondence)
    request = FigureRequest(source, options)
    kind = choose_kind(request)
    if KINDS[kind].is_map:  # Fail before the analysis, which takes minutes for recordings.
        check_geography((request.source if KINDS[kind].is_exclusive else request.dataset).sites)
    elif landmarks or options.symbols is not None or options.layer:
        raise DialectError(
            f"`landmarks`, `symbols` and `layer` apply only to maps, not to `kind={kind!r}`."
        )
    with COLOUR_SCHEME.set(scheme):
        subject, provenance, steps, statistics = KINDS[kind].build(request)
    if options.title is not None:
        subject = replace(subject, title=options.title, subtitle=options.title and subject.subtitle)

    provenance = provenance.add_step(
        "map",
        kind=kind,
        concept=options.concept,
        correspondence=options.correspondence,
        site=options.site,
        **{
            name: value
            for name, value in options.get_explicit().items()
            if name in RECORDED_OPTIONS
        },
    )
    if path := get_selection_path(options.labels):
        provenance = provenance.add_files(path)
    labelled_sites = _select_labelled_sites(subject.sites, options.labels, kind)
    if isinstance(subject, Chart):
        return FigureResult(
            kind, subject, labelled_sites, options.dpi, provenance, scheme, statistics
        )

    if unused_flags := _find_unused_flags(options, steps):
        warning = f"This map does not depend on {format_list(unused_flags)}."
        provenance = emit_warnings(provenance, warning)
    layout = compute_site_layout(subject.sites, options.symbols)
    figure_layout = layout
    may_use_discs = options.symbols is None and kind not in LINE_KINDS and not layout.symbols
    if may_use_discs and is_too_sparse_for_cells(subject.sites):
        figure_layout = compute_site_layout(subject.sites, True, layout.frame)
    _check_landmarks_in_frame(landmarks, figure_layout)
    if kind == "isoglosses" and layout.symbols:
        raise DialectError(
            "`kind='isoglosses'` requires cells, but the sites are drawn as symbols. "
            "Combine the sites at each location with `merge`, or use `symbols=False`."
        )
    if unlocated_ids := subject.sites.get_ids(~layout.located):
        warning = f"Not on the map, for lack of coordinates: {format_list(unlocated_ids)}."
        provenance = emit_warnings(provenance, warning)
    credit = replace(provenance, dataset=get_dataset_name(provenance)).title
    thematic_map = ThematicMap(subject, layout, landmarks, credit, figure_layout)
    if options.layer is not None:
        with COLOUR_SCHEME.set(scheme):
            check_choice("layer", options.layer, thematic_map.layer_names)
    return FigureResult(
        kind,
        thematic_map,
        labelled_sites,
        options.dpi,
        provenance,
        scheme,
        statistics,
        options.layer,
    )


def _find_unused_flags(options: MapOptions, steps: Collection[str]) -> list[str]:
    """Return the flags of the explicit analysis options that none of `steps` uses."""
    unused_names = set().union(*OPTIONS_BY_STEP.values()) & options.get_explicit().keys()
    unused_names.difference_update(*(OPTIONS_BY_STEP[step] for step in steps))
    return [f"--{name.replace('_', '-')}" for name in sorted(unused_names)]


def _select_labelled_sites(sites: Sites | None, labels: Selection | None, kind: str) -> Ints | None:
    """Return the indices of the sites that `labels` selects, or None for the default labels."""
    if labels is None:
        return None
    if sites is None:
        raise DialectError(f"`kind={kind!r}` does not accept `labels`.")
    if isinstance(labels, str) and labels in ("all", "none"):
        return np.arange(len(sites) if labels == "all" else 0)
    return np.flatnonzero(select_sites(sites, labels, "labels"))


def _parse_landmarks(spec: LandmarkSpec) -> Landmarks:
    if isinstance(spec, Mapping):
        spec = [f"{name}={latitude},{longitude}" for name, (latitude, longitude) in spec.items()]
    landmarks = {}
    for text in [spec] if isinstance(spec, str) else spec:
        name, _, position = text.rpartition("=")
        try:
            latitude, longitude = (float(number) for number in position.split(","))
        except ValueError:
            latitude = longitude = np.nan
        if not (name and abs(latitude) <= 90 and abs(longitude) <= 360):
            raise DialectError(
                f"{text!r} in `landmarks` must be NAME=LATITUDE,LONGITUDE, "
                "such as Florence=43.77,11.26."
            )
        landmarks[name.strip()] = latitude, longitude
    return landmarks


def _check_landmarks_in_frame(landmarks: Landmarks, layout: Layout) -> None:
    for name, (latitude, longitude) in landmarks.items():
        point = layout.projection.forward(np.array([[longitude, latitude]]))[0]
        if not shapely.contains_xy(shapely.box(*layout.frame), *point):
            raise DialectError(
                f"{name!r} in `landmarks` is outside the map, at latitude {latitude:g} and "
                f"longitude {longitude:g}."
            )
