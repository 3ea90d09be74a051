"""The result of `report`."""

import html
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from cldfdialect.io.result import Result, Writer
from cldfdialect.io.writers.formats import FORMAT_SUFFIXES
from cldfdialect.io.writers.text import wrap_paragraph
from cldfdialect.model.table import Table
from cldfdialect.reporting.findings import list_findings
from cldfdialect.reporting.html import render_report
from cldfdialect.reporting.model import Report
from cldfdialect.reporting.tables import build_site_table, iter_downloads

PAGE_EXTENSIONS = FORMAT_SUFFIXES["html"]


class ReportResult(Result, Report):
    """The result of `report`. It prints as its findings, and a notebook displays the page."""

    command: ClassVar[str] = "report"

    @cached_property
    def html(self) -> str:
        """The page, as a self-contained HTML document."""
        return render_report(self)

    def to_table(self) -> Table:
        return build_site_table(self)

    def get_tables(self) -> Mapping[str, Table]:
        return {download.name: download.table for download in iter_downloads(self)}

    def to_dict(self) -> Mapping[str, Any]:
        tables = {name: table.to_records() for name, table in self.get_tables().items()}
        return {
            "findings": list_findings(self),
            "command": self.reproduction.command,
            "tables": tables,
        }

    def to_text(self) -> str:
        return "\n\n".join([self.title, *map(wrap_paragraph, list_findings(self))])

    def get_writers(self) -> dict[str, Writer]:
        return {"html": self._write_page} | super().get_writers()

    def plot(self, kind: str | None = None, **options: Any) -> Any:
        from cldfdialect.plotting.dispatch import plot

        result = (
            self.initial_partition.areas
            if self.initial_partition.area_count is None
            else self.clustering
        )
        return plot(result, kind, **options)

    def _write_page(self, path: Path) -> None:
        path.write_bytes(self.html.encode(errors="replace"))

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Dialect report" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:680px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )
