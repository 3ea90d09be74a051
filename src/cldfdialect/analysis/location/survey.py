"""Location of new speakers, in blocks, with a locator that is cached per loaded atlas."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.analysis.clustering.algorithm import find_areas
from cldfdialect.analysis.distances.tokens import Tokenisation
from cldfdialect.analysis.location.blocks import Block, split_speakers
from cldfdialect.analysis.location.description import Labels, locate_answers
from cldfdialect.analysis.location.forms import FormIndex
from cldfdialect.analysis.location.locator import Locator
from cldfdialect.analysis.location.model import MAX_MAPPED_SPEAKER_COUNT, Location, Locations
from cldfdialect.analysis.location.options import LocateOptions
from cldfdialect.analysis.location.preparation import (
    PreparedAtlas,
    get_tokenisation,
    prepare_wordlist,
)
from cldfdialect.analysis.location.speakers import match_concepts
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.partition import resolve_partition
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Concepts, Wordlist
from cldfdialect.parallel.execution import split_into_blocks
from cldfdialect.registry.resolve import resolve_plugin

BLOCK_BYTES = 500_000_000
"""The peak memory of one block, with several hundred concepts and sites."""
MAX_SIMILARITY_BYTES = 300_000_000
"""A block whose similarities to the sites are larger is located in batches."""
CACHEABLE_OPTIONS = {"speakers", "seed", "jobs", "scheduler", "areas", "data"}
"""The options with which a model is cached. Others may name files, whose contents can change."""

type BlockResult = tuple[list[Location], Floats, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class SurveyModel:
    """All that is needed to locate a block of speakers. It is sent to Dask workers."""

    sites: Sites
    concepts: Concepts
    """All concepts of the atlas."""
    fitted_indices: Ints
    """The index of each of `concepts` among those that the options select, or -1."""
    is_fitted: Mask
    """For each selected concept, whether `locator` uses it."""
    tokenisation: Tokenisation
    index: FormIndex
    locator: Locator
    labels: Labels
    provenance: Provenance


_models: WeakKeyDictionary[Wordlist, tuple[object, SurveyModel]] = WeakKeyDictionary()


def label_sites(
    prepared: PreparedAtlas, sites: Sites, options: LocateOptions
) -> tuple[Labels, Provenance]:
    """Return the labels of `prepared`. `sites` are all loaded sites, which `groups` may name."""
    if options.groups is None:
        clusterer = resolve_plugin("clusterer", options.get_value("clusterer"))
        clustering = find_areas(prepared.distances, clusterer, options.areas, options.execution)
    areas = (
        clustering if options.groups is None else resolve_partition(sites, options.groups, "groups")
    )
    assignment = dict(zip(areas.sites.ids, areas.assignment.tolist(), strict=True))
    site_areas = np.array([assignment.get(site, -1) for site in prepared.sites.ids])
    labels = Labels(prepared.sites.ids, prepared.concepts.names, areas.labels, site_areas)
    return labels, prepared.provenance.merge(areas.provenance)


def locate_wordlist(atlas: Wordlist, options: LocateOptions) -> Locations:
    """Locate `options.speakers` in `atlas`."""
    first, others, block_count = split_speakers(atlas, options)
    indices, provenance = match_concepts(atlas.concepts, first.concepts, first.provenance)
    model = _get_model(atlas, indices[indices >= 0], options)
    rows, probabilities, _ = _locate_speakers(model, first, indices)
    maps, run = [probabilities], options.execution.limit_jobs_by_memory(BLOCK_BYTES)
    for block_rows, probabilities, notes in run.map_iterable(
        partial(_locate_block, model), others, block_count - 1, "Locating"
    ):
        if len(rows) < MAX_MAPPED_SPEAKER_COUNT:
            maps.append(probabilities[: MAX_MAPPED_SPEAKER_COUNT - len(rows)])
        rows += block_rows
        provenance = emit_warnings(provenance, *notes)
    provenance = model.provenance.merge(provenance)
    provenance = provenance.add_step("locate", speakers=first.provenance.title)
    return Locations(model.sites, rows, np.concatenate(maps), None, provenance)


def _get_model(atlas: Wordlist, answered: Ints, options: LocateOptions) -> SurveyModel:
    """Return the model for speakers who have the concepts at `answered`.

    If these are at most half of the atlas's concepts, it is fitted to them alone.
    """
    is_subset = 2 * len(answered) <= len(atlas.concepts)
    subset = {atlas.concepts.ids[concept] for concept in answered} if is_subset else None
    key = (subset, options.execution.seed, options.areas)
    is_cacheable = options.get_explicit().keys() <= CACHEABLE_OPTIONS
    if is_cacheable and (cached := _models.get(atlas)) and cached[0] == key:
        return cached[1]
    prepared, index = prepare_wordlist(atlas, options)
    labels, provenance = label_sites(prepared, atlas.sites, options)
    answers, concepts = prepared.answers, prepared.concepts
    is_fitted = np.isin(concepts.ids, list(subset or concepts.ids))
    answers = answers.take(is_fitted[answers.concept])
    locator = Locator.fit(answers, concepts.weights, prepared.places, options.execution.random(1))
    concept_ids = {concept: position for position, concept in enumerate(concepts.ids)}
    model = SurveyModel(
        prepared.sites,
        atlas.concepts,
        np.array([concept_ids.get(concept, -1) for concept in atlas.concepts.ids]),
        is_fitted,
        get_tokenisation(options),
        index,
        locator,
        labels,
        provenance,
    )
    if is_cacheable:
        _models[atlas] = key, model
    return model


def _locate_block(model: SurveyModel, block: Block) -> BlockResult:
    speakers = block()
    with suppress_warnings():
        indices, provenance = match_concepts(model.concepts, speakers.concepts, Provenance())
    rows, probabilities, notes = _locate_speakers(model, speakers, indices)
    return rows, probabilities, provenance.notes + notes


def _locate_speakers(model: SurveyModel, speakers: Wordlist, indices: Ints) -> BlockResult:
    """Locate `speakers`, whose concepts are at `indices` of `model.concepts`, or -1."""
    indices = np.where(indices >= 0, model.fitted_indices[indices], -1)
    if (indices < 0).all():
        raise DialectError("`speakers` has none of the concepts that `concepts` selects.")
    speakers, indices = speakers.take_concepts(indices >= 0), indices[indices >= 0]
    notes: tuple[str, ...] = ()
    if not (is_fitted := model.is_fitted[indices]).all():
        names = format_list(speakers.concepts.take(~is_fitted).names)
        notes = (f"Ignored the concepts that none of the first speakers has: {names}.",)
    rows, maps = [], []
    for batch in _iter_batches(model.tokenisation.apply(speakers), len(model.sites)):
        batch_rows, probabilities = locate_answers(
            model.locator, model.labels, model.index.compare(batch, indices)
        )
        rows += batch_rows
        maps.append(probabilities)
    return rows, np.concatenate(maps), notes


def _iter_batches(speakers: Wordlist, site_count: int) -> Iterator[Wordlist]:
    """Yield consecutive subsets of `speakers` that respect `MAX_SIMILARITY_BYTES`."""
    max_form_count = MAX_SIMILARITY_BYTES // (4 * site_count)
    if len(speakers.form_starts) - 1 <= max_form_count:
        yield speakers
        return
    answer_counts = np.bincount(speakers.responses.site, minlength=len(speakers.sites))
    for batch in split_into_blocks(answer_counts, max_form_count):
        mask = np.zeros(len(answer_counts), bool)
        mask[batch] = True
        yield speakers.take_sites(mask)
