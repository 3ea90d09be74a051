"""The public function `shibboleths`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.clustering.options import ClustererOptions
from cldfdialect.analysis.distances.api import compute_distances, load_for_distances
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.groups.cross_validation import make_reclusterer
from cldfdialect.analysis.groups.folds import get_item_ids
from cldfdialect.analysis.groups.options import GroupOptions, NamedGroupOptions
from cldfdialect.analysis.groups.resolution import resolve_groups
from cldfdialect.analysis.shibboleths.held_out import cross_validate_areas
from cldfdialect.analysis.shibboleths.model import HeldOutTest
from cldfdialect.analysis.shibboleths.options import ShibbolethOptions
from cldfdialect.analysis.shibboleths.ranking import rank_shibboleths, require_items
from cldfdialect.analysis.shibboleths.result import ShibbolethsResult
from cldfdialect.analysis.shibboleths.verdicts import assess_shibboleths
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.areas import Areas
from cldfdialect.model.arrays import Mask
from cldfdialect.model.distances import Distances
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.groups import Groups
from cldfdialect.parallel.options import ExecutionOptions


@document_options(ShibbolethOptions)
def shibboleths(
    dataset: Dataset | Areas,
    *,
    group: Selection | None = None,
    against: Selection | None = None,
    groups: PartitionSpec | None = None,
    areas: int | None = None,
    clusterer: PluginSpec | None = None,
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
    top: int | None = None,
    cldf: Pathlike | None = None,
) -> ShibbolethsResult:
    """Find the words and variants that distinguish each group of sites from the others.

    If no group is named, the groups are the areas that `cluster` finds.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`, `distances` or `cluster`. Word recordings are accepted too.
    {options}

    Returns
    -------
    ShibbolethsResult
        The ranked words and variants of each group.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> table = cd.shibboleths("demo", areas=3, top=1).to_pandas()
    >>> table["Group"].nunique()
    3
    """
    options = ShibbolethOptions.from_arguments(locals())
    check_cldf_output(options.cldf)
    source: Any = dataset
    if isinstance(dataset, Areas):
        source = dataset.distances
        if not options.get_explicit(NamedGroupOptions, ClustererOptions):
            options = replace(options, groups=dataset)
    loaded = load_for_distances(source, options)
    if isinstance(loaded, Embeddings):
        raise DialectError(
            f"Shibboleths require single words, and {loaded.provenance.dataset} contains "
            "embeddings of whole speakers. Name an atlas or word recordings instead."
        )
    group_options = GroupOptions(
        **options.get_explicit(NamedGroupOptions, ClustererOptions, ExecutionOptions),
        control=options.control,
    )

    # Resolve named groups first, so that a misspelt site fails before the distances are computed.
    site_groups = None
    if options.get_explicit(NamedGroupOptions):
        site_groups = resolve_groups(_restore_excluded_sites(loaded), group_options)
    distances = compute_distances(loaded, options)
    require_items(distances)
    site_groups = site_groups or resolve_groups(distances, group_options)

    row_count, execution = options.get_value("top"), options.execution
    provenance = site_groups.provenance.merge(distances.provenance)
    provenance = provenance.add_step("shibboleths", top=row_count)
    strata = site_groups.get_strata(distances.sites)
    rankings = rank_shibboleths(
        distances, _get_group_masks(site_groups, distances), execution, row_count, strata
    )
    data_for_test = distances.wordlist or distances
    held_out: Sequence[HeldOutTest | None] = [None] * len(rankings)
    if reclusterer := make_reclusterer(site_groups, data_for_test, options.clusterer, execution):
        held_out = cross_validate_areas(
            [(ranking, reclusterer) for ranking in rankings], distances, execution, strata
        )
    rankings = tuple(
        assess_shibboleths(ranking, len(rankings), len(get_item_ids(data_for_test)), test)
        for ranking, test in zip(rankings, held_out, strict=True)
    )
    return write_cldf_if_requested(
        ShibbolethsResult(rankings, site_groups, distances, provenance), options.cldf
    )


def _restore_excluded_sites(loaded: Any) -> Any:
    """Return data with the sites that distances omit as excluded, which a group may still name."""
    if not isinstance(loaded, Distances) or loaded.wordlist is None:
        return loaded
    all_sites = loaded.wordlist.sites
    if all_sites.columns.keys() != loaded.sites.columns.keys():
        return loaded
    excluded = ~np.isin(all_sites.ids, loaded.sites.get_ids(loaded.sites.counted))
    return replace(
        loaded.wordlist, sites=replace(all_sites, excluded=excluded), provenance=loaded.provenance
    )


def _get_group_masks(groups: Groups, distances: Distances) -> list[tuple[str, Mask, Mask]]:
    """Return each group's label and its inside and outside masks over `distances.sites`."""
    indices = [groups.sites.index[site] for site in distances.sites.ids]
    masks = [
        (group.label, group.inside[indices], group.outside[indices]) for group in groups.members
    ]
    for label, inside, outside in masks:
        if not (inside.any() and outside.any()):
            raise DialectError(
                f'Group "{label}" cannot be compared: no site on one side has data. Name others.'
            )
    return masks
