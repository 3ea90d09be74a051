"""Output tables for areas, MDS coordinates and factors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cldfdialect.analysis.clustering.model import Factors, GoldScores, Scaling
from cldfdialect.exceptions import format_count
from cldfdialect.io.area_method import format_method_cell
from cldfdialect.model.area_method import METHOD_COLUMN
from cldfdialect.model.areas import Clustering
from cldfdialect.model.table import Cell, Table, build_table

MIN_LOADING = 0.4


def build_site_table(
    clustering: Clustering,
    scaling: Scaling | None,
    factors: Factors | None,
    *,
    with_method: bool = True,
) -> Table:
    """Return one row per site. The method is in every row, so that it survives sorting."""
    columns: dict[str, Sequence[Cell]] = {
        "Site": clustering.sites.ids,
        "Area": [clustering.labels[area] for area in clustering.assignment],
        "Outlier": clustering.outliers.tolist(),
    }
    if clustering.certainty is not None:
        columns["Certainty"] = clustering.certainty.tolist()
    for name, values in (
        ("Share", [] if clustering.shares is None else clustering.shares.T.tolist()),
        ("MDS", scaling.coordinates.T.tolist() if scaling else []),
        ("Factor", factors.scores.T.tolist() if factors else []),
    ):
        columns |= {f"{name}{number}": column for number, column in enumerate(values, 1)}
    if with_method and clustering.area_method:
        columns[METHOD_COLUMN] = [format_method_cell(clustering.area_method)] * len(
            clustering.sites
        )
    return build_table(columns)


def build_area_table(clustering: Clustering) -> Table:
    columns: dict[str, Sequence[Cell]] = {
        "Area": clustering.labels,
        "Sites": clustering.sizes.tolist(),
        "Sharpness": clustering.sharpness.tolist(),
        "Sharp": clustering.sharp.tolist(),
    }
    if clustering.support is not None:
        columns["Support"] = clustering.support.tolist()
    columns["Typical"] = [
        ", ".join(clustering.find_typical_sites(a)) for a in range(len(clustering.labels))
    ]
    return build_table(columns)


def build_linkage_table(clustering: Clustering) -> Table:
    return Table(("Linkage", "Cophenetic"), list(clustering.cophenetic.items()))


def build_silhouette_table(clustering: Clustering) -> Table:
    return Table(("Areas", "Silhouette"), list(clustering.silhouettes.items()))


def build_gold_table(gold: GoldScores) -> Table:
    rows: list[Sequence[Cell]] = [("these areas", *gold.agreement)]
    if gold.subsamples:
        rows.append((f"mean of {format_count(len(gold.subsamples), 'subsample')}", *gold.mean))
        rows.append(("their standard deviation", *np.std(gold.subsamples, axis=0).tolist()))
    if gold.geography:
        rows.append(("geography alone", *gold.geography))
    return Table(("Partition", "CDistance", "ARI"), rows)


def build_gold_document(gold: GoldScores) -> dict[str, Any]:
    document: dict[str, Any] = gold.agreement._asdict()
    if gold.subsamples:
        document["subsamples"] = {"count": len(gold.subsamples), **gold.mean._asdict()}
    return document | {"geography_alone": gold.geography and gold.geography._asdict()}


def build_scaling_table(scaling: Scaling) -> Table:
    return Table(("Dimensions", "Explained"), list(enumerate(scaling.explained.tolist(), 1)))


def build_loading_table(factors: Factors) -> Table:
    """Return each factor's variants in order of decreasing absolute loading."""
    rows = []
    for factor, loadings in enumerate(factors.loadings.T):
        order = np.argsort(-np.abs(loadings).round(9), kind="stable")
        retained = order[: max(1, np.count_nonzero(np.abs(loadings) >= MIN_LOADING))]
        rows += [(factor + 1, factors.variants[v], float(loadings[v])) for v in retained]
    return Table(("Factor", "Variant", "Loading"), rows)
