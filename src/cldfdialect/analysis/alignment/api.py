"""The public function `align`."""

from collections.abc import Sequence
from dataclasses import replace

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.alignment.multiple import align_sets
from cldfdialect.analysis.alignment.options import AlignerOptions, AlignOptions
from cldfdialect.analysis.alignment.result import AlignmentsResult, PairResult
from cldfdialect.analysis.alignment.saved import restore_alignments
from cldfdialect.analysis.cognates import build_cognate_sets
from cldfdialect.analysis.distances.coverage import check_comparable
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.distances.preparation import restrict_concepts
from cldfdialect.analysis.distances.saved import has_saved_forms
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset, load_transcriptions
from cldfdialect.io.readers.options import SiteTable
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf_if_requested
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.saved import get_saved_results
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.registry.resolve import resolve_plugin


@document_options(AlignOptions)
def align(
    dataset: Dataset,
    *,
    pair: Sequence[str] | None = None,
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
) -> AlignmentsResult | PairResult:
    """Align the cognate forms of each concept.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`.
    {options}

    Returns
    -------
    AlignmentsResult
        One multiple alignment for each cognate set. With `pair`, a `PairResult`.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> table = cd.align("demo").to_pandas()
    >>> bool((table["ALIGNMENT"].str.len() >= table["TOKENS"].str.len()).all())
    True
    """
    options = AlignOptions.from_arguments(locals())
    if options.control is not None:
        raise DialectError("`control` adjusts distances between sites, not alignments. Omit it.")
    check_cldf_output(options.cldf, pair=options.pair)
    if options.pair is not None:
        from cldfdialect.analysis.alignment.pair import align_site_pair

        if options.aligner is not None:
            raise DialectError("`pair` aligns as `measure` does, so `aligner` cannot be applied.")
        return align_site_pair(dataset, options.pair, options)
    options.reject_distance_options("`pair`")
    wordlist = load_transcriptions(dataset, "dialect.align", options)
    return write_cldf_if_requested(
        AlignmentsResult.from_model(align_wordlist(wordlist, options)), options.cldf
    )


def align_wordlist(wordlist: Wordlist, options: AlignerOptions) -> Alignments:
    """Align a loaded wordlist, or restore its saved alignments if no option changes them."""
    saved = get_saved_results(wordlist)
    if (
        saved
        and saved.aligned_rows
        and has_saved_forms(wordlist)
        and not options.get_alignment_options()
    ):
        return restore_alignments(wordlist, saved.aligned_rows, saved.steps.get("align", {}))
    if wordlist.has_supplied_alignments and not saved:
        note = "The dataset's own alignments are not used: its forms are aligned again."
        wordlist = replace(wordlist, provenance=emit_warnings(wordlist.provenance, note))
    plugin = resolve_plugin("aligner", options.get_value("aligner"))
    unrestricted = wordlist
    if options.concepts is not None:
        wordlist = restrict_concepts(wordlist, options.concepts, None)
    check_comparable(wordlist)
    sets = build_cognate_sets(wordlist, options.cognates, unrestricted)
    alignments = align_sets(wordlist, sets, plugin, options.segment_distance, options.execution)
    provenance = alignments.provenance.add_step(
        "align", segment_distance=options.get_record().get("segment_distance")
    )
    return replace(alignments, provenance=provenance)
