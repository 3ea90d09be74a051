"""Reader for Kaldi text vectors: one `speaker  [ 0.1 -0.2 ... ]` per line."""

import re
from collections.abc import Iterator
from pathlib import Path

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.embeddings.rows import VectorRow, build_embeddings, parse_vector
from cldfdialect.io.readers.tables.delimited import split_lines
from cldfdialect.io.readers.text import read_text
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance

# Also matches UTF-16 once its zero bytes are removed.
_START = re.compile(rb"[\r\n]?[^\r\n\[]{1,200}\[[ \t]*(?:[-+]?\.?\d[-+.\deE]*[ \t]*\]?[ \t]+){2}")
_LINE = re.compile(r"([^\[]*)\[([^\]]*)\]")


def is_kaldi(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.suffix.lower() == ".ark":
        return True
    with path.open("rb") as file:
        lines = file.read(4096).replace(b"\0", b"").splitlines()
    return any(_START.match(line + b" ") for line in lines[:10])


def read_kaldi(path: Path, provenance: Provenance, encoding: str | None) -> Embeddings:
    with path.open("rb") as file:
        if b" \0B" in file.read(300) and encoding is None:
            raise DialectError(
                f"{path} is a binary Kaldi archive. Convert it with Kaldi's "
                "copy-vector ark:IN ark,t:OUT.txt"
            )
    return build_embeddings(
        _parse_rows(path, read_text(path, encoding)), provenance.add_files(path)
    )


def _parse_rows(path: Path, text: str) -> Iterator[VectorRow]:
    for line_number, line in enumerate(map(str.strip, split_lines(text)), 1):
        location = f"{path}, line {line_number}"
        if match := _LINE.fullmatch(line):
            yield location, match[1], parse_vector(match[2].split(), lambda _: location)  # noqa: B023
        elif line and not line.startswith("#"):
            raise DialectError(
                f"{location}: expected a complete vector, as in: speaker [ 0.1 -0.2 ]"
            )
