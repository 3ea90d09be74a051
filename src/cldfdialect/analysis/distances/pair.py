"""The forms, alignments and costs that make up the distance between two sites."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from cldfdialect.analysis.distances.comparison import Comparison
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import ItemDistances
from cldfdialect.model.pair import ConceptPair, Edit, FormPair, SitePair
from cldfdialect.model.provenance import Provenance
from cldfdialect.registry.resolve import wrap_plugin_errors


def compare_site_pair(
    comparison: Comparison, first: str, second: str, provenance: Provenance
) -> SitePair:
    """Return the comparison of sites `first` and `second` for each shared concept, in descending
    order of distance.
    """
    # Keep the other sites, because a measure may depend on form frequencies.
    sites = comparison.wordlist.sites
    comparison = comparison.take(sites=sites.counted | np.isin(sites.ids, [first, second]))
    wordlist = comparison.wordlist
    a, b = wordlist.sites.index[first], wordlist.sites.index[second]
    concepts = []
    for concept_index, (cells, distances) in enumerate(comparison.iter_concepts()):
        item = ItemDistances(
            concept_index, cells.cell, cells.compute_distances(distances, comparison.rule)
        )
        distance = float(item.between(np.array(a), np.array(b)))
        if not math.isnan(distance):
            name, weight = wordlist.concepts.names[item.item], wordlist.concepts.weights[item.item]
            forms = list(_iter_form_pairs(comparison, item.item, distances, a, b))
            concepts.append(ConceptPair(name, float(weight), distance, forms))
    if not concepts:
        raise DialectError(f"{first} and {second} share no concept with comparable forms.")
    concepts.sort(key=lambda concept: -concept.distance)
    return SitePair(first, second, concepts, provenance)


def _iter_form_pairs(
    comparison: Comparison, concept: int, distances: Floats, a: int, b: int
) -> Iterator[FormPair]:
    wordlist, sets = comparison.wordlist, comparison.cognate_sets
    responses, first_form = wordlist.responses, wordlist.concept_starts[concept]
    rows = np.arange(*wordlist.response_starts[concept : concept + 2])
    pairs = {
        (int(responses.form[x]), int(responses.form[y]))
        for x, y in product(rows[responses.site[rows] == a], rows[responses.site[rows] == b])
        if sets is None or set(sets[x]).intersection(sets[y])
    }
    for f, g in sorted(pairs):
        distance = float(distances[f - first_form, g - first_form])
        yield FormPair(
            wordlist.get_form(f), wordlist.get_form(g), distance, _get_edits(comparison, f, g)
        )


def _get_edits(comparison: Comparison, first: int, second: int) -> list[Edit] | None:
    if not (edits := getattr(comparison.measure, "edits", None)):
        return None
    with wrap_plugin_errors(comparison.measure):
        return [Edit(x, y, float(cost)) for x, y, cost in edits(comparison.data, first, second)]
