"""The public function `locate`."""

from dataclasses import replace

from cldfdialect._utils.options import Pathlike, PluginSpec, Selection, document_options
from cldfdialect.analysis.distances.api import load_for_distances
from cldfdialect.analysis.distances.options import ConceptWeights
from cldfdialect.analysis.location.cross_validation import cross_validate_sites
from cldfdialect.analysis.location.description import locate_answers
from cldfdialect.analysis.location.locator import Locator
from cldfdialect.analysis.location.model import (
    MIN_CONCEPT_COUNT,
    Locations,
    Question,
    Questionnaire,
)
from cldfdialect.analysis.location.options import LocateOptions, Speakers
from cldfdialect.analysis.location.preparation import PreparedAtlas, prepare_wordlist
from cldfdialect.analysis.location.questionnaire import (
    DistanceCorrelation,
    LocationLoss,
    select_questions,
)
from cldfdialect.analysis.location.result import LocateResult, QuestionnaireResult
from cldfdialect.analysis.location.speakers import load_speakers
from cldfdialect.analysis.location.survey import label_sites, locate_wordlist
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.load import Dataset, get_data_kind
from cldfdialect.io.readers.options import PartitionSpec, SiteTable
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.blas import limit_blas_threads


@document_options(LocateOptions)
def locate(
    dataset: Dataset,
    *,
    speakers: Speakers | None = None,
    cross_validate: bool = False,
    questionnaire: int | None = None,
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
) -> LocateResult | QuestionnaireResult:
    """Estimate where speakers are from, measure the accuracy, or select the concepts to ask.

    The fitted model is retained with a loaded atlas, so further calls with it are fast.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`. It contains transcriptions, categories or recordings of words.
    {options}

    Returns
    -------
    LocateResult or QuestionnaireResult
        A point, a radius and an area for each speaker or, with `questionnaire`, the concepts.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid, the atlas has too few places, or the speakers
        share too few concepts with it.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> result = cd.locate("demo", cross_validate=True)
    >>> list(result.to_pandas().columns)[:5]
    ['Speaker', 'Latitude', 'Longitude', 'Radius', 'Area']
    """
    options = LocateOptions.from_arguments(locals())
    atlas = load_for_distances(dataset, options)
    if (kind := get_data_kind(atlas)) not in ("transcriptions", "categories", "recordings"):
        raise DialectError(
            "dialect.locate requires transcriptions, categories or recordings of words, and "
            f"{atlas.provenance.dataset} contains {kind}."
        )
    if options.acoustic and isinstance(atlas, Wordlist):
        raise DialectError(f"`acoustic` requires recordings, not {kind}.")
    with limit_blas_threads():
        if options.questionnaire is not None:
            return _build_questionnaire(_prepare_atlas(atlas, options), options)
        if options.cross_validate:
            prepared = _prepare_atlas(atlas, options)
            labels, provenance = label_sites(prepared, atlas.sites, options)
            provenance = provenance.add_step("locate", cross_validate=True)
            prepared = replace(prepared, provenance=provenance)
            locations = cross_validate_sites(prepared, labels, options.execution)
        elif isinstance(atlas, Wordlist):
            locations = locate_wordlist(atlas, options)
        else:
            locations = _locate_recordings(atlas, options)
    return _build_result(locations, options)


def _prepare_atlas(atlas: Wordlist | Recordings, options: LocateOptions) -> PreparedAtlas:
    if isinstance(atlas, Wordlist):
        return prepare_wordlist(atlas, options)[0]
    from cldfdialect.analysis.location.recordings import prepare_recordings

    return prepare_recordings(atlas, None, options)[0]


def _locate_recordings(atlas: Recordings, options: LocateOptions) -> Locations:
    from cldfdialect.analysis.location.recordings import prepare_recordings

    speakers = load_speakers(atlas, options)
    prepared, answers = prepare_recordings(atlas, speakers, options)
    assert answers is not None
    labels, provenance = label_sites(prepared, atlas.sites, options)
    locator = Locator.fit(
        prepared.answers, prepared.concepts.weights, prepared.places, options.execution.random(1)
    )
    provenance = provenance.add_step("locate", speakers=speakers.provenance.title)
    return Locations(prepared.sites, *locate_answers(locator, labels, answers), None, provenance)


def _build_questionnaire(prepared: PreparedAtlas, options: LocateOptions) -> QuestionnaireResult:
    concepts, count, run = prepared.concepts, options.get_value("questionnaire"), options.execution
    if count > len(concepts):
        raise DialectError(
            f"`questionnaire={count}` exceeds the atlas's {format_count(len(concepts), 'concept')}."
        )
    loss = LocationLoss(prepared.answers, concepts.weights, prepared.places, run.random(2))
    correlation = DistanceCorrelation(prepared.distances, run.random(3))
    questions = [
        Question(concepts.ids[concept], concepts.names[concept], r)
        for concept, r in select_questions(loss, correlation, count)
    ]
    provenance = prepared.provenance.add_step("locate", questionnaire=count, seed=run.seed)
    return QuestionnaireResult.from_model(Questionnaire(questions, len(concepts), provenance))


def _build_result(locations: Locations, options: LocateOptions) -> LocateResult:
    provenance = locations.provenance.add_step("locate", seed=options.execution.seed)
    if unlocated := [row.speaker for row in locations.rows if not row.nearest_sites]:
        message = (
            f"Cannot locate {format_count(len(unlocated), 'speaker')} with answers for fewer than "
            f"{MIN_CONCEPT_COUNT} of the atlas's concepts: {format_list(unlocated)}."
        )
        if len(unlocated) == len(locations.rows):
            raise DialectError(message)
        provenance = emit_warnings(provenance, message)
    return LocateResult.from_model(replace(locations, provenance=provenance))
