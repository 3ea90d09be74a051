"""The public function `evaluate`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.clustering.algorithm import find_areas
from cldfdialect.analysis.clustering.api import resolve_gold_areas
from cldfdialect.analysis.clustering.options import GoldOptions
from cldfdialect.analysis.clustering.verdict import describe_structure
from cldfdialect.analysis.confounds.columns import find_survey_columns
from cldfdialect.analysis.distances.api import compute_distances, load_for_distances
from cldfdialect.analysis.distances.missing import TooManyMissingError
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.evaluation.alternatives import (
    compute_alternative_distances,
    get_measure_name,
    resolve_criterion,
)
from cldfdialect.analysis.evaluation.borrowings import find_borrowings
from cldfdialect.analysis.evaluation.measures import (
    MIN_SITE_COUNT,
    MeasureEvaluator,
    collect_warnings,
    restrict_to_shared_sites,
)
from cldfdialect.analysis.evaluation.options import Alternative, DistanceSource, EvaluateOptions
from cldfdialect.analysis.evaluation.result import EvaluateResult
from cldfdialect.exceptions import DialectError, check_choice, format_list
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.registry.resolve import resolve_plugin


@document_options(EvaluateOptions)
def evaluate(
    dataset: Dataset,
    *,
    compare: Alternative | Iterable[Alternative] = (),
    mantel: DistanceSource | None = None,
    permutations: int = 999,
    borrowings: int = 10,
    layers: bool = False,
    table: str | None = None,
    cldf: Pathlike | None = None,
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
) -> EvaluateResult:
    """Assess the reliability of distances, and compare measures, without gold labels.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load` or `distances`.
    {options}

    Returns
    -------
    EvaluateResult
        Cronbach's alpha, local incoherence and the fit to geography for each measure, and
        candidate borrowings between the areas.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> len(cd.evaluate("demo", compare="unit", permutations=99).measures)
    2
    """
    options = EvaluateOptions.from_arguments(locals())
    check_cldf_output(options.cldf)
    plugin, execution = (
        resolve_plugin("clusterer", options.get_value("clusterer")),
        options.execution,
    )
    loaded = load_for_distances(dataset, options)
    has_layers = options.layers or options.table == "layers"
    layer_distances = _start_layer_sweep(loaded, options) if has_layers else ()
    main = compute_distances(loaded, options, options.groups)
    if len(main.sites) < MIN_SITE_COUNT:
        raise DialectError(
            f"Evaluation requires {MIN_SITE_COUNT} sites or more, and "
            f"{main.provenance.dataset} has {len(main.sites)}."
        )
    main = replace(main, provenance=emit_warnings(main.provenance, *collect_warnings(main)))
    criterion = None if options.mantel is None else resolve_criterion(options.mantel, main, options)
    gold_areas = resolve_gold_areas(main, options)
    provenance = main.provenance.merge(gold_areas.provenance) if gold_areas else main.provenance

    clustering, candidates = None, None
    items = main.items if options.borrowings else None
    if items is not None or find_survey_columns(main.sites):
        try:
            clustering = find_areas(main, plugin, options.areas, execution)
            provenance = provenance.merge(clustering.provenance)
            if clustering.has_artefacts:
                provenance = emit_warnings(provenance, describe_structure(clustering))
            if items is not None:
                candidates = find_borrowings(clustering, items, options.borrowings)
        except TooManyMissingError as error:
            provenance = emit_warnings(provenance, f"No borrowings are sought. {error}")
    if main.control and main.items is not None:
        provenance = emit_warnings(
            provenance,
            "Cronbach's alpha and the borrowings rest on single concepts, which --control does "
            "not adjust.",
        )
    if criterion:
        provenance = _record_comparison(provenance, main, criterion)
    main = replace(main, provenance=provenance)

    evaluator = MeasureEvaluator(
        criterion,
        options.permutations,
        gold_areas,
        plugin,
        options.areas,
        options.subsamples,
        execution,
    )
    measures = [evaluator.compute_quality(get_measure_name(main), main)]
    alternatives = options.compare
    if isinstance(alternatives, str | os.PathLike | Mapping | Distances):
        alternatives = [alternatives]
    for alternative in alternatives:
        name, other = compute_alternative_distances(alternative, loaded, options)
        provenance = _record_comparison(provenance, main, other)
        measures.append(
            evaluator.compute_quality(name, restrict_to_shared_sites(main, other)[1], main)
        )
    by_layer = {
        layer: evaluator.compute_quality(str(layer), other) for layer, other in layer_distances
    }

    provenance = provenance.add_step(
        "evaluate",
        compare=[measure.name for measure in measures[1:]] or None,
        mantel=criterion and criterion.provenance.dataset,
        permutations=options.permutations,
        borrowings=options.borrowings,
        layers=bool(by_layer) or None,
        **options.get_record(GoldOptions),
        seed=execution.seed,
    )
    result = EvaluateResult(main, tuple(measures), clustering, candidates, by_layer, provenance)
    if options.table is not None:
        check_choice("table", options.table, list(result.get_tables()))
    return write_cldf_if_requested(replace(result, main_table_name=options.table), options.cldf)


def _start_layer_sweep(loaded: Any, options: EvaluateOptions) -> Iterable[tuple[int, Distances]]:
    """Run the forward pass for all layers now, so that the main measure reuses its cache."""
    from cldfdialect.analysis.distances.acoustic import iter_layer_distances

    sweep = iter_layer_distances(loaded, options, options.groups)
    return chain(list(islice(sweep, 1)), sweep)


def _record_comparison(provenance: Provenance, main: Distances, other: Distances) -> Provenance:
    """Add the input files of `other`, and a warning about the sites of `main` that it lacks."""
    if missing_ids := sorted(set(main.sites.ids) - set(other.sites.ids)):
        provenance = emit_warnings(
            provenance,
            f"{other.provenance.dataset} is judged without the sites it lacks: "
            f"{format_list(missing_ids)}.",
        )
    return provenance.add_files(*other.provenance.files)
