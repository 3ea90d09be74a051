"""Loading of the speakers' answers, and matching of their concepts with the atlas's."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.analysis.location.model import MIN_CONCEPT_COUNT
from cldfdialect.analysis.location.options import LocateOptions
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.concepts import ConceptMatcher
from cldfdialect.io.readers.dispatch import Loaded
from cldfdialect.io.readers.load import get_data_kind, load
from cldfdialect.io.readers.options import TableOptions
from cldfdialect.io.readers.read_options import LAYOUT_OPTION_NAMES
from cldfdialect.model.arrays import Ints
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.wordlist import Concepts, Wordlist

_FILE_OPTION_NAMES = {*LAYOUT_OPTION_NAMES, "transpose", "encoding"} - {"missing"}
"""The options that describe the atlas's file, rather than the notation of its forms."""


def get_read_arguments(atlas: Loaded, options: LocateOptions) -> dict[str, Any]:
    """Return the arguments of `load` that read `options.speakers` as `atlas` was read."""
    applied, arguments = atlas.provenance.steps.get("load", {}), {}
    if not isinstance(options.speakers, Loaded):
        arguments = {"xsampa": applied.get("xsampa", False), **options.get_explicit(TableOptions)}
        arguments["data"] = get_data_kind(atlas)
        if _has_standard_layout(options.speakers):
            arguments = {k: v for k, v in arguments.items() if k not in _FILE_OPTION_NAMES}
    if isinstance(atlas, Wordlist) and applied.get("diacritics"):
        arguments["diacritics"] = applied["diacritics"]
    return arguments


def load_speakers(atlas: Loaded, options: LocateOptions) -> Any:
    """Load `options.speakers` as the kind of data that `atlas` contains."""
    assert options.speakers is not None
    kind, arguments = get_data_kind(atlas), get_read_arguments(atlas, options)
    # The reader's warnings concern an atlas, such as that a segment occurs at one site only.
    with suppress_warnings():
        speakers = load(options.speakers, **arguments)
    if get_data_kind(speakers) != kind:
        raise DialectError(
            f"`speakers` contains {get_data_kind(speakers)}, but the atlas contains {kind}."
        )
    return replace(speakers, provenance=replace(speakers.provenance, notes=(), steps={}))


def _has_standard_layout(speakers: object) -> bool:
    """Return whether `speakers` is a UTF-8 TSV file with the header Site, Concept, Form."""
    if not isinstance(speakers, str | PathLike):
        return False
    path = expand_user_path(speakers)
    content = path.read_bytes() if path.suffix == ".tsv" and path.is_file() else b""
    is_utf8 = content.decode(errors="ignore").encode() == content
    return is_utf8 and content.startswith((b"Site\tConcept\tForm\n", b"Site\tConcept\tForm\r"))


def match_concepts(
    atlas: Concepts, answered: Concepts, provenance: Provenance
) -> tuple[Ints, Provenance]:
    """Return the index in `atlas` of each of `answered`, or -1, and `provenance` with a warning
    that lists the unmatched concepts. A name that matches several concepts is unmatched.
    """
    matcher, indices = ConceptMatcher(atlas), np.full(len(answered), -1)
    for position, (concept, name) in enumerate(zip(answered.ids, answered.names, strict=True)):
        # Two CLDF datasets can use one ID for different concepts, so a unique name has priority.
        matches = (matcher.get_matches(label) for label in (name, concept))
        indices[position] = next((found[0] for found in matches if len(found) == 1), -1)
    matched, counts = np.unique(indices[indices >= 0], return_counts=True)
    if (counts > 1).any():
        concept_index = matched[counts.argmax()]
        raise DialectError(
            f"`speakers`: {format_list(answered.take(indices == concept_index).ids)} all match the "
            f'concept "{atlas.ids[concept_index]}". Keep one of them.'
        )
    unmatched = answered.take(indices < 0).names
    if len(matched) < min(MIN_CONCEPT_COUNT, len(atlas)):
        raise DialectError(
            f"`speakers` shares {format_count(len(matched), 'concept')} with the atlas; the "
            f"minimum is {MIN_CONCEPT_COUNT}."
            + (f" Unmatched: {format_list(unmatched, 20)}." if unmatched else "")
            + f" The atlas has {format_list(atlas.names, 5)}."
        )
    if unmatched:
        provenance = emit_warnings(
            provenance,
            f"Ignored {format_count(len(unmatched), 'concept')} of `speakers` without a unique "
            f"match in the atlas: {format_list(unmatched)}.",
        )
    return indices, provenance
