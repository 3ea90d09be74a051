"""The public function `rules`."""

from dataclasses import replace

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.groups.loading import load_groups, load_wordlist, resolve_alignments
from cldfdialect.analysis.groups.options import NamedGroupOptions
from cldfdialect.analysis.rules.options import RuleOptions
from cldfdialect.analysis.rules.result import ReflexesResult, RulesResult
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.areas import Areas

_COMMAND = "dialect.rules"


@document_options(RuleOptions)
def rules(
    dataset: Dataset | Alignments | Areas,
    *,
    table: str | None = None,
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
) -> RulesResult | ReflexesResult:
    """Find the sound laws that separate each group of sites from the others.

    If no group is named, the groups are the areas that `cluster` finds. With `reference`, and
    without `against`, each group is compared with the reference instead.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`, `align` or `cluster`.
    {options}

    Returns
    -------
    RulesResult
        The rules of each group. With `table="reflexes"`, a `ReflexesResult`.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> result = cd.rules("demo", group="Area=North", against="Area=East", top=0)
    >>> "θ : t / V_V" in [str(rule.pattern) for rule in result.by_group[0].rules]
    True
    """
    options = RuleOptions.from_arguments(locals())
    check_cldf_output(options.cldf)
    if options.table == "reflexes":
        return write_cldf_if_requested(_compute_reflexes(dataset, options), options.cldf)
    if options.group is not None or options.groups is not None:
        options.reject_distance_options("groups that are not named")
    wordlist, site_groups = load_groups(dataset, _COMMAND, options)
    alignments = resolve_alignments(dataset, wordlist, options)

    from cldfdialect.analysis.rules.search import RuleFinder

    uses_reference = bool(wordlist.sites.reference.any()) and options.against is None
    if uses_reference and options.control and not site_groups.is_clustered:
        raise DialectError(
            "Rules against `reference` are not tested between sites, so `control` does not apply. "
            "Omit it, or name the other sites with `against`."
        )
    finder = RuleFinder(alignments, options.execution, uses_reference)
    result = replace(
        finder.find_rules(site_groups, options.get_value("top")), table=options.get_value("table")
    )
    return write_cldf_if_requested(RulesResult.from_model(result), options.cldf)


def _compute_reflexes(
    dataset: Dataset | Alignments | Areas, options: RuleOptions
) -> ReflexesResult:
    from cldfdialect.analysis.rules.reflexes import find_reflexes, get_reference_index

    names = [*options.get_explicit(NamedGroupOptions)]
    if names := names + [
        name for name in ("areas", "top", "control") if getattr(options, name) is not None
    ]:
        raise DialectError(
            f"`table='reflexes'` lists every sound and site, so `{names[0]}` does not apply. "
            "To omit sites, pass `exclude`."
        )
    options.reject_distance_options("groups that are not named")
    wordlist = load_wordlist(dataset, _COMMAND, options)
    reference = get_reference_index(wordlist.sites)
    alignments = resolve_alignments(dataset, wordlist, options)
    return ReflexesResult.from_model(find_reflexes(alignments, reference))
