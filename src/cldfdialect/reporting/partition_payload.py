"""The payload of the partitions, with the correspondences and shibboleths of each area."""

from typing import Any

import numpy as np

from cldfdialect.analysis.alignment.tables import format_word
from cldfdialect.analysis.correspondences.model import Correspondence, GroupCorrespondences
from cldfdialect.analysis.correspondences.text import CAUTIONS
from cldfdialect.analysis.rules.model import Rule
from cldfdialect.analysis.rules.text import RULE_CAUTIONS
from cldfdialect.analysis.shibboleths.model import GroupShibboleths, Variant, Word
from cldfdialect.model.pattern import format_side
from cldfdialect.model.sites import Sites
from cldfdialect.plotting.geometry.palette import get_category_colours
from cldfdialect.reporting.encoding import encode_quantized, round_value, round_values
from cldfdialect.reporting.findings import (
    format_area_name,
    format_partition_title,
    iter_partition_findings,
)
from cldfdialect.reporting.lexicon import Lexicon
from cldfdialect.reporting.model import Partition, Report
from cldfdialect.reporting.partitions import MAX_EXAMPLES_PER_PAIR


class PartitionPayloadBuilder:
    """Stores data that several partitions share once, and references it by index."""

    def __init__(self, report: Report, lexicon: Lexicon) -> None:
        self.report, self.lexicon = report, lexicon
        self._rate_indices = {key: index for index, key in enumerate(report.evidence.site_rates)}
        self._example_indices = {
            key: index for index, key in enumerate(report.evidence.aligned_words)
        }
        self._site_rates = [*report.evidence.site_rates.values()]
        self._aligned_words = [*report.evidence.aligned_words.values()]
        self._shibboleths: dict[tuple[bytes, tuple[str | None, ...]], dict[str, Any]] = {}

    def build(self) -> dict[str, Any]:
        partitions = [self._build_partition(partition) for partition in self.report.partitions]
        return {
            "partitions": partitions,
            "start": self.report.partitions.index(self.report.initial_partition),
            "shibboleths": list(self._shibboleths.values()),
            "rates": encode_quantized(self._site_rates, "uint8", step=0.01),
            "evidence": [
                [[*word[:4], *round_values(word[4:6]), word.width] for word in words]
                for words in self._aligned_words
            ],
        }

    def _build_partition(self, partition: Partition) -> dict[str, Any]:
        clustering, areas = self.report.clustering, partition.areas
        nonempty_areas = np.flatnonzero(areas.sizes)
        area_indices = np.full(len(areas.labels) + 1, -1)
        area_indices[nonempty_areas] = np.arange(len(nonempty_areas))
        # Outliers, certainty and support exist only for the clustering's own number of areas.
        is_selected = partition.area_count == len(clustering.labels)
        certainty = clustering.certainty if is_selected else None
        support = clustering.support if is_selected else None
        silhouette = clustering.silhouettes.get(partition.area_count or 0)
        return {
            "label": str(partition.area_count or "Groups"),
            "title": format_partition_title(partition),
            "remark": " ".join(iter_partition_findings(self.report, partition)),
            "silhouette": round_value(silhouette),
            "best": is_selected and clustering.area_count_is_automatic,
            "assignment": area_indices[areas.assignment],
            "outliers": np.flatnonzero(clustering.outliers & is_selected),
            "certainty": None if certainty is None else round_values(certainty),
            "areas": [
                self._build_area(partition, area)
                | {"support": None if support is None else support[area]}
                for area in nonempty_areas.tolist()
            ],
        }

    def _build_area(self, partition: Partition, area: int) -> dict[str, Any]:
        areas, area_key = partition.areas, partition.get_area_key(area)
        label = areas.labels[area]
        payload = {
            "label": label,
            "name": format_area_name(partition, label),
            "colour": get_category_colours(area + 1)[area],
            "typical": [areas.sites.index[site] for site in areas.find_typical_sites(area)],
            "sharp": partition.has_sharp_border is not None and partition.has_sharp_border[area],
        }
        if correspondences := partition.correspondences:
            entry = next(entry for entry in correspondences.by_group if entry.group.label == label)
            payload |= self._build_correspondences(entry, area_key, correspondences.resampled)
        if rules := partition.rules:
            found = next(found for group, found in rules.by_group if group.label == label)
            payload["rules"] = [self._build_rule(rule, rules.groups.sites) for rule in found]
        if partition.shibboleths:
            ranked = next(group for group in partition.shibboleths.by_group if group.label == label)
            key = area_key, tuple(row.caution for row in ranked.rows)
            if key not in self._shibboleths:
                self._shibboleths[key] = self._build_shibboleths(ranked, area_key)
            payload["shibboleths"] = list(self._shibboleths).index(key)
        return payload

    def _build_correspondences(
        self, entry: GroupCorrespondences, area_key: bytes, has_test: bool
    ) -> dict[str, Any]:
        def build_pair_payload(pair: Correspondence) -> dict[str, Any]:
            segments, context = (pair.inside, pair.outside), pair.context
            return {
                "inside": pair.inside,
                "outside": pair.outside,
                "sounds": self._rate_indices[area_key, segments],
                "evidence": self._example_indices[area_key, segments],
                "score": round_value(pair.characteristicness),
                "distinctiveness": round_value(pair.distinctiveness),
                "representativeness": round_value(pair.representativeness),
                "rateInside": round_value(pair.rate_inside),
                "rateOutside": round_value(pair.rate_outside),
                "concepts": pair.concepts,
                "test": [*map(round_value, (pair.p, pair.low, pair.high))] if has_test else None,
                "context": context and [context.environment, *round_values(context[1:])],
                "doubt": ", ".join(pair.cautions),
                "reasons": [CAUTIONS[reason] for reason in pair.cautions],
            }

        return {"pairs": [*map(build_pair_payload, entry.pairs)]}

    def _build_rule(self, rule: Rule, sites: Sites) -> dict[str, Any]:
        """Return the fields that `rule` shares with a pair, and its own in `rule`."""
        site_indices = [sites.index[site] for site in self.report.distances.sites.ids]
        self._site_rates.append(rule.site_rates[site_indices])
        self._aligned_words.append(rule.words[:MAX_EXAMPLES_PER_PAIR])
        pattern = rule.pattern
        return {
            "inside": format_side(pattern.inside),
            "outside": format_side(pattern.outside),
            "sounds": len(self._site_rates) - 1,
            "evidence": len(self._aligned_words) - 1,
            "rateInside": round_value(rule.rate_inside),
            "rateOutside": round_value(rule.rate_outside),
            "concepts": len(rule.words),
            "doubt": ", ".join(rule.cautions),
            "reasons": [RULE_CAUTIONS[reason] for reason in rule.cautions],
            "rule": {
                "environment": str(pattern.environment) if pattern.environment else None,
                "classes": ", ".join(rule.classes),
                "regularity": round_value(rule.regularity),
                "exceptions": [
                    [word.concept, format_word(word.inside), format_word(word.outside)]
                    for word in rule.exceptions
                ],
            },
        }

    def _build_shibboleths(self, ranked: GroupShibboleths, area_key: bytes) -> dict[str, Any]:
        lexicon, word_distances = self.lexicon, self.report.evidence.word_distances

        def build_row(feature: Word | Variant) -> dict[str, Any]:
            word = lexicon.concept_index[feature.concept]
            return {
                "word": word,
                "score": round_value(feature.score),
                "doubt": feature.caution,
            }

        words = [
            build_row(word)
            | {"within": round_value(word.within), "between": round_value(word.between)}
            | {"formInside": word.form_inside, "formOutside": word.form_outside}
            | (
                {"distances": round_values(word_distances[area_key, word.concept])}
                if word_distances
                else {}
            )
            for word in ranked.words
        ]
        variants = [
            build_row(variant)
            | {
                "form": lexicon.form_index[lexicon.concept_index[variant.concept], variant.form],
                "countsInside": [variant.users_inside, variant.sites_inside],
                "countsOutside": [variant.users_outside, variant.sites_outside],
            }
            for variant in ranked.variants
        ]
        return {"words": words, "variants": variants}
