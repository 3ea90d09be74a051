"""The public function `correspondences`."""

from dataclasses import replace

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.correspondences.decomposition import (
    DecompositionResult,
    decompose_distances,
)
from cldfdialect.analysis.correspondences.options import (
    CorrespondenceOptions,
    CorrespondenceTableOptions,
)
from cldfdialect.analysis.correspondences.prosody import apply_prosody
from cldfdialect.analysis.correspondences.result import (
    CorrespondencesResult,
    EvidenceResult,
    collect_evidence,
)
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.groups.loading import load_groups, resolve_alignments
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.areas import Areas
from cldfdialect.model.groups import Groups
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.registry.resolve import resolve_plugin


@document_options(CorrespondenceOptions)
def correspondences(
    dataset: Dataset | Alignments | Areas,
    *,
    evidence: str | None = None,
    decompose: bool = False,
    context: bool = False,
    min_frequency: int | None = None,
    null: str | None = None,
    metric: PluginSpec | None = None,
    resamples: int | None = None,
    top: int | None = None,
    group: Selection | None = None,
    against: Selection | None = None,
    groups: PartitionSpec | None = None,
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
    cldf: Pathlike | None = None,
) -> CorrespondencesResult | EvidenceResult | DecompositionResult:
    """Find the sound correspondences that distinguish each group of sites from the others.

    If no group is named, the groups are the areas that `cluster` finds.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`, `align` or `cluster`.
    {options}

    Returns
    -------
    CorrespondencesResult
        The ranked correspondences of each group. With `evidence`, an `EvidenceResult`; with
        `decompose`, a `DecompositionResult`.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    References
    ----------
    Rubehn, Montemagni & Nerbonne (2024). Extracting Tuscan phonetic correspondences from dialect
    pronunciations automatically.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> table = cd.correspondences("demo", areas=3, top=2).to_pandas()
    >>> len(table)
    6
    """
    options = CorrespondenceOptions.from_arguments(locals())
    check_cldf_output(options.cldf, evidence=options.evidence, decompose=options.decompose)
    if options.decompose:
        return decompose_distances(*_load_groups(dataset, options, uses_distances=True), options)
    if options.evidence is not None:
        wordlist, site_groups = _load_groups(dataset, options)
        alignments = _resolve_alignments(dataset, wordlist, options)
        return collect_evidence(alignments, site_groups, options.evidence, options.min_frequency)
    return write_cldf_if_requested(compute_correspondences(dataset, options), options.cldf)


def compute_correspondences(
    dataset: Dataset | Alignments | Areas, options: CorrespondenceTableOptions
) -> CorrespondencesResult:
    """Load and align `dataset`, and rank the correspondences of each group."""
    metric = resolve_plugin("metric", options.get_value("metric"))
    wordlist, groups = _load_groups(dataset, options)
    alignments = _resolve_alignments(dataset, wordlist, options)

    from cldfdialect.analysis.correspondences.search import find_correspondences

    result = find_correspondences(
        alignments,
        groups,
        metric,
        options.execution,
        min_frequency=options.min_frequency,
        top=options.get_value("top"),
        resamples=options.resamples,
        null=options.get_value("null"),
        context=options.context,
    )
    return CorrespondencesResult.from_model(result)


def _load_groups(
    dataset: Dataset | Alignments | Areas,
    options: CorrespondenceTableOptions,
    uses_distances: bool = False,
) -> tuple[Wordlist, Groups]:
    """Return the wordlist of `dataset`, and the groups to compare."""
    has_named_groups = options.group is not None or options.groups is not None
    if has_named_groups and not uses_distances:
        replace(options, prosody=None).reject_distance_options(
            "`decompose=True`, or to find the areas"
        )
    return load_groups(dataset, "dialect.correspondences", options)


def _resolve_alignments(
    dataset: object, wordlist: Wordlist, options: CorrespondenceTableOptions
) -> Alignments:
    """Return the alignments of `wordlist`, recoded for `options.prosody`."""
    return apply_prosody(resolve_alignments(dataset, wordlist, options), options.prosody)
