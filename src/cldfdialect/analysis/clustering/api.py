"""The public function `cluster`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.clustering.algorithm import find_areas
from cldfdialect.analysis.clustering.factors import extract_factors
from cldfdialect.analysis.clustering.gold import score_against_gold
from cldfdialect.analysis.clustering.mds import compute_mds
from cldfdialect.analysis.clustering.model import GoldScores
from cldfdialect.analysis.clustering.options import ClusterOptions, GoldOptions, OrdinationOptions
from cldfdialect.analysis.clustering.result import ClusterResult
from cldfdialect.analysis.clustering.verdict import describe_structure
from cldfdialect.analysis.distances.api import compute_distances, load_for_distances
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.exceptions import check_choice, format_count, format_list
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.registry.resolve import resolve_plugin


@document_options(ClusterOptions)
def cluster(
    dataset: Dataset,
    *,
    table: str | None = None,
    cldf: Pathlike | None = None,
    mds: str | None = None,
    dimensions: int | None = None,
    factors: int | None = None,
    gold: PartitionSpec | None = None,
    subsamples: int = 0,
    areas: int | None = None,
    clusterer: PluginSpec | None = None,
    groups: PartitionSpec | None = None,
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
) -> ClusterResult:
    """Cluster the sites into dialect areas, and assess how distinct the areas are.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load` or `distances`.
    {options}

    Returns
    -------
    ClusterResult
        The area of each site, the tree and quality measures. Other functions accept it as `groups`.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> result = cd.cluster("demo", areas=3)
    >>> result.labels
    ('1', '2', '3')
    """
    options = ClusterOptions.from_arguments(locals())
    check_cldf_output(options.cldf)
    plugin = resolve_plugin("clusterer", options.get_value("clusterer"))
    distances = compute_distances(load_for_distances(dataset, options), options, options.groups)
    gold_areas = resolve_gold_areas(distances, options)

    clustering = find_areas(distances, plugin, options.areas, options.execution)
    result = ClusterResult.from_model(_attach_plugin_objects(clustering, options))
    provenance = clustering.provenance.add_step("cluster", **options.get_record(OrdinationOptions))
    if clustering.structure in ("continuum", "none") or clustering.has_artefacts:
        provenance = emit_warnings(provenance, describe_structure(clustering))
    if gold_areas is not None:
        scores = score_against_gold(
            clustering, gold_areas, plugin, options.subsamples, options.execution
        )
        provenance = provenance.merge(gold_areas.provenance)
        provenance = emit_warnings(provenance, *_iter_gold_warnings(clustering, scores))
        provenance = provenance.add_step("cluster", **options.get_record(GoldOptions))
        result = replace(result, gold=scores)
    if options.mds is not None or options.dimensions is not None:
        settings: dict[str, Any] = {"method": options.mds, "dimensions": options.dimensions}
        settings = {name: value for name, value in settings.items() if value is not None}
        result = replace(result, scaling=compute_mds(clustering.distances, **settings))
    if options.factors is not None:
        result = replace(result, factors=extract_factors(clustering.distances, options.factors))
    if options.table is not None:
        check_choice("table", options.table, list(result.get_tables()))
    return write_cldf_if_requested(
        replace(result, provenance=provenance, main_table_name=options.table), options.cldf
    )


def _attach_plugin_objects(clustering: Clustering, options: ClusterOptions) -> Clustering:
    """Return `clustering` with the distance plugins' objects, not their specs, in its method."""
    if (method := clustering.area_method) is None:
        return clustering
    distance_options = dict(method.distance_options)
    for name in ("measure", "segment_distance", "acoustic"):
        if not isinstance(plugin := getattr(options, name), str | None):
            distance_options[name] = resolve_plugin(name.replace("_", "-"), plugin)
    return replace(clustering, area_method=replace(method, distance_options=distance_options))


def resolve_gold_areas(distances: Distances, options: GoldOptions) -> Areas | None:
    """Return the partition that `options.gold` names, if any."""
    if options.gold is None:
        return None
    # The wordlist still has the excluded sites, which a gold standard may name.
    return resolve_partition((distances.wordlist or distances).sites, options.gold, "gold")


def _iter_gold_warnings(clustering: Clustering, scores: GoldScores) -> Iterator[str]:
    if clustering.area_count_is_automatic and scores.groups != len(clustering.labels):
        yield (
            f"The data chose {format_count(len(clustering.labels), 'area')}, and --gold has "
            f"{format_count(scores.groups, 'group')}. For as many, use --areas {scores.groups}."
        )
    if scores.sites < len(clustering.sites):
        yield f"Only the {scores.sites:,} sites that have a gold group are scored."
    if unlocated := clustering.sites.get_ids(~clustering.sites.located):
        yield f"CDistance needs coordinates (--sites), and leaves out: {format_list(unlocated, 4)}."
