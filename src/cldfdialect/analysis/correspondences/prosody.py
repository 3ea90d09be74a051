"""Alignments whose cells are recoded to count only, or to ignore, tone and stress."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from cldfdialect.analysis.distances.tokens import Tokenisation
from cldfdialect.exceptions import DialectError
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.forms import STRESS_MARKS
from cldfdialect.model.transcription import BOUNDARY, BOUNDARY_SYMBOL, GAP, GAP_SYMBOL

_DESCRIPTIONS = {
    "only": "Only tone and stress are compared.",
    "ignore": "Tone and stress are ignored.",
    "include": "Stress is compared too.",
}


@dataclass(frozen=True, eq=False, repr=False)
class RecodedAlignments(Alignments):
    """The columns of `source` with other symbols. A segment that does not count is a gap."""

    source: Alignments

    def get_row(self, row: int) -> tuple[str, ...]:
        """Return the segments of the row with index `row` in `source`, with their stress marks."""
        origins = self.origin[self.cell_starts[row] : self.cell_starts[row + 1]].tolist()
        stress = self.source.wordlist.stress
        return tuple(
            STRESS_MARKS.get(int(stress[origin]), "") + segment if origin >= 0 else segment
            for origin, segment in zip(origins, self.source.get_row(row), strict=True)
        )


def get_source_alignments(alignments: Alignments) -> Alignments:
    return alignments.source if isinstance(alignments, RecodedAlignments) else alignments


def describe_prosody(alignments: Alignments) -> str:
    """Return the sentence that names the recoding of `alignments`, or "" if there is none."""
    prosody = alignments.provenance.steps.get("correspondences", {}).get("prosody", "")
    return _DESCRIPTIONS[prosody] if isinstance(alignments, RecodedAlignments) else ""


def apply_prosody(alignments: Alignments, prosody: str | None) -> Alignments:
    """Return `alignments` with the symbols that count under the option `prosody`."""
    if prosody in (None, "tones"):
        return alignments
    wordlist, tokenisation = alignments.wordlist, Tokenisation(prosody=str(prosody))
    level_count = max(STRESS_MARKS) + 1
    keys, key_index = np.unique(
        wordlist.segments * level_count + wordlist.stress, return_inverse=True
    )
    symbols = [
        _format_symbol(tokenisation.tokenise_segment(wordlist.inventory[code], stress))
        for code, stress in (divmod(key, level_count) for key in keys.tolist())
    ]
    if not any(symbols):
        raise DialectError(
            f"`prosody={prosody!r}` leaves nothing to compare in {wordlist.provenance.dataset}, "
            "which has no tones or stress marks."
        )
    inventory = (GAP_SYMBOL, BOUNDARY_SYMBOL, *sorted(set(symbols) - {""}))
    symbol_codes = {symbol: code for code, symbol in enumerate(inventory)} | {"": GAP}
    codes = np.array([symbol_codes[symbol] for symbol in symbols])
    codes[keys // level_count == BOUNDARY] = BOUNDARY
    return RecodedAlignments(
        replace(wordlist, inventory=inventory, segments=codes[key_index]),
        alignments.cognates,
        alignments.column_starts,
        alignments.origin,
        alignments.provenance.add_step("correspondences", prosody=prosody),
        alignments,
    )


def _format_symbol(tokens: tuple[str, ...]) -> str:
    """Join `tokens`, placing a bare tone accent on a dotted circle."""
    return "".join(f"◌{token}" if unicodedata.combining(token[0]) else token for token in tokens)
