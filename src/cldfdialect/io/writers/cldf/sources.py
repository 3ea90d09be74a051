"""The bibliography of the source dataset."""

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pycldf

from cldfdialect._utils.download import RemoteFileNotFoundError, make_size_limit_error, read_bytes
from cldfdialect._utils.limits import MAX_UNPACKED_BYTES
from cldfdialect.exceptions import DialectError
from cldfdialect.model.provenance import Provenance

BIBLIOGRAPHY_FILENAME = "sources.bib"


def write_bibliography(directory: Path, provenance: Provenance, references: Iterable[str]) -> bool:
    """Copy the dataset's bibliography to `directory`, and return whether it has one.

    If sites are excluded, only the entries cited in the cells `references` are kept, because
    an entry can name a speaker.
    """
    if not (content := _read_bibliography(provenance.bibliography)):
        return False
    path = directory / BIBLIOGRAPHY_FILENAME
    path.write_bytes(content)
    if any("excluded_count" in step for step in provenance.redact().steps.values()):
        cells = (re.sub(r"\[[^\]]*\]", "", cell) for cell in set(references))
        keys = {key.strip() for cell in cells for key in cell.split(";")} - {""}
        if keys:
            try:
                sources = pycldf.Sources.from_file(path)
            except Exception as error:  # The BibTeX parser reports invalid input in many ways.
                raise DialectError(f"{provenance.bibliography} is not BibTeX: {error}") from error
            path.unlink()
            sources.write(path, ids=keys)
    return path.exists()


def _read_bibliography(location: str | None) -> bytes:
    """Return the BibTeX file at `location` or its zipped form, or nothing if neither exists."""
    if location is None:
        return b""
    with suppress(FileNotFoundError, RemoteFileNotFoundError):
        return read_bytes(location)
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(f"{location}.zip"))) as archive:
            member = archive.infolist()[0]
            if member.file_size > MAX_UNPACKED_BYTES:
                raise make_size_limit_error(f"{location}.zip")
            return archive.read(member)
    except FileNotFoundError, RemoteFileNotFoundError:
        return b""
    except (zipfile.BadZipFile, IndexError) as error:
        raise DialectError(f"{location}.zip is not a valid zip archive: {error}.") from error
