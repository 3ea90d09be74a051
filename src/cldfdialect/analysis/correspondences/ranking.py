"""Ranking of one group's segment pairs, with the findings first."""

import numpy as np

from cldfdialect.analysis.correspondences.cooccurrences import CooccurrenceIndex
from cldfdialect.analysis.correspondences.counts import (
    Batch,
    GroupCounts,
    compute_listable_scores,
    run_metric,
)
from cldfdialect.analysis.correspondences.evidence import ExampleIndex
from cldfdialect.analysis.correspondences.model import Correspondence
from cldfdialect.analysis.correspondences.pair_statistics import compute_pair_statistics
from cldfdialect.analysis.correspondences.verdicts import TestDesign, assess_pairs
from cldfdialect.model.arrays import Ints
from cldfdialect.model.groups import Group
from cldfdialect.registry.metric import Metric
from cldfdialect.registry.resolve import resolve_plugin


class Ranking:
    """The scores and verdicts of one group. `top_pairs` indexes the listable slots, by rank."""

    def __init__(
        self, index: CooccurrenceIndex, metric: Metric, group: Group, top: int, design: TestDesign
    ) -> None:
        self._index, self._group = index, group
        self._batch = Batch(index, group.inside[:, None], group.inside | group.outside)
        self._counts = GroupCounts(self._batch, 0)
        self._matrices = run_metric(metric, self._counts)
        self._verdicts = assess_pairs(self._counts, group, design)
        scores = compute_listable_scores(metric, self._counts, self._matrices).round(12)
        scored = np.flatnonzero(scores)
        is_finding = self._verdicts.is_finding[index.listable[scored]]
        # Ties are broken alike for a pair and its reverse, so complementary groups agree.
        segments = np.sort(index.slot_segments[index.listable[scored]], axis=1).T
        order = np.lexsort((*segments[::-1], -scores[scored], ~is_finding))
        self.top_pairs: Ints = scored[order][: top or None]

    def build_correspondences(self) -> list[Correspondence]:
        """Return the rows of `top_pairs`."""
        index, verdicts = self._index, self._verdicts
        slots = index.listable[self.top_pairs]
        statistics = compute_pair_statistics(self._counts, slots)
        npmi = run_metric(resolve_plugin("metric", "npmi"), self._counts).characteristicness
        examples = ExampleIndex(index.alignments, self._group)
        rows = []
        for row, slot in enumerate(slots.tolist()):
            i, j = index.slot_segments[slot]
            site_p_value = float(verdicts.site_p_values[slot])
            score, distinctiveness, representativeness = (
                np.nan if matrix is None else float(matrix[i, j]) for matrix in self._matrices
            )
            rows.append(
                Correspondence(
                    index.segments[i],
                    index.segments[j],
                    distinctiveness,
                    representativeness,
                    score,
                    npmi=float(npmi[i, j]),
                    concepts=int(statistics.concept_counts[row]),
                    rate_inside=float(statistics.rates[0, row]),
                    rate_outside=float(statistics.rates[1, row]),
                    sites_inside=float(statistics.site_shares[0, row]),
                    sites_outside=float(statistics.site_shares[1, row]),
                    example=examples.get_example(
                        statistics.example_columns[row], index.codes[i], index.codes[j]
                    ),
                    p=float(verdicts.p_values[slot]),
                    p_sites=None if np.isnan(site_p_value) else site_p_value,
                    cautions=verdicts.get_cautions(slot, statistics, row),
                )
            )
        return rows
