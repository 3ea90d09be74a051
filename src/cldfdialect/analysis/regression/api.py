"""The public function `regress`."""

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.distances.api import load_for_distances
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.regression.columns import Column, read_predictors
from cldfdialect.analysis.regression.design import (
    build_design,
    check_site_count,
    find_complete_sites,
)
from cldfdialect.analysis.regression.gravity import fit_gravity_model, read_log_population
from cldfdialect.analysis.regression.options import RegressOptions
from cldfdialect.analysis.regression.partitioning import partition_distances, partition_response
from cldfdialect.analysis.regression.responses import resolve_response
from cldfdialect.analysis.regression.result import RegressResult
from cldfdialect.analysis.regression.source import Source
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import SiteTable
from cldfdialect.model.provenance import emit_warnings


@document_options(RegressOptions)
def regress(
    dataset: Dataset,
    *,
    response: str | None = None,
    population: str | None = None,
    log_population: str | None = None,
    permutations: int = 999,
    table: str | None = None,
    predictors: Selection | None = None,
    categorical: Selection | None = None,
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
) -> RegressResult:
    """Partition linguistic variation among geography and columns of the site table.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load` or `distances`.
    {options}

    Returns
    -------
    RegressResult
        Each predictor's share and p-value. With `response`, also its effect and 95% interval.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid, a column is unknown, constant or collinear, or
        there are fewer than 8 or more than 5,000 sites.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> list(cd.regress("demo", predictors="Area").to_pandas()["Predictor"])
    ['geography', 'Area']
    """
    options = RegressOptions.from_arguments(locals())
    source = Source(load_for_distances(dataset, options), options)
    sites, table, execution = source.sites, options.get_value("table"), options.execution
    check_site_count(len(sites))
    columns, log_sizes = read_predictors(sites, options), read_log_population(sites, options)
    if table == "features" and not columns:
        raise DialectError("`table='features'` requires a column in `predictors`.")
    target = None if options.response is None else resolve_response(source, options.response)
    if target and target.label in [column.name for column in columns]:
        raise DialectError(f"The column {target.label} is both `response` and one of `predictors`.")
    required = [*columns, Column(target.label, target.values)] if target else columns
    mask, notes = find_complete_sites(sites, required)
    design = build_design(sites, columns, mask)
    if not design.has_geography:
        notes.append("The sites have no distinct coordinates, so there is no geographic term.")

    if target:
        target = target._replace(values=target.values[mask])
        partitioning = partition_response(design, target, options.permutations, execution)
    else:
        matrix = source.take_distances(mask).matrix
        partitioning = partition_distances(design, matrix, options.permutations, execution)
    features, gravity = None, None
    if table == "features":
        from cldfdialect.analysis.regression.features import rank_features

        features, feature_notes = rank_features(source, columns, mask)
        notes += feature_notes
    if log_sizes:
        gravity, gravity_notes = fit_gravity_model(source, log_sizes, options)
        notes += gravity_notes

    provenance = emit_warnings(source.merge_provenance(), *notes).add_step(
        "regress",
        predictors=design.predictors,
        categorical=[column.name for column in columns if column.levels] or None,
        response=options.response,
        population=options.population,
        log_population=options.log_population,
        permutations=options.permutations,
        table=table,
        seed=execution.seed,
    )
    return RegressResult(partitioning, features, gravity, provenance, table)
