"""Reader for RuG/L04 item files: a directory with one file per item."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.atlas.entries import Entries
from cldfdialect.io.readers.tables import normalize_label, parse_number
from cldfdialect.io.readers.tables.cells import unescape_label
from cldfdialect.io.readers.tables.delimited import read_ascii_prefix, split_lines
from cldfdialect.io.readers.text import decode_text, read_text
from cldfdialect.model.arrays import Column
from cldfdialect.model.build import build_concepts
from cldfdialect.model.sites import Sites

# An item file starts with optional comment, encoding and weight lines, then a site line.
_ITEM_START = re.compile(r"(?:[#%*][^\r\n]*+|\s)*+:|\s*%utf8")


def list_visible_files(directory: Path) -> list[Path]:
    """Return the sorted files in `directory`, excluding hidden files and editor backups."""
    files = (path for path in directory.iterdir() if path.is_file())
    return sorted(path for path in files if path.name[0] != "." and path.name[-1] != "~")


def is_item_file(path: Path) -> bool:
    return _ITEM_START.match(read_ascii_prefix(path)) is not None


def read_items(files: list[Path], encoding: str | None) -> Entries:
    """Read L04 item `files`. The stem of each file name is the item's label."""
    items: dict[str, Path] = {}
    weights: dict[str, float] = {}
    sites: dict[str, None] = {}
    responses: list[tuple[str, int, str, int]] = []
    for item, path in enumerate(files):
        name = normalize_label(path.stem)
        if items.setdefault(name, path) != path:
            raise DialectError(f"{path} and {items[name].name} are the same item. Rename one.")
        site = None
        for line_number, prefix, argument in _iter_statements(path, encoding):
            if prefix == "-" and site:
                responses.append((site, item, argument, line_number))
            elif prefix == ":" and argument:
                site = unescape_label(argument)
                sites[site] = None
            elif prefix == "*" and (weight := parse_number(argument)) and weight > 0:
                weights[name] = weight
            else:
                raise DialectError(
                    f"{path}, line {line_number}: expected ': site', then '- response', "
                    "or '* weight' with a positive number, "
                    f'but found "{prefix} {argument[:30]}".'
                )
    return Entries(
        Sites.from_ids(list(sites)),
        build_concepts(dict.fromkeys(items, ""), weights),
        Column.from_rows([site for site, _, _, _ in responses]),
        Column(list(items), np.array([item for _, item, _, _ in responses], np.int32)),
        Column.from_rows([form for _, _, form, _ in responses]),
        lambda row: f"{files[responses[row][1]]}, line {responses[row][3]}",
    )


def _read_utf8_item_file(path: Path) -> str:
    """Read a file with `%utf8`, which covers only the responses: Gabmap's labels are Latin-1."""

    def transcode_line(line: re.Match[bytes]) -> bytes:
        is_utf8 = line[0].decode("utf-8", "replace").encode() == line[0]
        return line[0] if is_utf8 else line[0].decode("latin-1").encode()

    data = path.read_bytes()
    if b"\0" not in data:  # Otherwise it is UTF-16.
        data = re.sub(rb"(?m)^[:#].*[\x80-\xff].*", transcode_line, data)
    return decode_text(data, str(path))


def _iter_statements(path: Path, encoding: str | None) -> Iterator[tuple[int, str, str]]:
    """Yield the line number, first character and remainder of each non-comment line."""
    utf8_declaration = re.search(r"^\s*%utf8", read_ascii_prefix(path), re.MULTILINE)
    text = _read_utf8_item_file(path) if utf8_declaration else read_text(path, encoding)
    for line_number, line in enumerate(split_lines(text), 1):
        if (line := line.strip()) and not line.startswith(("#", "%utf8")):
            yield line_number, line[0], line[1:].lstrip()
