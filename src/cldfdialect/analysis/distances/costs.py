"""The table of costs between segments, from a `segment-distance` plugin."""

import numpy as np

from cldfdialect._utils.limits import check_memory
from cldfdialect._utils.log import log
from cldfdialect.model.arrays import Floats
from cldfdialect.model.transcription import BOUNDARY, GAP
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.resolve import make_output_error, resolve_plugin, wrap_plugin_errors
from cldfdialect.registry.segment_distance import SegmentDistance, SegmentInput

DEFAULT_SEGMENT_DISTANCE = "vowel-consonant"
MAX_INDEL_COST = 100_000


def resolve_segment_distance(spec: object | None) -> SegmentDistance:
    """Resolve `spec` to a `segment-distance` plugin; None selects the default."""
    plugin: SegmentDistance = resolve_plugin("segment-distance", spec or DEFAULT_SEGMENT_DISTANCE)
    return plugin


def compute_segment_costs(wordlist: Wordlist, spec: object | None, run: ExecutionConfig) -> Floats:
    """Return the costs between all segments of the inventory under the plugin `spec`.

    Row 0 is the gap, against which a boundary costs 0. The cost is infinite for segments that
    must not be aligned.
    """
    data = SegmentInput(wordlist, run)
    costs = compute_validated_costs(resolve_segment_distance(spec), data)
    for note in data.notes:
        log.warning(note)
    return costs


def compute_validated_costs(plugin: SegmentDistance, data: SegmentInput) -> Floats:
    """Call `plugin.costs(data)`, set the boundary costs, and validate the result."""
    segment_count = len(data.inventory)
    check_memory(
        32 * segment_count**2,
        f"A table of costs for {segment_count:,} segments",
        "If the values are not transcriptions, use `data='categories'`.",
    )
    with wrap_plugin_errors(plugin):
        costs = np.array(plugin.costs(data), np.float64, order="C")
    if costs.shape != (segment_count, segment_count):
        raise make_output_error(
            plugin, f"a table of shape {costs.shape} for {segment_count} segments"
        )
    costs[BOUNDARY, :] = costs[:, BOUNDARY] = np.inf
    costs[BOUNDARY, GAP] = costs[GAP, BOUNDARY] = 0
    np.fill_diagonal(costs, 0)

    def raise_if_any(invalid: np.ndarray, defect: str) -> None:
        if invalid.any():
            a, b = np.argwhere(invalid)[0]
            pair = f"{data.inventory[a]} and {data.inventory[b]}"
            raise make_output_error(plugin, f"{defect} for {pair}: {costs[a, b]:g}")

    raise_if_any(~(costs >= 0), "a negative or missing cost")
    raise_if_any(costs[:1] > MAX_INDEL_COST, f"an indel cost above {MAX_INDEL_COST:,}")
    if not np.array_equal(costs, costs.T):
        raise_if_any(~np.isclose(costs, costs.T), "an asymmetric cost")
        return np.minimum(costs, costs.T)
    return costs
