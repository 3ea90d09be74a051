"""The option `response`: a column, the distance from the reference, or the rate of a pattern."""

import numpy as np

from cldfdialect.analysis.regression.columns import (
    describe_columns,
    find_column,
    read_numeric_column,
)
from cldfdialect.analysis.regression.model import Response
from cldfdialect.analysis.regression.source import Source
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.sound_pattern import has_arrow
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.model.pattern import format_side

REFERENCE_RESPONSE = "reference"


def resolve_response(source: Source, text: str) -> Response:
    """Return the response that `text` names, at `source.sites`. NaN marks a missing value."""
    sites = source.sites
    if text == REFERENCE_RESPONSE and text not in sites.columns:
        return _compute_reference_distances(source)
    if find_column(sites, text) is not None:
        column = read_numeric_column(sites, text, "response")
        return Response(column.name, column.values)
    if ":" in text or has_arrow(text):
        return _compute_rates(source, text)
    raise DialectError(
        f"`response={text!r}` is not a column, {REFERENCE_RESPONSE}, or a sound pattern such as "
        f"θ:t. {describe_columns(sites, text)}"
    )


def _compute_reference_distances(source: Source) -> Response:
    loaded, is_reference = source.loaded, source.loaded.sites.reference
    if isinstance(loaded, Distances) and is_reference.any():
        names = loaded.sites.get_ids(is_reference)
        values = loaded.matrix[np.ix_(loaded.sites.counted, is_reference)].mean(axis=1)
    elif table := source.distances.tables.get("dialectality"):
        names = list(table.columns[1:])
        means = {row[0]: np.array(row[1:], float).mean() for row in table.rows}
        values = np.array([means.get(site, np.nan) for site in source.sites.ids])
    else:
        raise DialectError(
            f"`response={REFERENCE_RESPONSE!r}` requires `reference`, and a wordlist or a distance "
            "matrix."
        )
    return Response(
        f"the {'mean ' * (len(names) > 1)}distance from {format_list(names, 3)}", values
    )


def _compute_rates(source: Source, text: str) -> Response:
    from cldfdialect.analysis.correspondences.pattern_rates import resolve_alternation

    alignments = source.alignments
    pattern, alternation = resolve_alternation(alignments, text)
    first, second = format_side(pattern.inside), format_side(pattern.outside)
    context = f" / {pattern.environment}" if pattern.environment else ""
    if has_arrow(text) and alignments.wordlist.sites.reference.any():
        units, scope = alternation.select_columns(), f"the reference has {second}"
    else:
        min_count = get_min_variant_count(len(source.sites))
        units = alternation.select_variable(min_count)
        scope = f"{first} and {second} each occur in at least {min_count:,} forms"
    if not len(units):
        raise DialectError(f"`response={text!r}` has no rates: there is no word in which {scope}.")
    rates: Floats = alternation.compute_site_rates(units)[alignments.wordlist.sites.counted]
    definition = (
        f"The rate is the share of a site's forms that have {first}, at the positions where "
        f"{scope} ({format_count(alternation.count_concepts(units), 'concept')})."
    )
    return Response(f"the rate of {first} in {first}:{second}{context}", rates, definition)


def get_min_variant_count(site_count: int) -> int:
    """Return how many forms must have a variant, so that stray forms define no variable."""
    return max(2, round(0.03 * site_count))
