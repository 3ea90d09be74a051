"""The tables of a regression."""

from collections.abc import Sequence

import numpy as np

from cldfdialect.analysis.regression.model import FeatureEffect, Gravity, Partitioning
from cldfdialect.model.table import Cell, Table, build_table

GRAVITY_PREDICTORS = ("log distance", "log population product")


def build_predictor_table(partitioning: Partitioning) -> Table:
    """Return a row for each term. One with several effects is followed by a row for each."""
    columns = ["Predictor", "Share", "P", "R2", "DF"]
    if partitioning.response is None:
        return Table(columns, [term[:5] for term in partitioning.terms])
    rows: list[Sequence[Cell]] = []
    for name, share, p, r2, df, _, effects in partitioning.terms:
        cells = [(*effect[2:], *effect[:2]) for effect in effects]
        own_cells = cells.pop() if len(cells) == 1 else (np.nan, np.nan, np.nan, "", "")
        rows.append((name, share, p, *own_cells, r2, df))
        rows += [(f"{name}={row[3]}", np.nan, np.nan, *row, np.nan, None) for row in cells]
    return Table([*columns[:3], "Estimate", "Low", "High", "Level", "Baseline", *columns[3:]], rows)


def build_feature_table(features: Sequence[FeatureEffect]) -> Table:
    columns = ["Feature", "Concepts", "Predictor", "Level", "Baseline", "Estimate", "Low", "High"]
    return Table([*columns, "P", "Q"], [(*row[:3], *row.effect, row.p, row.q) for row in features])


def build_gravity_table(gravity: Gravity) -> Table:
    return build_table(
        {
            "Predictor": GRAVITY_PREDICTORS,
            "Share": gravity.shares,
            "P": gravity.p_values,
            "Estimate": gravity.estimates,
        }
    )


def build_site_table(partitioning: Partitioning) -> Table:
    sites, response, surface = partitioning.sites, partitioning.response, partitioning.surface
    assert response is not None
    return build_table(
        {
            "Site": sites.ids,
            "Latitude": sites.latitude.tolist(),
            "Longitude": sites.longitude.tolist(),
            "Response": response.values.tolist(),
            "Geography": [np.nan] * len(sites) if surface is None else surface.tolist(),
        }
    )
