"""The registry of figure kinds."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cldfdialect.exceptions import DialectError, check_choice
from cldfdialect.plotting.builders import (
    charts,
    contrasts,
    locations,
    maps,
    predictions,
    rankings,
    reflexes,
    regression,
    sounds,
    spatial,
    variables,
)
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest


class Kind(NamedTuple):
    build: Callable[[FigureRequest], FigureContent]
    accepted_options: tuple[str, ...] = ()
    """The options that select this kind's content. Kinds that do not list one reject it."""
    required_option: str | None = None
    is_map: bool = False
    is_exclusive: bool = False
    """Whether it is the only figure of one result type, which does not retain its dataset."""


GROUP_OPTIONS = ("groups", "group", "against")
VARIANT_OPTIONS = ("concept", "variant", "group_variants")
SMOOTHING_OPTIONS = ("smooth", "bandwidth")
TEST_OPTIONS = ("neighbours", "permutations")

# The order matters: the default is the first kind that accepts the first explicit content option.
KINDS = {
    "areas": Kind(maps.build_area_map, GROUP_OPTIONS, is_map=True),
    "mds": Kind(maps.build_mds_map, is_map=True),
    "beam": Kind(maps.build_beam_map, is_map=True),
    "network": Kind(maps.build_network_map, is_map=True),
    "reference": Kind(maps.build_reference_map, ("site",), is_map=True),
    "variants": Kind(
        variables.build_variable_map, (*VARIANT_OPTIONS, *SMOOTHING_OPTIONS), "concept", is_map=True
    ),
    "rate": Kind(
        variables.build_variable_map,
        ("correspondence", *SMOOTHING_OPTIONS),
        "correspondence",
        is_map=True,
    ),
    "isoglosses": Kind(
        maps.build_isogloss_map,
        (*VARIANT_OPTIONS, "correspondence", *SMOOTHING_OPTIONS),
        is_map=True,
    ),
    "coverage": Kind(maps.build_coverage_map, is_map=True),
    **{
        name: Kind(partial(spatial.build_goebl_map, name), is_map=True)
        for name in spatial.GOEBL_CAPTIONS
    },
    "hotspots": Kind(
        spatial.build_hot_spot_map,
        ("concept", "variant", "correspondence", *TEST_OPTIONS),
        is_map=True,
    ),
    "dendrogram": Kind(charts.build_dendrogram, GROUP_OPTIONS),
    "heatmap": Kind(charts.build_heatmap, GROUP_OPTIONS),
    "mds-plot": Kind(charts.build_mds_plot, GROUP_OPTIONS),
    "geography": Kind(charts.build_geography_chart),
    "correspondences": Kind(
        rankings.build_correspondence_chart, (*GROUP_OPTIONS, "metric", "top", "resamples")
    ),
    "shibboleths": Kind(rankings.build_shibboleth_chart, (*GROUP_OPTIONS, "top")),
    "alignment": Kind(sounds.build_alignment_chart, ("concept",)),
    "reflexes": Kind(reflexes.build_reflex_chart),
    "autocorrelation": Kind(spatial.build_autocorrelation_chart, (*TEST_OPTIONS, "top")),
    "layers": Kind(charts.build_layer_chart, ("groups",)),
    "decomposition": Kind(rankings.build_decomposition_chart, is_exclusive=True),
    "pair": Kind(rankings.build_site_pair_chart, is_exclusive=True),
    "spectrograms": Kind(contrasts.build_spectrogram_chart, is_exclusive=True),
    "predictions": Kind(predictions.build_prediction_chart, is_exclusive=True),
    "location": Kind(locations.build_location_map, ("site",), is_map=True, is_exclusive=True),
    "questionnaire": Kind(locations.build_questionnaire_chart, is_exclusive=True),
    "regression": Kind(regression.build_regression_chart, is_exclusive=True),
    "geographic-term": Kind(regression.build_geographic_term_map, is_map=True, is_exclusive=True),
    "check": Kind(rankings.build_inventory_chart, is_exclusive=True),
}
DATASET_KINDS = [name for name, kind in KINDS.items() if not kind.is_exclusive]

SUBJECT_OPTIONS = ("concept", "correspondence", "site")
"""The options that take precedence in implying a kind."""
CONTENT_OPTIONS = tuple(
    dict.fromkeys([*SUBJECT_OPTIONS, *(n for k in KINDS.values() for n in k.accepted_options)])
)


def choose_kind(request: FigureRequest) -> str:
    """Return the explicit or implied kind, and reject the content options that it would ignore."""
    explicit = [name for name in CONTENT_OPTIONS if name in request.options.get_explicit()]
    if request.has_classifier_regions:
        explicit.remove("groups")  # It configures the classifier, so every kind accepts it.
    exclusive_kinds = [name for name in request.inputs.kinds if KINDS[name].is_exclusive]
    name = request.options.kind
    if name is None:
        name = next(iter(exclusive_kinds or _find_accepting_kinds(*explicit[:1])))
    check_choice("kind", name, exclusive_kinds or DATASET_KINDS)
    kind = KINDS[name]
    for option in explicit:
        if option not in kind.accepted_options:
            raise DialectError(
                f"`kind={name!r}` does not accept `{option}`, which applies to: "
                f"{', '.join(_find_accepting_kinds(option))}."
            )
    if kind.required_option and kind.required_option not in explicit:
        raise DialectError(f"`kind={name!r}` requires `{kind.required_option}`.")
    return name


def _find_accepting_kinds(*options: str) -> list[str]:
    return [name for name in DATASET_KINDS if set(options) <= set(KINDS[name].accepted_options)]
