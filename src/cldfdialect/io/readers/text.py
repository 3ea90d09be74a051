"""Decoding of text and JSON files."""

import codecs
import json
from pathlib import Path
from typing import Any

from cldfdialect.exceptions import DialectError

_ENCODING_BY_BOM = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a text file.

    Parameters
    ----------
    path : pathlib.Path
        The file.
    encoding : str, optional
        Used if the file has no byte-order mark. Default: UTF-8.

    Returns
    -------
    str
        The decoded text.

    Examples
    --------
    >>> import pathlib, cldfdialect as cd
    >>> path = pathlib.Path("form.txt")
    >>> _ = path.write_text("kaθa", encoding="utf-16")
    >>> cd.read_text(path)
    'kaθa'
    """
    try:
        return decode_text(path.read_bytes(), str(path), encoding)
    except OSError as error:
        raise DialectError(f"Cannot read {path}: {error.strerror}.") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise DialectError(f"{path} is not valid JSON: {error}.") from error


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode `data` as `read_text` does. `name` identifies the source in error messages."""
    # The BOM takes precedence, because one `encoding` applies to the atlas and the sites file.
    bom_encodings = (codec for bom, codec in _ENCODING_BY_BOM.items() if data.startswith(bom))
    encoding = next(bom_encodings, encoding or "utf-8")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise DialectError(
            f"Unknown encoding: `encoding={encoding!r}`. Try cp1252 or utf-16."
        ) from None
    except UnicodeDecodeError as error:
        line_number = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise DialectError(
            f"{name}, line {line_number}: this is not {encoding} text. "
            "Save it as UTF-8, or set `encoding` (for example, to cp1252)."
        ) from None
    if "\0" in text:
        raise DialectError(f"{name} is a binary file, or UTF-16 that needs `encoding='utf-16-le'`.")
    if not text or text.isspace():
        raise DialectError(f"{name} is empty.")
    return text
