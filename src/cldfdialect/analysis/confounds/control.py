"""The option `control`: its design matrix and strata, and its effect on distances."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cldfdialect.analysis.confounds.columns import encode_categories, find_survey_columns
from cldfdialect.analysis.confounds.spatial import is_spatial_column
from cldfdialect.exceptions import DialectError, format_count
from cldfdialect.io.readers.selection import get_site_column, normalize_key
from cldfdialect.kernels.geodesy import unwrap_coordinates
from cldfdialect.model.arrays import Floats, Ints, Mask
from cldfdialect.model.control import Control, compute_orthonormal_basis
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.sites import Sites
from cldfdialect.parallel.blas import limit_blas_threads

MAX_NUMERIC_CATEGORY_COUNT = 5
"""A numeric column with at most this many values is categorical. It is also the maximum number of
strata of a numeric column."""
MIN_NUMERIC_STRATUM_SIZE = 10
_TIME_PATTERN = re.compile("year|date|time", re.IGNORECASE)


class _Predictor(NamedTuple):
    name: str
    design: Floats
    """The centred columns. They are 0 for a site that is not `is_adjusted`."""
    strata: Ints
    is_adjusted: Mask
    notes: list[str]


def get_recorded_control(provenance: Provenance) -> str | None:
    """Return the `control` of the distances that `provenance` describes."""
    name: str | None = provenance.steps.get("distances", {}).get("control")
    return name


def check_control(loaded: Any, spec: str) -> None:
    """Raise `DialectError` if `spec` is invalid for `loaded` and has not been applied to it."""
    if get_recorded_control(loaded.provenance) is None:
        build_control(loaded.sites.take(loaded.sites.counted), spec)


@limit_blas_threads()
def apply_control(distances: Distances, spec: str) -> Distances:
    """Return `distances` without what the columns `spec` explain, unless that is already done."""
    if recorded := get_recorded_control(distances.provenance):
        if normalize_key(recorded) == normalize_key(spec):
            return distances
        raise DialectError(
            f"The distances already have `control={recorded!r}`. Pass the atlas instead, with all "
            "columns in `control`, separated by commas."
        )
    control, notes = build_control(distances.sites, spec)
    matrix = control.compute_residual_distances(distances.matrix)
    total = np.nansum(distances.matrix)
    share = max(0.0, 1 - np.nansum(matrix) / total) if total else 0.0
    summary = f"Removed what {control.name} explains: {share:.0%} of the variation between sites."
    provenance = distances.provenance.add_step("distances", control=control.name)
    provenance = emit_warnings(provenance, summary, *notes)
    return replace(distances, matrix=matrix, provenance=provenance, control=control)


def build_control(sites: Sites, spec: str) -> tuple[Control, list[str]]:
    """Return the control for `spec`, a comma-separated list of columns, and its warnings."""
    titles = {normalize_key(title): title for title in sites.columns}
    names = [spec] if normalize_key(spec) in titles else [n.strip() for n in spec.split(",")]
    predictors: list[_Predictor] = []
    design, rank, notes = np.empty((len(sites), 0)), 0, []
    for name in names:
        title = name if name in sites.columns else titles.get(normalize_key(name), name)
        predictor = _encode_column(sites, title)
        design = np.hstack([design, predictor.design])
        previous_rank, rank = rank, compute_orthonormal_basis(design).shape[1]
        if rank == previous_rank:
            raise DialectError(
                f'`control`: the column "{title}" is collinear with '
                f"{' and '.join(p.name for p in predictors)}, so it explains nothing more. Omit it."
            )
        predictors.append(predictor)
        notes += predictor.notes
        if is_spatial_column(sites, predictor.design, predictor.is_adjusted):
            notes.append(
                f"{title} cannot be told apart from geography, since neighbouring sites mostly "
                "agree in it. A real border that follows it is removed with it; one that crosses "
                "it remains."
            )
    _, strata = np.unique([p.strata for p in predictors], axis=1, return_inverse=True)
    name = ",".join(p.name for p in predictors)
    return Control(name, design, _get_centred_coordinates(sites), strata.ravel()), notes


def _get_centred_coordinates(sites: Sites) -> Floats:
    located, coordinates = sites.located, np.zeros((len(sites), 2))
    if located.any():
        points = unwrap_coordinates(sites.latitude[located], sites.longitude[located])
        coordinates[located] = points - points.mean(axis=0)
    return coordinates


def _encode_column(sites: Sites, name: str) -> _Predictor:
    cells = get_site_column(sites, name, "control")
    codes = encode_categories(cells)
    is_known = codes >= 0
    if codes.max(initial=-1) < 1:
        state = "is constant" if is_known.any() else "is empty"
        raise DialectError(
            f'`control`: the column "{name}" {state} at the analysed sites, so it explains nothing.'
        )
    notes = []
    if missing_count := int(np.count_nonzero(~is_known)):
        notes.append(
            f"{name} has no value at {format_count(missing_count, 'site')}, which --control does "
            "not adjust, and tests as a stratum of its own."
        )
    is_identifier = name in find_survey_columns(sites) and not _TIME_PATTERN.search(name)
    has_many_values = codes.max() >= MAX_NUMERIC_CATEGORY_COUNT and not is_identifier
    if has_many_values and (values := _parse_numbers(cells, is_known)) is not None:
        strata = _bin_by_quantile(values, is_known)
        notes.append(
            f"{name} is treated as a number: its effect is linear, and tests compare sites within "
            f"{format_count(len(np.unique(strata[is_known])), 'quantile range')}."
        )
        design = _centre(values[:, None], is_known)
        return _Predictor(name, design / np.abs(design).max(), strata, is_known, notes)

    # Regression on a category of one site would remove all of that site's variation.
    shared_codes = np.flatnonzero(np.bincount(codes[is_known]) > 1)
    if len(shared_codes) < 2:
        raise DialectError(
            f'`control`: the column "{name}" has {format_count(len(shared_codes), "value")} that '
            "several sites share, but 2 are needed. Choose a column that groups the sites."
        )
    indicators = codes[:, None] == shared_codes
    is_adjusted = indicators.any(axis=1)
    if single_count := int(np.count_nonzero(is_known & ~is_adjusted)):
        notes.append(
            f"{name} has a unique value at {format_count(single_count, 'site')}, which --control "
            "does not adjust."
        )
    return _Predictor(name, _centre(indicators, is_adjusted), codes, is_adjusted, notes)


def _parse_numbers(cells: tuple[str, ...], is_known: Mask) -> Floats | None:
    """Return `cells` as numbers, or None unless the known ones are finite numbers that vary."""
    try:
        values = np.where(is_known, cells, "0").astype(float)
    except ValueError:
        return None
    return values if np.isfinite(values).all() and np.ptp(values[is_known]) else None


def _bin_by_quantile(values: Floats, is_known: Mask) -> Ints:
    bin_count = np.clip(is_known.sum() // MIN_NUMERIC_STRATUM_SIZE, 2, MAX_NUMERIC_CATEGORY_COUNT)
    edges = np.quantile(values[is_known], np.arange(1, bin_count) / bin_count)
    return np.where(is_known, np.searchsorted(edges, values), -1)


def _centre(design: Floats | Mask, is_adjusted: Mask) -> Floats:
    return np.where(is_adjusted[:, None], design - design[is_adjusted].mean(axis=0), 0.0)
