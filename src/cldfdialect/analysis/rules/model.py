"""The sound rules of groups of sites, and the reflexes of a reference variety's sounds."""

from dataclasses import dataclass
from typing import NamedTuple

from cldfdialect.analysis.correspondences.model import Word
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.arrays import Floats
from cldfdialect.model.groups import Group, Groups
from cldfdialect.model.pattern import Environment, SoundPattern
from cldfdialect.model.provenance import Provenance

IRREGULAR = "irregular"
MIN_REGULARITY = 0.6
MERGER, SPLIT = "merger", "split"


class ExceptionalWord(NamedTuple):
    """A concept with its most frequent aligned forms inside and outside the group."""

    concept: str
    inside: tuple[str, ...]
    outside: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Rule:
    pattern: SoundPattern
    is_reverse: bool
    """Whether the cases are the words with the pattern's inside, and not with its outside."""
    classes: tuple[str, ...]
    """Descriptions of the sets in `pattern` that are, or belong to, a natural class."""
    words: tuple[Word, ...]
    """One word for each concept that follows the rule, the clearest first."""
    exceptions: tuple[ExceptionalWord, ...]
    regularity: float
    """The share of correct predictions on held-out concepts."""
    rate_inside: float
    """The share of the group's forms that have the pattern's inside, in `words`."""
    rate_outside: float
    site_rates: Floats
    """The same share at each site; NaN for a site with none of `words`."""
    p: float
    cautions: tuple[str, ...]
    """The reasons why the rule is no finding; empty for a finding."""


class GroupRules(NamedTuple):
    group: Group
    rules: tuple[Rule, ...]
    """The findings and then the other rules, each in the order of selection."""


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    alignments: Alignments
    groups: Groups
    by_group: tuple[GroupRules, ...]
    reference: tuple[str, ...]
    """The IDs of the reference sites that the groups are compared with; empty between dialects."""
    provenance: Provenance
    table: str = "rules"


class Reflex(NamedTuple):
    """What one site has for a sound of the reference, in one environment."""

    site: str
    reflex: str
    concept_count: int
    share: float
    changes: tuple[str, ...]
    """`MERGER`, `SPLIT`, both or neither."""


class SoundReflexes(NamedTuple):
    sound: str
    environment: Environment
    """Empty for the cases that no earlier entry of `sound` covers."""
    reflexes: tuple[Reflex, ...]
    """By site, and then by decreasing frequency."""


@dataclass(frozen=True, eq=False, repr=False)
class Reflexes:
    alignments: Alignments
    reference: str
    sounds: tuple[SoundReflexes, ...]
    provenance: Provenance
