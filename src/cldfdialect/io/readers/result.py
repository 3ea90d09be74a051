"""The result of `load` for a wordlist."""

from dataclasses import replace
from pathlib import Path

from cldfdialect._utils.options import Pathlike
from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import format_count
from cldfdialect.io.result import PlotInputs, Result
from cldfdialect.model.arrays import Column
from cldfdialect.model.exclusion import remove_excluded_sites
from cldfdialect.model.forms import decode_transcriptions, format_segments
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.table import Table, build_table
from cldfdialect.model.wordlist import Wordlist


class Atlas(Result, Wordlist):
    """A wordlist returned by `load`, which every analysis accepts as its dataset.

    It converts to pandas and can be written as a long table (Site, Concept, Form, Segments) or
    as CLDF. These omit the excluded sites.

    Attributes
    ----------
    sites : Sites
        The sites, sorted by ID.
    concepts : Concepts
        The concepts, sorted by ID.
    inventory : tuple of str
        The gap symbol, the boundary symbol, then every segment in sorted order.
    responses : Responses
        One row per form given at a site.
    kind : {"transcriptions", "categories", "numbers"}
        The kind of data.
    provenance : Provenance
        The dataset, the options used to load it, and any warnings.
    """

    command = "load"

    def to_table(self) -> Table:
        atlas = remove_excluded_sites(self)
        responses = atlas.responses
        columns = {
            "Site": Column(atlas.sites.ids, responses.site),
            "Concept": Column(self.concepts.ids, responses.concept),
            "Form": responses.spelling,
        }
        if self.kind == "transcriptions":
            columns["Segments"] = Column(
                list(map(format_segments, decode_transcriptions(atlas))), responses.form
            )
        return build_table({name: column.tolist() for name, column in columns.items()})

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self, ("coverage", "heatmap"))

    def to_text(self) -> str:
        sizes = {
            "site": len(self.sites),
            "concept": len(self.concepts),
            "form": len(self.responses),
        }
        counts = ", ".join(format_count(size, noun) for noun, size in sizes.items())
        return f"{self.provenance.title}: {counts}"

    def to_cldf(self, output: Pathlike) -> Path:
        """Write the wordlist as a CLDF Wordlist.

        Parameters
        ----------
        output : str or path-like
            The output directory. It must be new, empty, or the output of a previous import.

        Returns
        -------
        pathlib.Path
            The path of the metadata file.
        """
        from cldfdialect.io.writers.cldf.metadata import read_import_manifest, write_metadata
        from cldfdialect.io.writers.cldf.wordlist import write_wordlist
        from cldfdialect.io.writers.directories import write_directory_atomically

        directory, atlas = expand_user_path(output), remove_excluded_sites(self)
        with write_directory_atomically(
            directory, self.provenance.files, read_import_manifest
        ) as staging_directory:
            # The dataset may be published, so omit the source's directory.
            source = Path(self.provenance.dataset).name or "atlas"
            metadata = write_metadata(
                [write_wordlist(atlas, staging_directory)],
                Path(source).stem,
                replace(atlas.provenance, dataset=source),
                {"options": atlas.provenance.steps.get("load", {})},
            )
        if excluded_count := len(self.sites) - len(atlas.sites):
            emit_warnings(
                self.provenance,
                f"The dataset omits {format_count(excluded_count, 'excluded site')}.",
            )
        if atlas.sites.reference.any():
            emit_warnings(
                self.provenance,
                "The dataset does not mark reference sites: pass `reference` when you analyse it.",
            )
        if any(file.name.endswith("-metadata.json") for file in self.provenance.files):
            emit_warnings(
                self.provenance,
                "The source is CLDF already. Keep it: its alignments, its other tables, and its "
                "further columns of forms and concepts are not copied.",
            )
        return directory / metadata.name
