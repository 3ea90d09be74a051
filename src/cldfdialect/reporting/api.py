"""The public function `report`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.analysis.alignment.api import align_wordlist
from cldfdialect.analysis.clustering.mds import compute_mds
from cldfdialect.analysis.clustering.reuse import resolve_clustering
from cldfdialect.analysis.correspondences.options import ScoringOptions
from cldfdialect.analysis.distances.acoustic import compares_groups
from cldfdialect.analysis.distances.api import compute_distances, load_for_distances
from cldfdialect.analysis.distances.geography import compute_geographic_distances
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.evaluation.api import evaluate
from cldfdialect.analysis.evaluation.measures import MIN_SITE_COUNT
from cldfdialect.analysis.regression.model import Partitioning
from cldfdialect.analysis.regression.options import PredictorOptions
from cldfdialect.analysis.validation.api import check_dataset
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import LoadOptions, PartitionSpec, SiteTable
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.io.writers.files import check_output_path
from cldfdialect.io.writers.redaction import PathRedactor, get_dataset_name
from cldfdialect.model.areas import Areas, Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.table import Table
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.parallel.options import ExecutionOptions
from cldfdialect.registry.resolve import resolve_plugin
from cldfdialect.reporting.model import PairSample, Partition
from cldfdialect.reporting.options import ReportOptions
from cldfdialect.reporting.partitions import (
    Reclusterers,
    add_rules,
    build_group_partition,
    collect_evidence,
    compute_correspondences,
    compute_shibboleths,
    iter_cluster_partitions,
    make_reclusterers,
)
from cldfdialect.reporting.reproduction import (
    build_reproduction_command,
    get_input_options,
    get_shared_options,
)
from cldfdialect.reporting.result import PAGE_EXTENSIONS, ReportResult
from cldfdialect.reporting.takes import check_audio_source, find_area_contrasts

MAX_SITE_COUNT = 5_000
PAIR_SAMPLE_SIZE = 5_000
"""The maximum number of site pairs in the plot of linguistic against geographic distance."""


@document_options(ReportOptions)
def report(
    dataset: Dataset | Clustering,
    *,
    output: Pathlike | None = None,
    title: str | None = None,
    groups: PartitionSpec | None = None,
    audio: bool = False,
    top: int | None = None,
    predictors: Selection | None = None,
    categorical: Selection | None = None,
    min_frequency: int | None = None,
    null: str | None = None,
    metric: PluginSpec | None = None,
    resamples: int | None = None,
    areas: int | None = None,
    clusterer: PluginSpec | None = None,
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
) -> ReportResult:
    """Run the whole analysis, and render it as one interactive, self-contained HTML page.

    The page opens on `groups` or on `areas` areas, and lets the reader choose from 2 to 12 areas.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`, `distances` or `cluster`.
    {options}

    Returns
    -------
    ReportResult
        `.html` is the page and `.write(path)` saves it. The result prints as its findings, and a
        notebook displays the page. No file is written unless `output` is set.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid, or if there are more than 5,000 sites.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> result = cd.report("demo", areas=3, title="Demo atlas", output="demo.html")
    >>> result.title
    'Demo atlas'
    >>> result.html.startswith("<!doctype html>")
    True
    """
    options = ReportOptions.from_arguments(locals())
    _check_plugins_and_output(options)
    source = dataset.distances if isinstance(dataset, Clustering) else dataset
    loaded = load_for_distances(source, options)
    if options.audio:
        check_audio_source(loaded, options)
    distances, user_groups = _compute_distances_and_groups(loaded, options)
    _check_site_count(len(distances.sites))
    input_provenance = (dataset if isinstance(dataset, Clustering) else loaded).provenance
    is_path = isinstance(dataset, str | os.PathLike)
    recorded_options = {} if is_path else get_input_options(input_provenance)
    shared_options = get_shared_options(recorded_options) | options.get_explicit()
    if not isinstance(dataset, Clustering):
        options = replace(options, seed=shared_options.get("seed"))
    clustering = resolve_clustering(dataset, distances, options)
    options = replace(options, **shared_options)
    regression, regression_notes = _run_regression(distances, options)

    partitions = list(iter_cluster_partitions(clustering))
    if user_groups is not None:
        partitions.append(build_group_partition(user_groups, clustering))
    with suppress_warnings():
        partitions = _add_features(partitions, distances, options)
    initial_area_count = None if user_groups else len(clustering.labels)
    initial_index = [p.area_count for p in partitions].index(initial_area_count)
    initial_partition = partitions[initial_index] = add_rules(partitions[initial_index], options)

    provenance, quality = clustering.provenance, None
    if len(distances.sites) >= MIN_SITE_COUNT:
        # Without columns, `evaluate` does not cluster again to search for confounds.
        bare_distances = replace(distances, sites=replace(distances.sites, columns={}))
        evaluation = evaluate(
            bare_distances, borrowings=0, **options.get_explicit(ExecutionOptions)
        )
        quality = evaluation.measures[0]
        provenance = provenance.merge(replace(evaluation.provenance, steps={}))
    for part in (user_groups, initial_partition.correspondences):
        provenance = provenance.merge(part.provenance) if part else provenance

    provenance = provenance.merge(Provenance(withheld_terms=loaded.provenance.get_withheld_terms()))
    provenance = emit_warnings(provenance, *regression_notes)
    redactor = PathRedactor(provenance)
    result = ReportResult(
        title=options.title or get_dataset_name(provenance) or "Dialect report",
        distances=distances,
        clustering=clustering,
        partitions=tuple(partitions),
        initial_partition=initial_partition,
        evidence=collect_evidence(partitions, distances),
        scaling=compute_mds(clustering.distances),
        quality=quality,
        pair_sample=_sample_site_pairs(distances, options.execution),
        regression=regression,
        contrasts=(
            find_area_contrasts(loaded, initial_partition.areas, options) if options.audio else None
        ),
        validation_table=_get_validation_table(loaded, distances, clustering, redactor),
        reproduction=build_reproduction_command(
            provenance, recorded_options | options.get_explicit(), redactor
        ),
        provenance=redactor.redact_provenance(provenance.redact()),
    )
    if options.output is not None:
        result.write(Path(options.output))
    return result


def _check_plugins_and_output(options: ReportOptions) -> None:
    """Fail on an unknown plugin or an invalid `output` before the analysis starts."""
    for kind in ("clusterer", "aligner", "metric"):
        if (spec := getattr(options, kind)) is not None:
            resolve_plugin(kind, spec)
    if options.output is not None:
        if Path(options.output).suffix.lower() not in PAGE_EXTENSIONS:
            raise DialectError(f"`output` must end in .html or .htm, but is {options.output}.")
        check_output_path(expand_user_path(options.output), ())


def _compute_distances_and_groups(
    loaded: Any, options: ReportOptions
) -> tuple[Distances, Areas | None]:
    """Return the distances and the partition that `options.groups` names.

    The partition is None if a classifier has turned the groups into the sites of the distances.
    """
    if compares_groups(loaded, options):
        return compute_distances(loaded, options, options.groups), None
    _check_site_count(int(loaded.sites.counted.sum()))
    groups = None
    if options.groups is not None:
        groups = resolve_partition(loaded.sites, options.groups, "groups")
        if isinstance(options.groups, Areas):
            # The report cites the steps that produced the areas.
            groups = replace(groups, provenance=options.groups.provenance)
    return compute_distances(loaded, options), groups


def _run_regression(
    distances: Distances, options: ReportOptions
) -> tuple[Partitioning | None, list[str]]:
    """Return the partitioning that `options.predictors` requests, and its notes."""
    if options.predictors is None:
        return None, []
    from cldfdialect.analysis.regression.api import regress

    arguments = options.get_explicit(PredictorOptions, ExecutionOptions)
    arguments.pop("scheduler", None)
    with suppress_warnings():
        result = regress(distances, **arguments)
    notes = [note for note in result.provenance.notes if note not in distances.provenance.notes]
    return result.partitioning, [f"Regression: {note}" for note in notes]


def _check_site_count(site_count: int) -> None:
    if site_count > MAX_SITE_COUNT:
        raise DialectError(
            f"A report embeds the distance matrix, so it supports at most {MAX_SITE_COUNT:,} "
            f"sites, not {site_count:,}. Pool sites with `merge`, or use dialect.map."
        )


def _add_features(
    partitions: list[Partition], distances: Distances, options: ReportOptions
) -> list[Partition]:
    """Return `partitions` with the correspondences and shibboleths that the data supports."""
    wordlist = distances.wordlist
    has_transcriptions = wordlist is not None and wordlist.kind == "transcriptions"
    if not has_transcriptions:
        for name in (*ScoringOptions.get_names(), "aligner"):
            if getattr(options, name) is not None:
                raise DialectError(
                    f"`{name}` applies to sound correspondences, but "
                    f"{distances.provenance.dataset} contains no transcriptions."
                )
    reclusterers: Reclusterers = {}
    correspondences, shibboleths = {}, {}
    if wordlist is not None:
        sites = wordlist.sites
        unmeasured = sites.counted & ~np.isin(sites.ids, distances.sites.ids)
        wordlist = replace(wordlist, sites=replace(sites, excluded=sites.excluded | unmeasured))
        reclusterers = make_reclusterers(partitions, wordlist, options)
        if has_transcriptions:
            # `wordlist` is already restricted to `options.concepts`.
            alignments = align_wordlist(wordlist, replace(options, concepts=None))
            correspondences = compute_correspondences(partitions, alignments, options)
    elif distances.items is not None:
        reclusterers = make_reclusterers(partitions, distances, options)
    if distances.items is not None:
        shibboleths = compute_shibboleths(partitions, reclusterers, distances, options)
    return [
        replace(p, correspondences=correspondences.get(p), shibboleths=shibboleths.get(p))
        for p in partitions
    ]


def _sample_site_pairs(distances: Distances, execution: ExecutionConfig) -> PairSample:
    """Sample at most `PAIR_SAMPLE_SIZE` pairs of sites that have coordinates."""
    km = compute_geographic_distances(distances)
    pairs = np.flatnonzero(np.tril(~np.isnan(km), -1))
    sample = execution.random().choice(pairs, min(len(pairs), PAIR_SAMPLE_SIZE), replace=False)
    return PairSample(*np.divmod(sample, len(km)), km.ravel()[sample], len(pairs))


def _get_validation_table(
    loaded: Any, distances: Distances, clustering: Clustering, redactor: PathRedactor
) -> Table:
    """Return the issues that `check` finds in the input data, without the excluded sites."""
    data = loaded if isinstance(loaded, Wordlist | Recordings) else distances.wordlist or distances
    with suppress_warnings():
        result = check_dataset(data, LoadOptions(), clustering)
    findings = [item._replace(place=redactor.redact_text(item.place)) for item in result.findings]
    return replace(result, findings=tuple(findings)).to_table()
