"""Table, JSON and plain-text output for evaluation results."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cldfdialect._utils.limits import MAX_SITE_COUNT
from cldfdialect.analysis.clustering.tables import build_gold_document
from cldfdialect.analysis.clustering.text import format_gold_scores
from cldfdialect.analysis.distances.geography import GeographicFits
from cldfdialect.analysis.evaluation.model import Borrowing, Quality, Reliability
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.areas import Areas
from cldfdialect.model.distances import Distances
from cldfdialect.model.table import Cell, Table

SUFFICIENT_ALPHA = 0.7


def build_measure_table(measures: Sequence[Quality], heading: str = "Measure") -> Table:
    records, compared = [], any(measure.with_first for measure in measures)
    for name, reliability, incoherence, geography, with_first, mantel, gold in measures:
        record: dict[str, Cell] = {
            heading: name,
            "Alpha": reliability and reliability.alpha,
            "Standardised": reliability and reliability.standardised,
            "Incoherence": incoherence,
            "LinearR2": geography and geography.linear.r2,
            "LogarithmicR2": geography and geography.logarithmic.r2,
        }
        if compared:
            record |= {"FirstR": with_first and with_first.r, "FirstP": with_first and with_first.p}
        if mantel:
            record |= {"MantelR": mantel.r, "MantelP": mantel.p}
        if gold:
            record |= {"CDistance": gold.mean.cdistance, "ARI": gold.mean.ari}
        records.append(record)
    return Table(list(records[0]), [list(record.values()) for record in records])


def build_borrowing_table(
    borrowings: Sequence[Borrowing], max_site_count: int = MAX_SITE_COUNT
) -> Table:
    columns = [field.title().replace("_", "") for field in Borrowing._fields]
    rows = [(b.concept, b.form, format_list(b.sites, max_site_count), *b[3:]) for b in borrowings]
    return Table(columns, rows)


def build_quality_document(quality: Quality) -> dict[str, Any]:
    name, reliability, incoherence, geography, with_first, mantel, gold = quality
    return {
        "measure": name,
        "alpha": reliability and reliability.alpha,
        "standardised_alpha": reliability and reliability.standardised,
        "concepts": reliability and reliability.concepts,
        "concepts_needed": reliability and reliability.concepts_needed,
        "local_incoherence": incoherence,
        "geography": geography
        and {
            "pairs": geography.pairs,
            "linear": geography.linear._asdict(),
            "logarithmic": geography.logarithmic._asdict(),
        },
        "mantel": mantel and mantel._asdict(),
        **(build_gold_document(gold) if gold else {}),
        **({"with_first": with_first._asdict()} if with_first else {}),
    }


def format_quality(distances: Distances, measures: Sequence[Quality]) -> list[str]:
    first = measures[0]
    title = f"{format_count(len(distances.sites), 'site')} of {distances.provenance.title}"
    sentences = [
        title + ("." if first.name == distances.provenance.dataset else f", by {first.name}."),
        _format_reliability(first.reliability, distances),
        _format_incoherence(first.local_incoherence),
    ]
    if first.geography:
        sentences.append(_format_geography(first.geography))
    if mantel := first.mantel:
        sentences.append(
            f"Mantel test over {format_count(mantel.sites, 'site')}: r = {mantel.r:.3f}, "
            f"p = {mantel.p:.3g} ({format_count(mantel.permutations, 'permutation')})."
        )
    paragraphs = [wrap_paragraph(sentence) for sentence in sentences]
    if first.gold:
        paragraphs.append(format_gold_scores(first.gold))
    if len(measures) > 1:
        legend = "FirstR and FirstP are the Mantel test against the first measure."
        paragraphs.append(format_table(build_measure_table(measures)))
        paragraphs.append(wrap_paragraph(f"{legend} {_format_recommendation(measures, 'measure')}"))
    return paragraphs


def format_layers(layers: Sequence[Quality]) -> str:
    table = build_measure_table(layers, "Layer")
    return f"{format_table(table)}\n\n{wrap_paragraph(_format_recommendation(layers, 'layer'))}"


def format_borrowings(borrowings: Sequence[Borrowing], areas: Areas) -> str:
    between = f"between the {format_count(len(areas.labels), 'area')} of dialect.cluster"
    if not borrowings:
        return f"No candidate borrowings {between}."
    title = (
        f"Candidate borrowings {between}: forms much closer to a distant area than to their own. "
        "A relic or a slip of the pen looks the same."
    )
    table = build_borrowing_table(borrowings, max_site_count=1)
    return f"{wrap_paragraph(title)}\n{format_table(table, 2)}"


def _format_reliability(reliability: Reliability | None, distances: Distances) -> str:
    if reliability is None:
        if distances.items is None:
            return "Cronbach's alpha needs the distances for each concept, not only their mean."
        return "Cronbach's alpha needs two concepts whose distances vary."
    alpha, standardised, concept_count, required_counts = reliability
    assessment = "enough" if alpha >= SUFFICIENT_ALPHA else "too little"
    levels = ", ".join(
        f"{count:,} for {level}" for level, count in required_counts.items() if count
    )
    return (
        f"Cronbach's alpha is {alpha:.3f} (standardised {standardised:.3f}) over "
        f"{format_count(concept_count, 'concept')}: {assessment} for consistent distances."
        + (f" Concepts that would suffice: {levels}." if levels else "")
    )


def _format_incoherence(incoherence: float) -> str:
    if np.isnan(incoherence):
        return "The geographic statistics need sites at different places. Give them with --sites."
    return (
        f"Local incoherence is {incoherence:.3f}. It would be 0 if each site were most like its "
        "nearest neighbours; compare it only between measures on the same sites."
    )


def _format_geography(fits: GeographicFits) -> str:
    linear, logarithmic = fits.linear, fits.logarithmic
    if np.isnan(linear.r2):
        return "Nothing varies between the pairs of sites, so geography explains nothing."
    return (
        f"Geography explains {linear.r2:.1%} of the distances by a linear fit "
        f"({linear.intercept:.3g} {linear.slope:+.3g} km) and {logarithmic.r2:.1%} by a "
        f"logarithmic one ({logarithmic.intercept:.3g} {logarithmic.slope:+.3g} ln km)."
    )


def _format_recommendation(measures: Sequence[Quality], noun: str) -> str:
    incoherence = np.array([measure.local_incoherence for measure in measures])
    if np.isnan(incoherence).all():
        return f"With coordinates, local incoherence would choose the {noun}."
    best = measures[int(np.nanargmin(incoherence))].name
    return f"Without gold labels, prefer the {noun} with the lowest local incoherence: {best}."
