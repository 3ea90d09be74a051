"""One regression for each linguistic feature, to find those that vary with the predictors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.correspondences.cooccurrences import count_distinct
from cldfdialect.analysis.correspondences.pair_statistics import count_pairs_by_site
from cldfdialect.analysis.correspondences.rates import build_pair_index
from cldfdialect.analysis.distances.preparation import restrict_concepts
from cldfdialect.analysis.regression.columns import Column
from cldfdialect.analysis.regression.design import build_design
from cldfdialect.analysis.regression.mixed_model import fit_mixed_model
from cldfdialect.analysis.regression.model import FeatureEffect
from cldfdialect.analysis.regression.partitioning import estimate_effects, is_constant
from cldfdialect.analysis.regression.permutation_test import approximate_p_values, compute_shrinkage
from cldfdialect.analysis.regression.responses import get_min_variant_count
from cldfdialect.analysis.regression.source import Source
from cldfdialect.analysis.spatial.autocorrelation import adjust_p_values
from cldfdialect.analysis.spatial.variables import extract_variables
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.parallel.blas import limit_blas_threads

MIN_CONCEPT_COUNT = 2


class Feature(NamedTuple):
    name: str
    concept_count: int
    values: Floats
    """At each counted site; NaN marks a missing value."""


def rank_features(
    source: Source, columns: Sequence[Column], mask: Mask
) -> tuple[list[FeatureEffect], list[str]]:
    """Return each contrast's effect on each feature at the sites in `mask`, by increasing q, and
    a note on the features that cannot be tested.
    """
    is_transcribed = source.wordlist.kind == "transcriptions"
    # Features with the same sites share the eigendecomposition of their design.
    groups: dict[bytes, list[Feature]] = {}
    for feature in (_iter_correspondences if is_transcribed else _iter_variants)(source):
        groups.setdefault((mask & ~np.isnan(feature.values)).tobytes(), []).append(feature)

    def fit_group(features: list[Feature]) -> list[FeatureEffect]:
        is_used = mask & ~np.isnan(features[0].values)
        try:
            design = build_design(source.sites, columns, is_used)
        except DialectError:  # The effects are not identifiable at these sites; see the note.
            return []
        shrinkages = np.array(
            [compute_shrinkage(design.basis, c[:, None]) for c in design.matrix.T]
        )
        rows = []
        for name, concept_count, values in features:
            if not is_constant(values[is_used]):
                model = fit_mixed_model(design.basis, design.matrix, values[is_used, None])
                p_values = approximate_p_values(design.basis, model, shrinkages).tolist()
                results = zip(
                    design.contrasts, estimate_effects(design, model), p_values, strict=True
                )
                rows += [
                    FeatureEffect(name, concept_count, contrast.predictor, effect, p, np.nan)
                    for contrast, effect, p in results
                ]
        return rows

    with limit_blas_threads():
        results = source.options.execution.map(fit_group, list(groups.values()), "Fitting")
        rows = [row for result in results for row in result]
    for predictor in {row.predictor for row in rows}:
        indices = [index for index, row in enumerate(rows) if row.predictor == predictor]
        q_values = np.ravel(adjust_p_values(np.array([rows[index].p for index in indices])))
        for index, q in zip(indices, q_values.tolist(), strict=True):
            rows[index] = rows[index]._replace(q=q)
    names = {feature.name for features in groups.values() for feature in features}
    notes = []
    if untested := sorted(names - {row.feature for row in rows}):
        notes.append(
            f"Cannot test {format_count(len(untested), 'feature')}, being constant or attested at "
            f"too few sites to separate the predictors: {format_list(untested)}."
        )
    return sorted(rows, key=lambda row: (row.q, row.p, row.feature)), notes


def _iter_correspondences(source: Source) -> Iterator[Feature]:
    """Yield the rate of the rarer segment of each pair that alternates in several concepts."""
    index = build_pair_index(source.alignments, ())
    is_counted = source.alignments.wordlist.sites.counted
    totals = index.count_entries(is_counted[:, None])[:, 0]
    entry_pairs, rows = index.find_entry_pairs(index.listable)
    first, second = totals[index.first[entry_pairs]], totals[index.second[entry_pairs]]
    is_variable = np.minimum(first, second) >= get_min_variant_count(len(source.sites))
    entry_pairs, rows, pair_count = entry_pairs[is_variable], rows[is_variable], len(index.listable)
    concepts = index.entry_concept[index.first[entry_pairs]]
    concept_counts = count_distinct(rows, concepts, pair_count)
    excess = np.bincount(rows, (first - second)[is_variable], pair_count).round(6)
    segments = index.slot_segments[index.listable]
    is_rarer = (excess < 0) | ((excess == 0) & (segments[:, 0] < segments[:, 1]))
    selected = np.flatnonzero(is_rarer & (concept_counts >= MIN_CONCEPT_COUNT))
    is_selected = np.isin(rows, selected)
    counts, _, form_counts = count_pairs_by_site(
        index, entry_pairs[is_selected], np.searchsorted(selected, rows[is_selected]), len(selected)
    )
    with np.errstate(invalid="ignore"):
        rates = (counts / form_counts)[:, is_counted]
    for pair, values in zip(selected, rates, strict=True):
        name = ":".join(index.segments[segment] for segment in segments[pair])
        yield Feature(name, int(concept_counts[pair]), values)


def _iter_variants(source: Source) -> Iterator[Feature]:
    """Yield each numeric item, or the share of each frequent variant of each concept."""
    wordlist = restrict_concepts(source.wordlist, source.options.concepts, None)
    min_count = get_min_variant_count(len(source.sites))
    for concept, name in enumerate(wordlist.concepts.names):
        variants, values = extract_variables(wordlist, concept)
        # Of two variants, each is the complement of the other.
        for variant, shares in list(zip(variants, values.T, strict=True))[len(variants) == 2 :]:
            if not variant:
                yield Feature(name, 1, shares)
            elif min(np.sum(shares > 0), np.sum(shares < 1 - 1e-9)) >= min_count:
                yield Feature(f"{name}: {variant}", 1, shares)
