"""Plain-text output for clustering results."""

import numpy as np

from cldfdialect.analysis.clustering.model import Factors, GoldScores, Scaling
from cldfdialect.analysis.clustering.tables import (
    build_area_table,
    build_gold_table,
    build_loading_table,
)
from cldfdialect.analysis.clustering.verdict import describe_finer_partition, describe_structure
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.areas import Clustering
from cldfdialect.model.table import Cell, Table

MAX_ROW_COUNT = 8
CERTAINTY_THRESHOLD = 0.8


def format_areas(clustering: Clustering) -> list[str]:
    """Return the paragraphs that describe the areas and their quality statistics."""
    title = (
        f"{format_count(len(clustering.labels), 'area')} among "
        f"{format_count(len(clustering.sites), 'site')} of "
        f"{clustering.provenance.title}. {describe_structure(clustering)} "
        f"{describe_finer_partition(clustering)}"
    )
    return [
        wrap_paragraph(title),
        format_table(build_area_table(clustering), digits=2),
        wrap_paragraph(
            "Sharpness is the share of an area's difference from its neighbours that lies right "
            "at its border. It is sharp if that is more than a cut through a continuum would give."
            + (
                ""
                if clustering.support is None
                else " Support is how well disturbed runs recover it."
            )
        ),
        _format_method(clustering),
        _format_area_count(clustering),
        *_format_uncertain_sites(clustering),
        *(_format_table_head(name, table) for name, table in clustering.tables.items()),
    ]


def format_members(clustering: Clustering) -> list[str]:
    return [
        wrap_paragraph(
            f"Area {label}: {', '.join(clustering.sites.get_ids(clustering.assignment == area))}"
        )
        for area, label in enumerate(clustering.labels)
    ]


def format_gold_scores(gold: GoldScores) -> str:
    table = build_gold_table(gold)
    return (
        f"Against {format_count(gold.groups, 'gold group')} of {format_count(gold.sites, 'site')} "
        f"(the same partition has CDistance 0 and adjusted Rand index 1):\n{format_table(table, 4)}"
    )


def format_scaling(scaling: Scaling) -> str:
    explained = ", ".join(f"{n}: {fraction:.1%}" for n, fraction in enumerate(scaling.explained, 1))
    return wrap_paragraph(
        f"Variance explained by {scaling.method} MDS (r² between the distances of the sites and of "
        f"their points), by the number of dimensions: {explained}. Stress: {scaling.stress:.3f}."
    )


def format_factors(factors: Factors) -> list[str]:
    loadings, paragraphs = build_loading_table(factors), []
    for factor, fraction in enumerate(factors.explained, 1):
        rows = [row[1:] for row in loadings.rows if row[0] == factor]
        sites = factors.sites.get_ids(np.argsort(-factors.scores[:, factor - 1], kind="stable")[:3])
        title = (
            f"Factor {factor} has {fraction:.1%} of the variance and "
            f"{format_count(len(rows), 'variant')}, "
            f"and is strongest in {', '.join(sites)}:"
        )
        table = Table(loadings.columns[1:], rows[:MAX_ROW_COUNT])
        paragraphs.append(f"{wrap_paragraph(title)}\n{format_table(table, 2)}")
    return paragraphs


def format_method_name(clustering: Clustering) -> str:
    return (
        f"{clustering.method} linkage"
        if clustering.method in clustering.cophenetic
        else clustering.method
    )


def _format_method(clustering: Clustering) -> str:
    table = Table(list(clustering.cophenetic), [list(clustering.cophenetic.values())])
    return (
        f"Method: {format_method_name(clustering)}. Cophenetic correlations:\n{format_table(table)}"
    )


def _format_area_count(clustering: Clustering) -> str:
    reason = (
        "has the best silhouette of 2 to 10"
        if clustering.area_count_is_automatic
        else "was asked for"
    )
    columns = ["Areas", *map(str, clustering.silhouettes)]
    table = Table(columns, [["Silhouette", *clustering.silhouettes.values()]])
    return f"The number of areas, {len(clustering.labels)}, {reason}:\n{format_table(table)}"


def _format_uncertain_sites(clustering: Clustering) -> list[str]:
    ids, paragraphs = clustering.sites.ids, []
    outliers = format_list(clustering.sites.get_ids(clustering.outliers), 30) or "none"
    paragraphs.append(wrap_paragraph(f"Outliers, which joined the nearest area: {outliers}."))
    if (certainty := clustering.certainty) is not None:
        uncertain = np.argsort(certainty, kind="stable")[
            : np.count_nonzero(certainty < CERTAINTY_THRESHOLD)
        ]
        sites = (
            format_list([f"{ids[site]} ({certainty[site]:.2f})" for site in uncertain], 30)
            or "none"
        )
        measure = "a certainty" if clustering.shares is None else "a share of their own area"
        paragraphs.append(
            wrap_paragraph(f"Sites with {measure} below {CERTAINTY_THRESHOLD}: {sites}.")
        )
    return paragraphs


def _format_table_head(name: str, table: Table) -> str:
    """Format the first `MAX_ROW_COUNT` rows of `table`, per area if it has an `Area` column."""
    groups: dict[object, list[list[Cell]]] = {}
    for record in table.to_records():
        cells = [f"{c[:70]}…" if isinstance(c, str) and len(c) > 70 else c for c in record.values()]
        groups.setdefault(record.get("Area"), []).append(cells)
    head = Table(table.columns, [row for rows in groups.values() for row in rows[:MAX_ROW_COUNT]])
    return (
        f"{name.capitalize()} ({len(head.rows)} of {len(table.rows):,}; --table {name} lists all):"
        f"\n{format_table(head, 2)}"
    )
