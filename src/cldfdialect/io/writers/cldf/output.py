"""The `cldf` parameter of the analyses, which writes a result as CLDF."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from cldfdialect._utils.options import Pathlike
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.io.writers.directories import check_output_directory, write_directory_atomically


def check_cldf_output(cldf: Pathlike | None, **conflicting_options: object) -> None:
    """Validate the output directory `cldf` before the analysis runs, to fail early.

    `conflicting_options` are the parameters that select a result without a CLDF form.
    """
    if cldf is None:
        return
    from cldfdialect.io.writers.cldf.metadata import read_result_manifest

    for option, value in conflicting_options.items():
        if value:
            raise DialectError(f"The result of `{option}` has no CLDF form. Omit `cldf`.")
    check_output_directory(expand_user_path(cldf), (), read_result_manifest)


class _SupportsCldf(Protocol):
    def to_cldf(self, output: Pathlike) -> Path: ...


def write_cldf_if_requested[R: _SupportsCldf](result: R, cldf: Pathlike | None) -> R:
    """Write `result` to the directory `cldf` unless that is None, and return `result`."""
    if cldf is not None:
        result.to_cldf(cldf)
    return result


def write_cldf(
    contents: CldfContents, output: Pathlike, add_files: Callable[[Path], None] | None = None
) -> Path:
    """Write `contents` atomically to the directory `output`; return the main metadata path.

    `add_files` is called with the staging directory, to add files that are not CLDF tables.
    """
    from cldfdialect.io.writers.cldf.metadata import read_result_manifest
    from cldfdialect.io.writers.cldf.results import redact_contents, write_results
    from cldfdialect.io.writers.redaction import PathRedactor

    contents = redact_contents(contents)
    directory, provenance = expand_user_path(output), contents.provenance
    redacted = replace(contents, provenance=PathRedactor(provenance).redact_provenance(provenance))
    with write_directory_atomically(
        directory, provenance.files, read_result_manifest
    ) as staging_directory:
        if add_files:
            add_files(staging_directory)
        metadata = write_results(redacted, staging_directory)
    return directory / metadata.name
