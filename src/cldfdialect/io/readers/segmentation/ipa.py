"""Segmentation of IPA, and of the LAMSAS notation that extends it."""

import re
from functools import lru_cache

from cldfdialect.io.readers.segmentation.normalization import (
    normalize_characters,
    normalize_segment,
)
from cldfdialect.io.readers.segmentation.prosody import build_transcription, normalize_stress_marks
from cldfdialect.io.readers.segmentation.symbols import classify_characters
from cldfdialect.model.transcription import BOUNDARY_SYMBOL, Transcription

# These patterns match the character classes of `symbols`, not the characters themselves.
# A superscript nasal attaches to the next consonant unless it follows a stop. A superscript h
# attaches to the next stop if it follows a vowel.
_PREFIX_MODIFIER = re.compile("(?<!T)n(?=[TC])|(?:(?<=V)|(?<=V[mw]))h(?=T)")
_TOKEN = re.compile(
    r"""
      \{ [mnhyw<]* [VTC] [VTCmnhyw<=]* \} [mnhyw]*              # LAMSAS superscript
    | [mnhyw<]* [VTC] (?: [mnhyw] | = [=mnhyw]* [VTC] )*        # letters, tied, with modifiers
    | [mnhyw<]+ | 5+ | [!,]+ | [^.=]
    """,
    re.VERBOSE,
)


def segment(text: str) -> Transcription:
    """Split an IPA transcription into segments.

    Parameters
    ----------
    text : str
        The transcription.

    Returns
    -------
    Transcription
        The `segments`, and the `stress` level of each.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> cd.segment("ˈt͡ʃaːⁿda bo").segments
    ('tʃ', 'aː', 'ⁿd', 'a', '+', 'b', 'o')
    """
    text = normalize_characters(text)
    tokens = _TOKEN.finditer(_PREFIX_MODIFIER.sub("<", classify_characters(text)))
    return build_transcription(
        [_normalize_token(text[token.start() : token.end()]) for token in tokens]
    )


@lru_cache(maxsize=1 << 16)
def _normalize_token(token: str) -> str:
    character_class = classify_characters(token[0])
    if character_class == "+":
        return BOUNDARY_SYMBOL
    return normalize_stress_marks(token) if character_class in "!," else normalize_segment(token)
