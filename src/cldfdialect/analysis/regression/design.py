"""The design matrix of a regression, and the checks that its effects are identifiable."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cldfdialect.analysis.regression.basis import SpatialBasis, orthonormalise, residualise
from cldfdialect.analysis.regression.columns import Column
from cldfdialect.analysis.regression.model import GEOGRAPHY
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.model.arrays import Floats, Mask
from cldfdialect.model.sites import Sites

MIN_SITE_COUNT, MAX_SITE_COUNT = 8, 5_000
MIN_RESIDUAL_DF = 3
COLLINEARITY_TOLERANCE = 1e-4
"""The least fraction of a column's standard deviation that other columns must leave unexplained."""


class Contrast(NamedTuple):
    """One column of the design matrix. For a numeric predictor the levels are empty."""

    predictor: str
    level: str = ""
    baseline: str = ""


@dataclass(frozen=True, eq=False)
class Design:
    """The predictors at the sites that have no missing value."""

    sites: Sites
    basis: SpatialBasis
    contrasts: tuple[Contrast, ...]
    matrix: Floats
    """The standardised columns of `contrasts`."""
    scales: Floats
    """The standard deviations by which the columns were divided."""

    @property
    def has_geography(self) -> bool:
        return self.basis.location_count > 1

    @property
    def predictors(self) -> list[str]:
        """The names of the predictors other than geography."""
        return list(dict.fromkeys(contrast.predictor for contrast in self.contrasts))

    def get_mask(self, predictor: str) -> Mask:
        """Return the mask of the columns of `predictor` in `matrix`."""
        return np.array([contrast.predictor == predictor for contrast in self.contrasts], bool)

    def get_terms(self) -> dict[str, Floats]:
        """Return the centred columns of each predictor, starting with geography."""
        smooth = self.basis.smooth[self.basis.location]
        terms = {GEOGRAPHY: smooth - smooth.mean(axis=0)} if self.has_geography else {}
        return terms | {name: self.matrix[:, self.get_mask(name)] for name in self.predictors}


def find_complete_sites(sites: Sites, columns: Sequence[Column]) -> tuple[Mask, list[str]]:
    """Return the mask of the sites without a missing value, and a note on the others."""
    missing = {column.name: np.isnan(column.values) for column in columns}
    if sites.located.any():
        missing["coordinates"] = ~sites.located
    is_complete = ~np.any([np.zeros(len(sites), bool), *missing.values()], axis=0)
    if is_complete.all():
        return is_complete, []
    counts = [f"{name} ({mask.sum():,})" for name, mask in missing.items() if mask.any()]
    note = (
        f"Omitted {np.sum(~is_complete):,} of {format_count(len(sites), 'site')} with a missing "
        f"value: {format_list(counts)}."
    )
    if is_complete.sum() < MIN_SITE_COUNT:
        raise DialectError(f"A regression requires {MIN_SITE_COUNT} sites or more. {note}")
    return is_complete, [note]


def check_site_count(site_count: int) -> None:
    """Raise `DialectError` if a regression cannot have `site_count` sites."""
    if not MIN_SITE_COUNT <= site_count <= MAX_SITE_COUNT:
        raise DialectError(
            f"A regression requires {MIN_SITE_COUNT} to {MAX_SITE_COUNT:,} sites, "
            f"not {site_count:,}."
        )


def build_design(sites: Sites, columns: Sequence[Column], mask: Mask) -> Design:
    """Return the design of the sites in `mask`, with the first category as each baseline."""
    check_site_count(site_count := int(mask.sum()))
    contrasts = []
    blocks: list[Floats] = [np.zeros((site_count, 0))]
    for name, all_values, levels in columns:
        values = all_values[mask]
        if len(distinct := np.unique(values)) == 1:
            value = levels[int(distinct[0])] if levels else f"{distinct[0]:g}"
            raise DialectError(
                f'The column {name} is constant: it is "{value}" at all {site_count:,} sites of '
                "the regression. Remove it from `predictors`."
            )
        if levels:
            baseline, *others = (levels[int(code)] for code in distinct)
            contrasts += [Contrast(name, level, baseline) for level in others]
        else:
            contrasts.append(Contrast(name))
        blocks.append(1.0 * (values[:, None] == distinct[1:]) if levels else values[:, None])
    matrix, sites = np.hstack(blocks), sites.take(mask)
    scales = matrix.std(axis=0)
    matrix = (matrix - matrix.mean(axis=0)) / scales
    design = Design(sites, SpatialBasis.from_sites(sites), tuple(contrasts), matrix, scales)
    _check_identifiable(design.get_terms(), site_count)
    return design


def _check_identifiable(terms: dict[str, Floats], site_count: int) -> None:
    if not terms:
        raise DialectError(
            "There is no predictor: the sites have no distinct coordinates. Specify `predictors`."
        )
    sizes = {name: columns.shape[1] for name, columns in terms.items()}
    if (parameter_count := 1 + sum(sizes.values())) > site_count - MIN_RESIDUAL_DF:
        counts = [f"{name} ({size:,})" for name, size in sizes.items()]
        raise DialectError(
            f"{site_count:,} sites are too few for {parameter_count:,} parameters: an intercept, "
            f"{format_list(counts)}. Remove a column from `predictors`, or combine its categories."
        )
    spans: dict[str, Floats] = {}
    for name, columns in terms.items():
        span = orthonormalise(columns)
        if _is_collinear(span, list(spans.values())):
            for other in list(spans):
                if _is_collinear(span, [spans[key] for key in spans if key != other]):
                    del spans[other]
            raise DialectError(
                f"The column {name} is collinear with {' and '.join(spans)}, so their effects "
                f"cannot be separated. Remove {name if GEOGRAPHY in spans else 'one of them'} "
                "from `predictors`."
            )
        spans[name] = span


def _is_collinear(span: Floats, others: list[Floats]) -> bool:
    if not others:
        return False
    residuals = residualise(span, orthonormalise(np.hstack(others)))
    return bool(np.linalg.svd(residuals, compute_uv=False).min() < COLLINEARITY_TOLERANCE)
