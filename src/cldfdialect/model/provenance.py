"""The record of the dataset, options and warnings behind a result."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cldfdialect._utils.log import log
from cldfdialect._utils.version import VERSION

FORMAT_VERSION = 1

_REDACTED_NOTE = "Notes that mention an excluded site are omitted."
_SITE_OPTIONS = ("reference", "group", "against", "pair")


@dataclass(frozen=True)
class Provenance:
    """An immutable record of how a result was produced. Each step adds its options and warnings.

    Attributes
    ----------
    dataset : str
        The name or path of the dataset.
    version, citation : str or None
        The dataset's version and bibliographic citation, if known.
    steps : mapping of str to mapping
        For each step that ran (`load`, `distances`, ...), its options by parameter name.
    notes : tuple of str
        The warnings, in the order in which they were emitted.
    files : tuple of pathlib.Path
        The input files, which no output may overwrite. They are not serialized.
    rights : mapping of str to object
        The dataset's licence and rights statements, by Dublin Core property.
    bibliography : str or None
        The path or URL of the dataset's BibTeX file. It is not serialized.
    withheld_terms : frozenset of str
        Text that identifies an excluded site. `redact` removes it.
    """

    dataset: str = ""
    version: str | None = None
    citation: str | None = None
    steps: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    rights: Mapping[str, Any] = field(default_factory=dict)
    bibliography: str | None = None
    withheld_terms: frozenset[str] = frozenset()

    def add_step(self, step: str, **options: Any) -> Self:
        """Return a copy that records the JSON-serializable `options` of `step`, omitting None."""
        values = {name: value for name, value in options.items() if value is not None}
        return replace(self, steps={**self.steps, step: {**self.steps.get(step, {}), **values}})

    def add_files(self, *files: Path) -> Self:
        """Return a copy that records `files` as inputs."""
        return replace(self, files=(*self.files, *files))

    def merge(self, other: "Provenance") -> Self:
        """Return the union with `other`; for a step in both, this one's options are kept."""
        return replace(
            self,
            steps={**other.steps, **self.steps},
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
            files=tuple(dict.fromkeys(self.files + other.files)),
            withheld_terms=self.get_withheld_terms() | other.get_withheld_terms(),
        )

    def get_withheld_terms(self) -> frozenset[str]:
        """Return `withheld_terms` and the site IDs in the option `exclude` of any step."""
        return self.withheld_terms.union(*(step.get("exclude", ()) for step in self.steps.values()))

    def redact(self) -> Self:
        """Return a copy that counts the excluded sites, and names them in no option or note."""
        if not (terms := self.get_withheld_terms()):
            return self
        steps = {name: _redact_step(name, step, terms) for name, step in self.steps.items()}
        notes = [_REDACTED_NOTE if _mentions_any(note, terms) else note for note in self.notes]
        return replace(
            self, steps=steps, notes=tuple(dict.fromkeys(notes)), withheld_terms=frozenset()
        )

    @property
    def title(self) -> str:
        return f"{self.dataset} ({self.version})" if self.version else self.dataset

    def to_dict(self) -> dict[str, Any]:
        """Return the `provenance` field of the JSON and CLDF output, redacted."""
        redacted = self.redact()
        return {
            "software": f"cldfdialect {VERSION}",
            "dataset": self.dataset,
            "version": self.version,
            "citation": self.citation,
            "steps": {step: dict(options) for step, options in redacted.steps.items()},
            "notes": list(redacted.notes),
        }


def _redact_step(name: str, options: Mapping[str, Any], terms: frozenset[str]) -> dict[str, Any]:
    """Return the `options` of the step `name` without `terms`, and `exclude` as a count."""

    def redact_value(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: redact_value(member) for key, member in value.items()}
        if isinstance(value, list | tuple):
            return [redact_value(v) for v in value if not (isinstance(v, str) and v in terms)]
        return "[omitted]" if isinstance(value, str) and _mentions_any(value, terms) else value

    redacted = {
        key: redact_value(value) if name.endswith("load") or key in _SITE_OPTIONS else value
        for key, value in options.items()
        if key != "exclude"
    }
    if "exclude" in options:
        redacted["excluded_count"] = len(options["exclude"])
    return redacted


def _mentions_any(text: str, terms: frozenset[str]) -> bool:
    """Return whether one of `terms` occurs in `text` other than as part of a longer word."""
    return any(
        # A number that is followed by a noun is a count, not a site ID.
        re.search(
            rf"(?<![^\W_]){re.escape(term)}(?![^\W_])"
            + (r"(?! (?!and |has |is )[a-z])" if term.isdigit() else ""),
            text,
        )
        for term in terms
        if term in text
    )


def emit_warnings(provenance: Provenance, *messages: str) -> Provenance:
    """Log each of `messages` that `provenance` lacks, and return a copy with them in `notes`."""
    new_notes = [note for note in dict.fromkeys(messages) if note not in provenance.notes]
    for note in new_notes:
        log.warning(note)
    return replace(provenance, notes=(*provenance.notes, *new_notes))
