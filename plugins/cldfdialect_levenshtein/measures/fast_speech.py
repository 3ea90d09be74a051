"""Optional rules that turn a careful pronunciation into its fast-speech variants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cldfdialect as cd

Form = tuple[str, ...]
Pattern = tuple[tuple[str, ...], ...]
"""The segments or classes that match at each position."""

WORD_BOUNDARY = "#"
MAX_VARIANTS = 1_000
MAX_LENGTH_INCREASE = 20


@dataclass(frozen=True)
class Rule:
    left: Pattern
    target: Pattern
    right: Pattern
    replacement: Form
    location: str

    def apply(self, form: Form) -> Iterator[Form]:
        """Yield the result of applying the rule once, at each matching position of `form`."""
        padded, pattern = (
            (WORD_BOUNDARY, *form, WORD_BOUNDARY),
            (*self.left, *self.target, *self.right),
        )
        for start in range(len(form) - len(self.target) + 1):
            first = start + 1 - len(self.left)
            window = padded[first : first + len(pattern)]
            if (
                first >= 0
                and len(window) == len(pattern)
                and all(map(_matches_segment, window, pattern, strict=True))
            ):
                yield (*form[:start], *self.replacement, *form[start + len(self.target) :])


def generate_variants(form: Form, rules: Sequence[Rule]) -> list[Form]:
    """Return all other forms derivable from `form` by `rules`, in any order and any number of
    times.
    """
    forms, seen = [form], {form}
    for current in forms:
        for rule in rules:
            new_forms = sorted(set(rule.apply(current)) - seen)
            forms += new_forms
            seen.update(new_forms)
            if new_forms and (
                len(forms) > MAX_VARIANTS or len(new_forms[0]) > len(form) + MAX_LENGTH_INCREASE
            ):
                raise cd.DialectError(
                    f'{rule.location}: "{" ".join(form)}" has unboundedly many variants, or over '
                    f"{MAX_VARIANTS:,}. Narrow the rules' contexts."
                )
    return forms[1:]


def read_rule_lines(path: Path) -> dict[str, str]:
    """Return the lines of `path` by location, without blank lines and those that start with `#`."""
    lines = enumerate(map(str.strip, cd.read_text(path).splitlines()), 1)
    return {f"{path}, line {n}": line for n, line in lines if line and not line.startswith("#")}


def parse_rules(lines: Mapping[str, str], inventory: Sequence[str] = ()) -> list[Rule]:
    """Parse each of `lines` as a sound pattern, whose outside is replaced by its inside."""
    rules = []
    for location, line in lines.items():
        try:
            pattern = cd.parse_pattern(line, inventory)
        except cd.DialectError as error:
            raise cd.DialectError(
                f'{location}: "{line}" is not a valid rule. Example: ə n > m / [p b] _ #'
            ) from error
        environment = pattern.environment
        if environment.stress is not None or environment.tones:
            raise cd.DialectError(
                f"{location}: a fast-speech rule cannot depend on stress or tone."
            )
        for member in pattern.expand_sets():
            if any(len(position) > 1 for position in member.inside):
                raise cd.DialectError(
                    f"{location}: a set in a replacement needs one set of its size in the target."
                )
            replacement = tuple(segment for (segment,) in member.inside)
            if {"V", "C"}.intersection(replacement):
                raise cd.DialectError(
                    f"{location}: a replacement must name its segments, not V or C."
                )
            rules.append(
                Rule(environment.left, member.outside, environment.right, replacement, location)
            )
    return rules


def _matches_segment(segment: str, allowed: tuple[str, ...]) -> bool:
    from cldfdialect.kernels.sounds import sound_class

    return segment in allowed or (
        segment != WORD_BOUNDARY and sound_class(segment, "cv") in allowed
    )
