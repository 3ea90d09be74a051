"""Checksums that detect edits to the files of an output directory."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from cldfdialect.model.saved import get_generator_record


def compute_checksum(path: Path) -> str:
    """Return the SHA-256 of the file `path`, independent of line ends, which git may convert.

    A metadata file holds the checksums, so it is hashed as JSON without them.
    """
    content = path.read_bytes().replace(b"\r\n", b"\n")
    if path.name.endswith("-metadata.json"):
        with suppress(ValueError, AttributeError):  # Invalid metadata is hashed as bytes.
            document = json.loads(content)
            if isinstance(record := get_generator_record(document), dict):
                record.pop("checksums", None)
            content = json.dumps(document, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()
