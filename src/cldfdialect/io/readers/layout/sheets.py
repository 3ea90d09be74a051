"""Selection of the sheet of a workbook that holds the atlas."""

import re
from collections.abc import Sequence

from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.layout import names
from cldfdialect.io.readers.layout.model import AmbiguousLayoutError, Reading
from cldfdialect.io.readers.layout.sample import CellSample, has_ipa_symbol, is_code
from cldfdialect.io.readers.tables import Grid, find_table

_DOCUMENTATION_NAME = re.compile(
    r"read.?me|to.?do|notes?|info\w*|about|legend|key|meta.?data|sources?|references|"
    r"instructions|abbreviations|change.?log|sites|speakers|coordinates|languages|concepts",
    re.IGNORECASE,
)


def select_atlas_sheet(sheets: Sequence[Grid]) -> Grid:
    """Return the only one of `sheets` that looks like an atlas, or raise with the alternatives."""
    candidates = [sheet for sheet in sheets if not _DOCUMENTATION_NAME.fullmatch(sheet.sheet or "")]
    candidates = candidates or list(sheets)
    if len(candidates) > 1:
        candidates = list(filter(_holds_forms_or_distances, candidates)) or candidates
    if len(candidates) > 1:
        raise AmbiguousLayoutError(
            f"{sheets[0].path} has several sheets that could hold the data.",
            [
                Reading(
                    f'"{sheet.sheet}" ({format_count(len(sheet.rows), "row")})',
                    {"sheet": sheet.sheet or ""},
                )
                for sheet in candidates
            ],
        )
    return candidates[0]


def _holds_forms_or_distances(sheet: Grid) -> bool:
    try:
        table = find_table(sheet)
    except DialectError:  # A sheet of free text. It is reported if no other sheet is a table.
        return False
    sample, columns = CellSample(table), range(1, len(table.header))
    if len(table.rows) == len(columns) > 2 and sample.get_median_share(is_code, columns) > 0.9:
        return True
    if table.has_column(*names.FORM_NAMES, *names.SEGMENT_NAMES) and table.has_column(
        *names.SITE_NAMES
    ):
        return True
    if sample.get_median_share(has_ipa_symbol, columns) > 0.2:
        return True
    if table.has_column("latitude", "lat") and len(columns) < 12:
        return False
    in_row, in_column = sample.compute_axis_similarities(columns)
    return len(columns) > 1 and abs(in_row - in_column) > 0.2
