"""Parsing of TSV and CSV text into cells."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.io.readers.tables.layout import SAMPLE_ROW_COUNT, Grid
from cldfdialect.io.readers.tables.plain_rows import PlainRows

Row = tuple[int, list[str]]

_QUOTED = re.compile(r'(?<![^,; ])"[^"\t]*"')
_EXCEL_HINT = re.compile(r"sep=([\t!-~])\n", re.IGNORECASE)
# A full-line comment. "#12" or "#" can be a label if further cells follow it. EDICTOR
# writes its settings as "#@key=value".
_COMMENT = re.compile(r"#(?:[^\t,;]*|[\t,;]*|[ @].*)|```\w*")


def split_lines(text: str) -> list[str]:
    """Split `text` at LF, CRLF and CR only.

    `str.splitlines` also splits at characters that are valid inside a cell.
    """
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")


def read_ascii_prefix(path: Path) -> str:
    """Return the ASCII characters in the first 256 KiB of `path`, for format detection."""
    try:
        with path.open("rb") as file:
            return file.read(1 << 18).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError as error:
        raise DialectError(f"Cannot read {path}: {error.strerror}.") from error


def parse_delimited_text(path: Path, text: str) -> Grid:
    """Parse `text`, the content of `path`, skipping comments and empty rows."""
    lines = split_lines(text)
    hint = _EXCEL_HINT.fullmatch(lines[0] + "\n")
    if hint:
        lines[0] = ""
    delimiter = hint[1] if hint else detect_delimiter(lines)
    _uncomment_header(lines, delimiter)
    notes = _clear_commented_rows(path, lines, delimiter)
    if '"' not in text:
        is_filled = re.compile(rf"[^\s{re.escape(delimiter)}]").search
        line_indices = [
            n
            for n, line in enumerate(lines)
            if is_filled(line) and not _is_comment(line, delimiter)
        ]
        plain_rows = PlainRows([lines[n] for n in line_indices], delimiter)
        return Grid(path, plain_rows, [n + 1 for n in line_indices], notes)
    rows = _parse_tsv_rows(lines) if delimiter == "\t" else _parse_csv_rows(path, lines, delimiter)
    numbered_rows = [(number, cells) for number, cells in rows if any(cells)]
    return Grid(
        path, [cells for _, cells in numbered_rows], [number for number, _ in numbered_rows], notes
    )


def _is_comment(line: str, delimiter: str) -> bool:
    return line.startswith(("#", "```")) and (
        delimiter not in line or bool(_COMMENT.fullmatch(line))
    )


def detect_delimiter(lines: list[str]) -> str:
    """Return the delimiter that occurs in the most sampled lines, preferring tabs.

    Decimal commas do not occur in the header, so the real delimiter has the higher count.
    """
    data_lines = (line for line in lines if line.strip() and not _COMMENT.fullmatch(line))
    sample = [
        _QUOTED.sub("", line) if '"' in line else line
        for line in islice(data_lines, SAMPLE_ROW_COUNT)
    ]
    line_counts = {delimiter: sum(delimiter in line for line in sample) for delimiter in "\t;,"}
    return (
        "\t"
        if line_counts["\t"] * 2 > len(sample)
        else max(line_counts, key=line_counts.__getitem__)
    )


def _uncomment_header(lines: list[str], delimiter: str) -> None:
    """Remove the `# ` that NumPy and other programs write before the header, in place.

    A comment is the header if it has as many delimiters as the first row.
    """
    first = next((n for n, line in enumerate(lines) if not _COMMENT.fullmatch(line)), 0)
    if first:
        comment, row = lines[first - 1].rstrip(delimiter), lines[first]
        is_aligned = comment.count(delimiter) == row.count(delimiter) > 0
        if (
            is_aligned
            and comment[1] != "@"
            and delimiter + " " not in comment
            and not row.startswith(delimiter)
        ):
            lines[first - 1] = comment.removeprefix("# ")


def _clear_commented_rows(path: Path, lines: list[str], delimiter: str) -> tuple[str, ...]:
    """Clear the data rows that start with `#` in place, and return a warning that lists them.

    Gabmap and LingPy skip such rows too. `#12` is a label, except in LingPy's ID column.
    """
    rows = [
        n
        for n, line in enumerate(lines)
        if delimiter in line.rstrip(delimiter) and not _is_comment(line, delimiter)
    ]
    is_lingpy = bool(rows) and lines[rows[0]].startswith("ID\t") and "CONCEPT" in lines[rows[0]]
    skipped = [
        n for n in rows[1:] if lines[n][0] == "#" and (is_lingpy or not lines[n][1].isdigit())
    ]
    labels = [lines[n].partition(delimiter)[0] for n in skipped]
    for n in skipped:
        lines[n] = ""
    note = (
        f"{path.name}: skipped as comments: {format_list(labels)}. "
        "To keep such a row, quote its label."
    )
    return (note,) if skipped else ()


def _parse_tsv_rows(lines: list[str]) -> Iterator[Row]:
    """Yield the row number and cells of each tab-separated row.

    Gabmap's tables have no quoting, so a cell is quoted only if it starts and ends with a double
    quote.
    """
    next_index = 0
    while next_index < len(lines):
        line = lines[next_index]
        row_number = next_index = next_index + 1
        if _is_comment(line, "\t"):
            continue
        while '"' in line and (end := _find_multiline_cell_end(line, lines, next_index)):
            line, next_index = "\n".join([line, *lines[next_index:end]]), end
        cells = list(map(str.strip, line.split("\t")))
        yield row_number, list(map(_unquote_cell, cells)) if '"' in line else cells


def _find_multiline_cell_end(line: str, lines: list[str], next_index: int) -> int | None:
    """Return the end index in `lines` of a quoted multiline cell that `line` opens, or None."""
    last_cell = line.rpartition("\t")[2]
    if last_cell.startswith('"') and last_cell.count('"') % 2:
        for end, next_line in enumerate(lines[next_index : next_index + 20], next_index + 1):
            first_cell, tab, _ = next_line.partition("\t")
            if first_cell.endswith('"') and first_cell.count('"') % 2:
                return end
            if tab:
                break
    return None


def _unquote_cell(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if is_quoted else cell


def _parse_csv_rows(path: Path, lines: list[str], delimiter: str) -> Iterator[Row]:
    """Yield the row number and cells of each CSV row. Comments are yielded as empty rows."""
    start = 1

    def iter_uncommented_lines() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            yield "" if number == start and _is_comment(line, delimiter) else line + "\n"
        if start <= len(lines):
            raise DialectError(f'{path}, row {start}: a quoted cell has no closing ".')

    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines)) + len(lines)))
    reader = csv.reader(iter_uncommented_lines(), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        yield start, list(map(str.strip, cells))
        start = reader.line_num + 1
