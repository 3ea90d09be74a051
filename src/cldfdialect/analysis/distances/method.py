"""The resolved plugins and options of a distance computation."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from cldfdialect.analysis.distances.cells import CognateColumn
from cldfdialect.analysis.distances.comparison import Comparison
from cldfdialect.analysis.distances.costs import compute_validated_costs, resolve_segment_distance
from cldfdialect.analysis.distances.tokens import Tokenisation, replace_forms
from cldfdialect.analysis.distances.tones import grade_tone_costs, parse_contour
from cldfdialect.exceptions import DialectError
from cldfdialect.model.arrays import Mask
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.execution import ExecutionConfig
from cldfdialect.registry.measure import Measure
from cldfdialect.registry.options import get_option_fields
from cldfdialect.registry.resolve import format_plugin_spec, format_plugin_title, resolve_plugin
from cldfdialect.registry.segment_distance import SegmentDistance, SegmentInput

DEFAULT_MEASURES = {"transcriptions": "levenshtein", "categories": "seguy", "numbers": "numeric"}


@dataclass(frozen=True)
class DistanceMethod:
    measure: Measure
    segment_distance: SegmentDistance | None
    tokenisation: Tokenisation
    responses: str
    tones: str = "symbols"

    @classmethod
    def from_options(
        cls,
        wordlist: Wordlist,
        measure: object | None,
        segment_distance: object | None,
        tokenisation: Tokenisation,
        responses: str,
        tones: str,
    ) -> Self:
        """Resolve the plugins, and raise DialectError if they do not support `wordlist.kind`."""
        kind, dataset = wordlist.kind, wordlist.provenance.dataset
        plugin = resolve_plugin("measure", measure or DEFAULT_MEASURES[kind])
        compares = getattr(plugin, "compares", kind)
        if compares not in (kind, "categories"):
            raise DialectError(
                f"{format_plugin_title(plugin)} compares {compares}, but {dataset} was read as "
                f"{kind}. Use `measure={DEFAULT_MEASURES[kind]!r}` or, for a table, "
                f"`data={compares!r}`."
            )
        if kind != "transcriptions" and tokenisation != Tokenisation():
            raise DialectError(
                f"`tokens`, `prosody` and `only` require transcriptions, but {dataset} contains "
                f"{kind}."
            )
        if getattr(plugin, "needs_reference", False) and not wordlist.sites.reference.any():
            raise DialectError(
                f"{format_plugin_title(plugin)} requires a standard variety. Set `reference`."
            )
        if compares == "transcriptions":
            costs = resolve_segment_distance(segment_distance)
            return cls(plugin, costs, tokenisation, responses, tones)
        if tones == "contours":
            raise DialectError(
                f"{format_plugin_title(plugin)} does not compare segments. Omit `tones`."
            )
        if segment_distance is not None:
            raise DialectError(
                f"{format_plugin_title(plugin)} does not use `segment_distance`. Omit it."
            )
        return cls(plugin, None, tokenisation, responses)

    @property
    def is_categorical(self) -> bool:
        return getattr(self.measure, "compares", None) == "categories"

    def record_provenance(self, provenance: Provenance, kind: str) -> Provenance:
        """Return `provenance` with the `distances` step and the plugins' input files added."""
        plugins = filter(None, (self.measure, self.segment_distance))
        values = [getattr(plugin, f.name) for plugin in plugins for f in get_option_fields(plugin)]
        options: dict[str, Any] = vars(self.tokenisation) if kind == "transcriptions" else {}
        return provenance.add_files(
            *(value for value in values if isinstance(value, Path))
        ).add_step(
            "distances",
            measure=format_plugin_spec(self.measure),
            segment_distance=self.segment_distance and format_plugin_spec(self.segment_distance),
            responses=self.responses,
            tones=self.tones if self.tones == "contours" else None,
            **options,
        )

    def build_comparison(
        self, wordlist: Wordlist, cognate_sets: CognateColumn | None, run: ExecutionConfig
    ) -> tuple[Comparison, Mask, list[str]]:
        """Return the comparison of all non-excluded sites, the mask of the concepts that it
        includes, and the segment distance's warnings.
        """
        comparison = Comparison(wordlist, self.measure, None, self.responses, cognate_sets)
        comparison = comparison.take(sites=~wordlist.sites.excluded)
        forms, sets = comparison.wordlist, comparison.cognate_sets
        if sets is not None and self.is_categorical:
            forms, sets = replace_forms(forms, sets.map(str), lambda label: [label]), None
        else:
            forms = self.tokenisation.apply(forms)
        kept = _find_concepts_with_tokens(forms)
        if not kept.any():
            unit = self.tokenisation.only or (
                "tones or stress marks" if self.tokenisation.prosody == "only" else "forms"
            )
            raise DialectError(f"{wordlist.provenance.dataset} has no {unit} to compare.")
        comparison = replace(comparison, wordlist=forms, cognate_sets=sets).take(concepts=kept)
        if self.segment_distance is None:
            return comparison, kept, []
        data = SegmentInput(comparison.wordlist.take_sites(forms.sites.counted), run)
        costs = compute_validated_costs(self.segment_distance, data)
        if self.tones == "contours":
            if not any(map(parse_contour, data.inventory)):
                raise DialectError(
                    "`tones='contours'` requires tones written as pitch levels, such as ³⁵ or ˧˥, "
                    f"but the compared forms of {wordlist.provenance.dataset} have none."
                )
            costs = grade_tone_costs(costs, data.inventory)
        return replace(comparison, costs=costs), kept, data.notes


def _find_concepts_with_tokens(wordlist: Wordlist) -> Mask:
    """Return the mask of the concepts for which a counted site has at least one token."""
    wordlist = wordlist.take_sites(wordlist.sites.counted)
    return np.diff(wordlist.form_starts[wordlist.concept_starts]) > 0
