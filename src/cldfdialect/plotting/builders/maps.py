"""Builders of the map themes."""

import numpy as np

from cldfdialect.analysis.clustering.text import format_method_name
from cldfdialect.analysis.clustering.verdict import describe_structure
from cldfdialect.analysis.confounds.control import get_recorded_control
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.checks.coverage import count_filled_cells
from cldfdialect.io.readers.selection import SiteMatcher
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.plotting.builders.analyses import (
    cluster_sites,
    convert_to_areas,
    resolve_distances,
    resolve_named_groups,
    resolve_scaling,
)
from cldfdialect.plotting.builders.captions import format_scaling
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.builders.variables import build_variable_map
from cldfdialect.plotting.geometry.beams import BEAMS_PER_SITE
from cldfdialect.plotting.maps.areas import AreaTheme
from cldfdialect.plotting.maps.links import BeamTheme, BundleTheme, NetworkTheme, PairTheme
from cldfdialect.plotting.maps.mixture import MixtureTheme
from cldfdialect.plotting.maps.theme import Theme
from cldfdialect.plotting.maps.values import MdsTheme, ValueTheme


def build_area_map(request: FigureRequest) -> FigureContent:
    if groups := resolve_named_groups(request):
        theme = _make_area_theme(convert_to_areas(groups))
        return FigureContent(theme, request.merge_provenance(groups))
    distances = resolve_distances(request)
    clustering = cluster_sites(request, distances)
    provenance = request.merge_provenance(distances, clustering)
    return FigureContent(_make_area_theme(clustering), provenance, ("distances", "cluster"))


def build_mds_map(request: FigureRequest) -> FigureContent:
    distances = resolve_distances(request)
    scaling, imputed = resolve_scaling(request, distances)
    subtitle = f"Similar colours are similar dialects. {format_scaling(scaling, 3)}"
    theme = MdsTheme(scaling.sites, "The dialect continuum", subtitle, scaling.coordinates[:, :3])
    return FigureContent(theme, request.merge_provenance(distances, imputed), ("distances",))


def build_beam_map(request: FigureRequest) -> FigureContent:
    subtitle = (
        f"Lines join each site to the {BEAMS_PER_SITE} most like it; the darker, the more alike."
    )
    return _build_pair_map(request, BeamTheme, "Beam map", subtitle)


def build_network_map(request: FigureRequest) -> FigureContent:
    subtitle = "Lines join neighbouring sites; the darker, the more alike."
    return _build_pair_map(request, NetworkTheme, "Network map", subtitle)


def build_reference_map(request: FigureRequest) -> FigureContent:
    distances = resolve_distances(request)
    theme = _make_reference_theme(distances, request.options.site)
    return FigureContent(theme, request.merge_provenance(distances), ("distances",))


def build_isogloss_map(request: FigureRequest) -> FigureContent:
    if request.options.get_explicit().keys() & {
        "concept",
        "correspondence",
        "variant",
        "group_variants",
        "smooth",
        "bandwidth",
    }:
        return build_variable_map(request, isoglosses=True)
    subtitle = "The heavier a border, the more the sites on its two sides differ."
    return _build_pair_map(request, BundleTheme, "Isogloss bundles", subtitle)


def build_coverage_map(request: FigureRequest) -> FigureContent:
    wordlist = request.wordlist
    sites = wordlist.sites.take(wordlist.sites.counted)
    shares = count_filled_cells(wordlist)[0][wordlist.sites.counted] / len(wordlist.concepts)
    subtitle = f"The share of the {len(wordlist.concepts):,} concepts that each site has."
    theme = ValueTheme(sites, "Coverage", subtitle, "Coverage", "Concepts", shares, is_rate=True)
    return FigureContent(theme, request.merge_provenance())


def _build_pair_map(
    request: FigureRequest, theme_class: type[PairTheme], title: str, subtitle: str
) -> FigureContent:
    distances = resolve_distances(request)
    theme = theme_class(distances.sites, title, subtitle, distances.matrix)
    return FigureContent(theme, request.merge_provenance(distances), ("distances",))


def _make_area_theme(areas: Areas) -> Theme:
    if not isinstance(areas, Clustering):
        return AreaTheme(areas.sites, "Groups", "", areas, np.zeros(len(areas.sites), bool), None)
    subtitle = f"Clustering: {format_method_name(areas)}."
    title = "Areas" if areas.is_confounded else "Dialect areas"
    if control := get_recorded_control(areas.provenance):
        subtitle += f" Adjusted for {control}."
    if areas.shares is not None:
        if areas.structure == "none" or areas.has_artefacts:
            subtitle += f" {describe_structure(areas)}"
        return MixtureTheme(
            areas.sites,
            f"{title} and transition zones",
            subtitle,
            areas,
            areas.outliers,
            areas.certainty,
            areas.shares,
        )
    # An area map suggests sharp borders, so the subtitle states when these areas have none.
    has_no_borders = areas.structure in ("continuum", "none", "unknown") or not areas.sharp.any()
    if has_no_borders or areas.has_artefacts:
        subtitle += f" {describe_structure(areas)}"
    return AreaTheme(areas.sites, title, subtitle, areas, areas.outliers, areas.certainty)


def _make_reference_theme(distances: Distances, site: str | None) -> Theme:
    """Return the distances from `site`, a mapped or a reference site; by default the reference."""
    sites, reference_table = distances.sites, distances.tables.get("dialectality")
    all_sites = (distances.wordlist or distances).sites
    if site is not None:
        origin = SiteMatcher(all_sites).find_index(site, "`site`")
    elif reference_table and len(reference_table.columns) == 2:
        origin = all_sites.index[reference_table.columns[1]]
    else:
        raise DialectError("`kind='reference'` requires `site`, or exactly one `reference` site.")
    site_id, title = all_sites.ids[origin], f"Linguistic distance from {all_sites.names[origin]}"
    if site_id in sites.index:
        index = sites.index[site_id]
        values = distances.matrix[index]
        return ValueTheme(sites, title, "", "Distance", "Distance", values, origin=index)
    if reference_table is None or site_id not in reference_table.columns[1:]:
        raise DialectError(f"`site={site_id!r}` is excluded. Pass it in `reference` instead.")
    column = reference_table.columns.index(site_id, 1)
    distance_by_site = {row[0]: row[column] for row in reference_table.rows}
    values = np.array([distance_by_site[other] for other in sites.ids], float)
    return ValueTheme(sites, title, "", "Distance", "Distance", values)
