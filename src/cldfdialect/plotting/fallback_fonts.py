"""Selection of installed fonts for the characters that the default fonts lack."""

from collections.abc import Iterable
from contextlib import suppress

from matplotlib import font_manager


def find_fallback_families(characters: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the families of installed fonts that cover `characters`, and the uncovered rest.

    The font directories are searched, since matplotlib's cache omits fonts installed after it.
    """
    remaining, families = set(characters), []
    coverage = {}
    for path in sorted(font_manager.findSystemFonts()) if remaining else ():
        # matplotlib cannot use a damaged font, or one that has only bitmaps.
        with suppress(OSError, RuntimeError):
            font = font_manager.get_font(path)
            if font.scalable and "lastresort" not in font.family_name.replace(" ", "").lower():
                coverage[path] = {c for c in remaining if font.get_char_index(ord(c))}
    while coverage:
        path = max(coverage, key=lambda path: len(coverage[path] & remaining))
        if not (covered := coverage.pop(path) & remaining):
            break
        if all(entry.fname != path for entry in font_manager.fontManager.ttflist):
            font_manager.fontManager.addfont(path)
        families.append(font_manager.get_font(path).family_name)
        remaining -= covered
    return families, sorted(remaining)
