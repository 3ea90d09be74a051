"""Conversion of cell text to labels and numbers."""

import math
import re
import unicodedata

#: Lower-case markers of a missing value. They apply to numeric data only.
MISSING_NUMBER_MARKERS = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "null", "-", "–", "—", "?", "."]
)

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TABS_AND_NEWLINES = re.compile(r"[\t\r\n]+")


def normalize_label(cell: str) -> str:
    """Return `cell` as a site, concept or column name: in NFC and on a single line."""
    return " ".join(map(str.strip, _TABS_AND_NEWLINES.split(unicodedata.normalize("NFC", cell))))


def unescape_label(label: str) -> str:
    """Decode the numeric character references in an L04 `label` and normalize it."""

    def decode_reference(reference: re.Match[str]) -> str:
        code = int(reference[1])
        return chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0x110000 else reference[0]

    return normalize_label(re.sub(r"&#(\d{1,7});", decode_reference, label))


def format_cell(cell: object) -> str:
    """Return the text of a workbook or DataFrame cell. Both store the label 24 as 24.0."""
    return repr(cell).removesuffix(".0") if type(cell) is float else str(cell).strip()


def parse_number(cell: str) -> float | None:
    """Parse a finite number with a decimal point or a decimal comma.

    Parameters
    ----------
    cell : str
        The text of a table cell.

    Returns
    -------
    float or None
        None if `cell` is not a finite number.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> cd.parse_number("1,5"), cd.parse_number("many")
    (1.5, None)
    """
    if cell[-1:].isalpha():  # The usual case in a table of forms.
        return None
    text = cell.replace(",", ".").replace("−", "-")
    if len(text) < 100 and _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    return None
