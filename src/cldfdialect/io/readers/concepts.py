"""Parsing of concept selections and concept weights."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from cldfdialect.exceptions import DialectError, format_suggestion
from cldfdialect.io.readers.selection import get_selection_path, normalize_key
from cldfdialect.io.readers.tables import parse_number, read_table
from cldfdialect.io.readers.text import read_text
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.wordlist import Concepts


class ConceptMatcher:
    """An index that matches a concept by exact ID, else by normalized ID or name."""

    def __init__(self, concepts: Concepts) -> None:
        self._concepts = concepts
        self._by_id = {concept: [index] for index, concept in enumerate(concepts.ids)}
        self._by_normalized_label: dict[str, list[int]] = defaultdict(list)
        for index, labels in enumerate(zip(concepts.ids, concepts.names, strict=True)):
            for key in set(map(normalize_key, labels)):
                self._by_normalized_label[key].append(index)

    def get_matches(self, name: str) -> list[int]:
        """Return the indices of the concepts that match `name`, possibly none."""
        return self._by_id.get(name.strip()) or self._by_normalized_label.get(
            normalize_key(name), []
        )

    def require_matches(self, name: str, source: str) -> list[int]:
        """Return the indices that match `name`, or raise a `DialectError` that cites `source`."""
        if matches := self.get_matches(name):
            return matches
        suggestion = format_suggestion(
            name.strip(), dict.fromkeys(self._concepts.ids + self._concepts.names)
        )
        raise DialectError(f'{source}: there is no concept "{name.strip()}".{suggestion}')


def select_concepts(
    concepts: Concepts, spec: str | os.PathLike[str] | Iterable[str], option: str = "concepts"
) -> Mask:
    """Return the mask of the `concepts` that `spec` selects.

    `spec` is `a,b`, an iterable of names, or `@FILE` with names separated by newlines or commas.
    `option` is the parameter name for error messages.
    """
    matcher, source = ConceptMatcher(concepts), f"`{option}`"
    if isinstance(spec, str | os.PathLike):
        file = get_selection_path(spec)
        lines = read_text(file).splitlines() if file else [os.fspath(spec)]
        source = str(file or source)
        spec = [
            name
            for line in lines
            if matcher.get_matches(line) or not line.lstrip().startswith("#")
            for name in ([line] if matcher.get_matches(line) else line.split(","))
        ]
    is_selected = np.zeros(len(concepts), bool)
    for name in filter(str.strip, map(str, spec)):
        is_selected[matcher.require_matches(name, source)] = True
    return is_selected


def resolve_concept_weights(
    concepts: Concepts, spec: str | os.PathLike[str] | Mapping[str, float]
) -> Floats:
    """Return the weights of `concepts`, overridden by `spec`: a mapping or the path of a table."""
    matcher = ConceptMatcher(concepts)
    if isinstance(spec, Mapping):
        source, rows = "`weights`", [[str(name), str(weight)] for name, weight in spec.items()]
    else:
        source, rows = os.fspath(spec), _read_weight_rows(Path(spec), matcher)
    overrides: dict[int, float] = {}
    for name, text in rows:
        weight = parse_number(text)
        if weight is None or weight < 0:
            raise DialectError(f'{source}: the weight of "{name}" must be 0 or more, not "{text}".')
        for concept in matcher.require_matches(name, source):
            if overrides.setdefault(concept, weight) != weight:
                raise DialectError(f'{source}: "{name}" has two weights. Keep one.')
    weights = concepts.weights.copy()
    weights[list(overrides)] = list(overrides.values())
    return weights


def _read_weight_rows(path: Path, matcher: ConceptMatcher) -> list[list[str]]:
    """Return the cells of the columns `Concept` and `Weight`, or of a two-column table."""
    table = read_table(path)
    concept, weight = (
        table.find_column("concept", "item", "id", "name"),
        table.find_column("weight"),
    )
    if concept is not None and weight is not None:
        return [[row[concept], row[weight]] for row in table.rows]
    if len(table.header) != 2:
        raise DialectError(f"{path} needs the columns Concept and Weight.")
    name, text = table.header
    is_data = parse_number(text) is not None or matcher.get_matches(name)
    return [table.header, *table.rows] if is_data else list(table.rows)
