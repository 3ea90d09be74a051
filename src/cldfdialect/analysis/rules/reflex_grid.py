"""The reflex table as a grid of sounds and sites, for the terminal and for figures."""

from collections import defaultdict
from typing import NamedTuple

from cldfdialect.analysis.rules.model import MERGER, SPLIT, Reflex, Reflexes
from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.text import (
    PAGE_WIDTH,
    format_table_lines,
    measure_width,
    wrap_paragraph,
)
from cldfdialect.model.table import Table

_MARKS = {MERGER: "=", SPLIT: "<"}


class ReflexGrid(NamedTuple):
    sounds: list[str]
    labels: list[str]
    """For each of `sounds`, the sound with its environment."""
    sites: list[str]
    cells: list[list[list[Reflex]]]
    """The reflexes at `[sound][site]`."""


def build_reflex_grid(result: Reflexes) -> ReflexGrid:
    sites = result.alignments.wordlist.sites
    grid = ReflexGrid([], [], sites.get_ids(sites.counted), [])
    for entry in result.sounds:
        label = entry.sound
        if entry.environment:
            label += f" / {entry.environment}"
        elif entry.sound in grid.sounds:
            label += " elsewhere"
        by_site = defaultdict(list)
        for reflex in entry.reflexes:
            by_site[reflex.site].append(reflex)
        grid.sounds.append(entry.sound)
        grid.labels.append(label)
        grid.cells.append([by_site[site] for site in grid.sites])
    return grid


def format_reflexes(result: Reflexes) -> str:
    """Format the grid in blocks of as many sites as fit the page."""
    grid = build_reflex_grid(result)
    columns = [
        [site, *(_format_cell(row[index]) for row in grid.cells)]
        for index, site in enumerate(grid.sites)
    ]
    label_column = ["Sound", *grid.labels]
    label_width = max(map(measure_width, label_column))
    blocks: list[list[list[str]]] = []
    used_width = PAGE_WIDTH
    for column in columns:
        width = max(map(measure_width, column)) + 2
        if used_width + width > PAGE_WIDTH:
            blocks.append([label_column])
            used_width = label_width
        blocks[-1].append(column)
        used_width += width
    tables = [list(zip(*block, strict=True)) for block in blocks]
    title = (
        f"{result.provenance.title}: the reflexes of {result.reference} at "
        f"{format_count(len(grid.sites), 'site')}"
    )
    legend = (
        "Each cell has the site's most frequent reflex, then any other regular one; - is no sound. "
        "= marks a merger: another sound has the same reflex at that site. < marks a split: the "
        "sound has several reflexes there. A reflex in parentheses rests on one concept."
    )
    texts = ("\n".join(format_table_lines(Table(header, rows))) for header, *rows in tables)
    return "\n\n".join([title, *texts, wrap_paragraph(legend)])


def format_reflex(reflex: Reflex) -> str:
    """Return `reflex` without spaces, in parentheses if it rests on one concept."""
    text = reflex.reflex.replace(" ", "")
    return f"({text})" if reflex.concept_count == 1 else text


def _format_cell(reflexes: list[Reflex]) -> str:
    return ", ".join(
        format_reflex(reflex) + "".join(_MARKS[name] for name in reflex.changes)
        for reflex in reflexes
    )
