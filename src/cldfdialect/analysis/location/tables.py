"""The tables and texts of `locate`."""

from typing import Any

import numpy as np

from cldfdialect.analysis.location.model import COVERAGE, Location, Locations, Questionnaire
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.table import Table

MAX_DESCRIBED_SPEAKER_COUNT = 5
MAX_PRINTED_ROW_COUNT = 20
COLUMNS = ["Speaker", "Latitude", "Longitude", "Radius", "Area", "Probability", "NearestSite"]


def build_location_table(locations: Locations) -> Table:
    errors = locations.errors
    extra_cells = [()] * len(locations.rows) if errors is None else errors[:, None].tolist()
    rows: list[tuple[Any, ...]] = [
        (*row[:6], "".join(row.nearest_sites[:1]), *extra, row.concept_count, "; ".join(row.words))
        for row, extra in zip(locations.rows, extra_cells, strict=True)
    ]
    return Table([*COLUMNS, *([] if errors is None else ["Error"]), "Concepts", "Words"], rows)


def summarise_errors(locations: Locations) -> dict[str, float]:
    """Return the statistics of a cross-validation, over the sites that could be located."""
    assert locations.errors is not None
    is_located = ~np.isnan(locations.errors)
    errors = locations.errors[is_located]
    radii = np.array([row.radius for row in locations.rows])[is_located]
    return {
        "sites": len(errors),
        "mean_error": float(errors.mean()),
        "median_error": float(np.median(errors)),
        "median_radius": float(np.median(radii)),
        "coverage": float((errors <= radii).mean()),
    }


def format_locations(locations: Locations) -> str:
    rows, errors = locations.rows, locations.errors
    if errors is None and len(rows) <= MAX_DESCRIBED_SPEAKER_COUNT:
        return "\n\n".join(map(_describe_speaker, rows))
    table = build_location_table(locations)
    if errors is None:
        order = list(range(min(len(rows), MAX_PRINTED_ROW_COUNT)))
        heading = (
            f"{format_count(len(rows), 'speaker')}. Radius is in kilometres: the circle holds the "
            "origin nine times in ten. Probability is that of the area."
        )
    else:
        order = np.argsort(-errors, kind="stable")[: MAX_PRINTED_ROW_COUNT // 2].tolist()
        summary = summarise_errors(locations)
        heading = (
            f"{format_count(int(summary['sites']), 'site')}, each located without the data of its "
            f"place: the mean error is {summary['mean_error']:.1f} km, and the median "
            f"{summary['median_error']:.1f} km. The {COVERAGE:.0%} circle has a median radius of "
            f"{summary['median_radius']:.0f} km, and holds {summary['coverage']:.0%} of the sites. "
            "The largest errors:"
        )
    printed = Table(table.columns[:-1], [table.rows[index][:-1] for index in order])
    parts = [wrap_paragraph(heading), format_table(printed, 2)]
    if len(order) < len(rows):
        parts.append("For all rows, use --format tsv.")
    return "\n\n".join(parts)


def _describe_speaker(row: Location) -> str:
    concepts = format_count(row.concept_count, "concept")
    if not row.nearest_sites:
        return f"{row.speaker} cannot be located from {concepts}."
    point = (
        f"{abs(row.latitude):.3f}° {'S' if row.latitude < 0 else 'N'}, "
        f"{abs(row.longitude):.3f}° {'W' if row.longitude < 0 else 'E'}"
    )
    if row.is_elsewhere:
        return wrap_paragraph(
            f"{row.speaker} resembles no site of the atlas ({concepts}), and is probably from "
            "elsewhere, or was recorded or transcribed by other conventions. The best point within "
            f"the atlas is {point}, near {row.nearest_sites[0]}."
        )
    lines = [
        f"{row.speaker} is from within {row.radius:.0f} km of {point} "
        f"({COVERAGE:.0%} circle, {concepts}).",
        f"  Nearest sites: {format_list(row.nearest_sites)}",
    ]
    if row.area:
        probability = "over 99%" if row.probability > 0.99 else f"{row.probability:.0%}"
        lines.append(f"  Area: {row.area}, with a probability of {probability}")
    if row.words:
        lines.append(f"  Deciding words: {'; '.join(row.words)}")
    return "\n".join(lines)


def build_question_table(questionnaire: Questionnaire) -> Table:
    rows = [(rank, *question) for rank, question in enumerate(questionnaire.questions, 1)]
    return Table(["Rank", "Concept", "Name", "Correlation"], rows)


def format_questionnaire(questionnaire: Questionnaire) -> str:
    table = build_question_table(questionnaire)
    if all(question.concept == question.name for question in questionnaire.questions):
        table = Table(["Rank", "Concept", "Correlation"], [(r[0], r[1], r[3]) for r in table.rows])
    heading = (
        f"{len(table.rows)} of {format_count(questionnaire.concept_count, 'concept')}, each chosen "
        "for what it adds to those above it. Correlation compares the site distances over the "
        "concepts so far with those over all concepts."
    )
    return f"{wrap_paragraph(heading)}\n\n{format_table(table, 2)}"
