"""Apply the options of `distances` to a wordlist."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cldfdialect._utils.options import Selection
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.analysis.distances.cells import CognateColumn
from cldfdialect.analysis.distances.comparison import Comparison
from cldfdialect.analysis.distances.coverage import check_comparable
from cldfdialect.analysis.distances.method import DistanceMethod
from cldfdialect.analysis.distances.options import PRESETS, ConceptWeights, DistanceOptions
from cldfdialect.analysis.distances.site_distances import compute_site_distances
from cldfdialect.analysis.distances.tokens import Tokenisation
from cldfdialect.exceptions import DialectError
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.wordlist import Wordlist


def measure_wordlist(wordlist: Wordlist, options: DistanceOptions) -> Distances:
    """Compute the site distances of `wordlist`."""
    return compute_site_distances(*prepare_comparison(wordlist, options), options.execution)


def prepare_comparison(wordlist: Wordlist, options: DistanceOptions) -> tuple[Wordlist, Comparison]:
    """Return `wordlist` restricted to the concepts that are measured, and their comparison."""
    measure, segment_distance, tokens = (
        PRESETS[options.preset]
        if options.preset
        else (options.measure, options.segment_distance, options.get_value("tokens"))
    )
    tokenisation = Tokenisation(tokens, options.get_value("prosody"), options.only)
    method = DistanceMethod.from_options(
        wordlist,
        measure,
        segment_distance,
        tokenisation,
        options.get_value("responses"),
        options.get_value("tones"),
    )
    wordlist = restrict_concepts(wordlist, options.concepts, options.weights)
    check_comparable(wordlist)
    cognate_mode = None if options.cognates == "concept" else options.cognates
    set_ids, description = _get_cognate_column(wordlist, cognate_mode, method.is_categorical)
    comparison, concept_mask, notes = method.build_comparison(wordlist, set_ids, options.execution)
    provenance = emit_warnings(method.record_provenance(wordlist.provenance, wordlist.kind), *notes)
    provenance = provenance.add_step(
        "distances", preset=options.preset, cognates=cognate_mode, compared=description
    )
    return replace(wordlist.take_concepts(concept_mask), provenance=provenance), comparison


def restrict_concepts(
    wordlist: Wordlist, selection: Selection | None, weights: ConceptWeights | None
) -> Wordlist:
    """Return `wordlist` with `weights`, and only the selected concepts of positive weight."""
    concepts, provenance = wordlist.concepts, wordlist.provenance
    if weights is not None:
        from cldfdialect.io.readers.concepts import resolve_concept_weights

        if not isinstance(weights, Mapping):
            weights = expand_user_path(weights)
            provenance = provenance.add_files(weights)
        concepts = replace(concepts, weights=resolve_concept_weights(concepts, weights))
    mask = concepts.weights > 0
    if selection is not None:
        from cldfdialect.io.readers.concepts import select_concepts
        from cldfdialect.io.readers.selection import get_selection_path

        mask &= select_concepts(concepts, selection)
        provenance = provenance.add_step("distances", concepts=concepts.take(mask).ids)
        if path := get_selection_path(selection):
            provenance = provenance.add_files(path)
    if not mask.any():
        raise DialectError("No concept is left to measure. Check `concepts` and `weights`.")
    nondefault_weights = {
        concept: weight
        for concept, weight in zip(concepts.ids, concepts.weights.tolist(), strict=True)
        if weight != 1
    }
    provenance = provenance.add_step("distances", weights=nondefault_weights or None)
    return replace(wordlist, concepts=concepts, provenance=provenance).take_concepts(mask)


def _get_cognate_column(
    wordlist: Wordlist, mode: str | None, is_categorical: bool
) -> tuple[CognateColumn | None, str]:
    """Return the cognate sets of each response under `mode`, and what is compared."""
    if mode is None:
        return None, "all responses to a concept"
    if mode == "auto" and wordlist.kind != "transcriptions":
        raise DialectError(f"`cognates='auto'` requires transcriptions, not {wordlist.kind}.")
    from cldfdialect.analysis.cognates import build_cognate_sets

    # Saved results omit the excluded sites, so the distances must not depend on them.
    is_included = ~wordlist.sites.excluded
    sets = build_cognate_sets(wordlist.take_sites(is_included), mode).get_sets_by_response()
    codes = np.zeros(len(wordlist.responses), sets.codes.dtype)
    codes[is_included[wordlist.responses.site]] = sets.codes
    set_ids = replace(sets, codes=codes)
    source = "the dataset's" if mode == "dataset" else "estimated"
    if is_categorical:
        return set_ids, f"{source} cognate sets, as categories"
    return set_ids, f"cognates only, by {source} cognate sets"
