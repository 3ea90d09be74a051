"""The hook by which `cldfbench lexibank.makecldf` also analyses the dataset."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cldfdialect.exceptions import DialectError

OUTPUT_DIRECTORY_NAME = "dialect"

# pylexibank is an extra, and the class is only ever mixed into its Dataset.
if TYPE_CHECKING:
    _Dataset = Any
else:
    _Dataset = object


class DialectAnalyses(_Dataset):
    """Mixin that adds dialect areas and their markers to a Lexibank dataset.

    It must be the first base class::

        class Dataset(cldfdialect.DialectAnalyses, pylexibank.Dataset):
            dialect_options = {"reference": "Standard", "areas": 4}

    The results are written to `cldf/dialect/`, and their summary to the dataset's README.
    """

    dialect_options: Mapping[str, Any] = {}
    """Options of `correspondences`."""
    _is_readme_deferred = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        preceding_bases = cls.__mro__[: cls.__mro__.index(DialectAnalyses)]
        if any(
            base.__module__.startswith(("pylexibank.", "cldfbench.")) for base in preceding_bases
        ):
            raise DialectError(f"DialectAnalyses must be the first base class of {cls.__name__}.")

    def _cmd_makecldf(self, args: argparse.Namespace) -> None:
        """Build the dataset, then run the analyses. cldfbench has no public post-build hook."""
        from cldfdialect.lexibank.publishing import publish_analyses

        self._is_readme_deferred = True
        super()._cmd_makecldf(args)
        self._is_readme_deferred = False
        metadata_path = self.get_lexibank_cldf_spec().metadata_path
        output_directory = Path(self.cldf_dir, OUTPUT_DIRECTORY_NAME)
        try:
            publish_analyses(Path(metadata_path), self.id, output_directory, self.dialect_options)
        except (DialectError, KeyboardInterrupt) as error:  # cldfbench exits with 0 on Ctrl-C.
            raise SystemExit(
                f"Error: {str(error) or 'Interrupted.'} "
                f"The dataset's own tables are complete, "
                f"and {output_directory} is unchanged."
            ) from None
        finally:
            self._cmd_readme(args)

    def _cmd_readme(self, args: argparse.Namespace) -> None:
        if not self._is_readme_deferred:
            super()._cmd_readme(args)

    def cmd_readme(self, args: argparse.Namespace) -> str:
        from cldfdialect.lexibank.summary import SUMMARY_FILENAME, format_section

        readme = super().cmd_readme(args)
        summary_path = Path(self.cldf_dir, OUTPUT_DIRECTORY_NAME, SUMMARY_FILENAME)
        if not summary_path.is_file():
            return readme
        output_directory = summary_path.parent.resolve().relative_to(self.dir.resolve()).as_posix()
        section = format_section(summary_path.read_text(encoding="utf-8"), output_directory)
        return f"{readme}\n\n{section}"
