"""The public function `distances`."""

from typing import Any

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.confounds.control import apply_control, check_control
from cldfdialect.analysis.distances.options import (
    ConceptWeights,
    DistanceOptions,
    DistancesCommandOptions,
    MeasureOptions,
)
from cldfdialect.analysis.distances.result import DistancesResult
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset, load
from cldfdialect.io.readers.options import LoadOptions, PartitionSpec, SiteTable
from cldfdialect.io.result import Result
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.distances import Distances
from cldfdialect.model.wordlist import Wordlist


@document_options(DistancesCommandOptions)
def distances(
    dataset: Dataset,
    *,
    table: str | None = None,
    cldf: Pathlike | None = None,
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
) -> DistancesResult | Result:
    """Compute the distance between each pair of sites, as the mean over their shared concepts.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`. Distances that are already computed or saved are returned unchanged.
    {options}

    Returns
    -------
    DistancesResult
        The site × site matrix. With `table`, a `Result` that contains that table.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> result = cd.distances("demo", segment_distance="unit")
    >>> result.matrix.shape
    (60, 60)
    """
    options = DistancesCommandOptions.from_arguments(locals())
    check_cldf_output(options.cldf)
    result = compute_distances(load_for_distances(dataset, options), options, options.groups)
    selected = result if options.table is None else result.part(options.table)
    write_cldf_if_requested(result, options.cldf)
    return selected


def load_for_distances(dataset: Dataset, options: DistanceOptions) -> Any:
    """Load `dataset`. With `options.acoustic`, read a CLDF dataset's recordings, not its forms."""
    arguments = options.get_explicit(LoadOptions)
    if options.acoustic:
        arguments.setdefault("data", "recordings")
    return load(dataset, **arguments)


def compute_distances(
    loaded: Any, options: DistanceOptions, regions: PartitionSpec | None = None
) -> DistancesResult:
    """Return the distances of a loaded dataset. The loading options are not applied again.

    `regions` assigns speakers to regions, for an acoustic classifier.
    """
    if options.control is None:
        return DistancesResult.from_model(_dispatch_by_data_kind(loaded, options, regions))
    if regions is not None:
        raise DialectError(
            "`control` adjusts distances between sites, not between the regions of `groups`. "
            "Omit one of them."
        )
    check_control(loaded, options.control)  # Fail before the distances are computed.
    unadjusted = _dispatch_by_data_kind(loaded, options, regions)
    return DistancesResult.from_model(apply_control(unadjusted, options.control))


def _dispatch_by_data_kind(
    loaded: Any, options: DistanceOptions, regions: PartitionSpec | None
) -> Distances:
    if options.acoustic or not isinstance(loaded, Wordlist | Distances):
        from cldfdialect.analysis.distances.acoustic import compute_acoustic_distances

        return compute_acoustic_distances(loaded, options, regions)
    if regions is not None:
        raise DialectError("Here `groups` only names the regions for `acoustic='classifier'`.")
    measure_names = options.get_explicit(MeasureOptions)
    if isinstance(loaded, Distances):
        if measure_names:
            raise DialectError(
                f"{loaded.provenance.dataset} already contains distances, so "
                f"{' and '.join(f'`{name}`' for name in measure_names)} cannot be applied."
            )
        return loaded.take_sites(loaded.sites.counted)

    from cldfdialect.analysis.distances.preparation import measure_wordlist
    from cldfdialect.analysis.distances.saved import restore_distances

    restored = None if measure_names or options.control else restore_distances(loaded, options)
    return restored or measure_wordlist(loaded, options)
