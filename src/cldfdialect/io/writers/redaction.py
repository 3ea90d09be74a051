"""Removal of local directories and URL credentials from published output."""

import os
import re
from dataclasses import replace
from pathlib import Path

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.model.provenance import Provenance


def get_dataset_name(provenance: Provenance) -> str:
    """Return the dataset's name without its parent directories or URL credentials."""
    path = expand_user_path(provenance.dataset)
    if provenance.dataset and os.path.exists(path):  # noqa: PTH110
        return path.resolve().name
    return remove_credentials(provenance.dataset)


def remove_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]*@", "", text)


class PathRedactor:
    """Removes the absolute directories of a provenance's input files from reports and CLDF."""

    def __init__(self, provenance: Provenance) -> None:
        paths = [Path(provenance.dataset), *provenance.files]
        directories = {f"{p.parent}{os.sep}" for p in paths if p.is_absolute() and p.parent.name}
        # Match the shortest directory first, to preserve the relative paths below it.
        alternatives = "|".join(map(re.escape, sorted(directories, key=len))) or "(?!)"
        self._directory_pattern = re.compile(rf"(?<![\w./\\-])({alternatives})")

    def redact_text(self, text: str) -> str:
        redacted = remove_credentials(self._directory_pattern.sub("", text))
        return redacted.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")

    def redact_provenance(self, provenance: Provenance) -> Provenance:
        steps = {
            step: {
                key: self.redact_text(v) if isinstance(v, str) else v for key, v in options.items()
            }
            for step, options in provenance.steps.items()
        }
        notes = tuple(map(self.redact_text, provenance.notes))
        return replace(provenance, dataset=get_dataset_name(provenance), steps=steps, notes=notes)
