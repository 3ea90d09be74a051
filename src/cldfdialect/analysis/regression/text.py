"""The human-readable summary of a regression."""

import math
from collections.abc import Sequence

from cldfdialect.analysis.regression.model import (
    GEOGRAPHY,
    SIGNIFICANCE_LEVEL,
    Effect,
    FeatureEffect,
    Gravity,
    Partitioning,
    Term,
)
from cldfdialect.analysis.regression.tables import GRAVITY_PREDICTORS
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.io.writers.text import format_table_lines, wrap_paragraph
from cldfdialect.model.table import Table

MAX_LISTED_FEATURE_COUNT = 20
MAX_LISTED_LEVEL_COUNT = 12
MAX_SEPARABLE_OVERLAP = 0.8
EFFECT_COLUMNS = ("Estimate", "95% interval")


def format_share(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def format_p(p: float) -> str:
    return "" if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def format_contrast(predictor: str, effect: Effect) -> str:
    return f"{predictor}: {effect.level} − {effect.baseline}" if effect.level else predictor


def describe_sample(partitioning: Partitioning) -> str:
    """Return what is explained, and at how many sites."""
    site_count, location_count = len(partitioning.sites), partitioning.location_count
    subject = partitioning.response.label if partitioning.response else "the linguistic distances"
    locations = f" at {location_count:,} locations" if 1 < location_count < site_count else ""
    return f"{subject}, over {format_count(site_count, 'site')}{locations}"


def list_shares(partitioning: Partitioning) -> list[tuple[str, float, float]]:
    """Return the label, share and p-value of each part of the variation."""
    rows = [(term.predictor, term.share, term.p) for term in partitioning.terms]
    if len(rows) > 1:
        rows.append(("(shared)", partitioning.shared, math.nan))
    return [*rows, ("(unexplained)", 1 - partitioning.explained, math.nan)]


def list_findings(partitioning: Partitioning) -> list[str]:
    """Return the conclusions of the tests, as sentences."""
    terms = [term for term in partitioning.terms if not math.isnan(term.p)]
    sentences = [f"The model explains {format_share(partitioning.explained)} of the variation."]
    qualifier = ", given the other predictors" if len(partitioning.terms) > 1 else ""
    if names := [term.predictor for term in terms if term.p <= SIGNIFICANCE_LEVEL]:
        sentences.append(f"Significant at the 5% level{qualifier}: {format_list(names)}.")
    if names := [term.predictor for term in terms if term.p > SIGNIFICANCE_LEVEL]:
        sentences.append(f"No evidence of an effect: {format_list(names)}.")
    return sentences + [
        f"The other predictors account for {term.overlap:.0%} of {term.predictor} itself, so its "
        "own effect is hard to separate from theirs."
        for term in partitioning.terms
        if term.predictor != GEOGRAPHY and term.overlap > MAX_SEPARABLE_OVERLAP
    ]


def describe_method(partitioning: Partitioning) -> str:
    text = "Share is the variation that only this predictor explains (adjusted R²)."
    if not (count := partitioning.permutation_count):
        return text
    text += f" P is from {format_count(count, 'permutation')}"
    if partitioning.location_count == 1:
        return f"{text} that treat the sites as independent."
    has_replicates = partitioning.location_count < len(partitioning.sites)
    grouping = " and for several speakers at one location" if has_replicates else ""
    return f"{text}, and allows for the similarity of neighbours{grouping}."


def format_partitioning(partitioning: Partitioning, dataset: str) -> list[str]:
    """Return the paragraphs on the shares and the effects."""
    definition = partitioning.response.definition if partitioning.response else ""
    rows = [
        (name, format_share(share), format_p(p)) for name, share, p in list_shares(partitioning)
    ]
    paragraphs = [
        wrap_paragraph(f"{dataset}: variation in {describe_sample(partitioning)}. {definition}"),
        _format_table(Table(["Predictor", "Share", "P"], rows), "Share", "P"),
        wrap_paragraph(" ".join(list_findings(partitioning))),
    ]
    if any(term.effects for term in partitioning.terms):
        paragraphs.append(_format_effects(partitioning.terms))
    return [*paragraphs, wrap_paragraph(describe_method(partitioning))]


def format_features(features: Sequence[FeatureEffect], dataset: str) -> list[str]:
    """Return the paragraphs on the significant rows of `features`."""
    findings = [row for row in features if row.q <= SIGNIFICANCE_LEVEL]
    counts = [
        f"{len({row.feature for row in findings if row.predictor == predictor}):,} with {predictor}"
        for predictor in sorted({row.predictor for row in features})
    ]
    total = format_count(len({row.feature for row in features}), "feature")
    if not findings:
        return [wrap_paragraph(f"{dataset}: of {total}, none varies significantly with a column.")]
    rows = [
        (
            row.feature,
            row.concept_count,
            format_contrast(row.predictor, row.effect),
            *_format_effect(row.effect),
            format_p(row.q),
        )
        for row in findings[:MAX_LISTED_FEATURE_COUNT]
    ]
    return [
        wrap_paragraph(
            f"{dataset}: of {total}, these vary significantly (false discovery rate 5%), given the "
            f"other predictors: {', '.join(counts)}."
        ),
        _format_table(
            Table(["Feature", "Concepts", "Effect", *EFFECT_COLUMNS, "Q"], rows), "Estimate", "Q"
        ),
        wrap_paragraph(
            "Estimate is the difference in the feature's rate or value; the rate of a:b is that of "
            "a. For all rows: --format tsv."
        ),
    ]


def format_gravity(gravity: Gravity) -> list[str]:
    """Return the paragraphs on the gravity model."""
    rows = [
        (name, format_share(share), format_p(p), f"{estimate:+.3g}")
        for name, share, p, estimate in zip(
            GRAVITY_PREDICTORS, gravity.shares, gravity.p_values, gravity.estimates, strict=True
        )
    ]
    verdict = "."
    if gravity.p_values[1] > SIGNIFICANCE_LEVEL:
        verdict = "; there is no evidence of that here."
    elif gravity.p_values[1] <= SIGNIFICANCE_LEVEL:
        verdict = ", and they are." if gravity.estimates[1] < 0 else "; here they are less alike."
    return [
        wrap_paragraph(
            f"Gravity model, for the pairs of {gravity.site_count:,} sites with {gravity.column}: "
            f"R² = {gravity.r2:.3f}. It predicts that larger communities are more alike{verdict}"
        ),
        _format_table(
            Table(["Predictor", "Share", "P", "Estimate"], rows), "Share", "P", "Estimate"
        ),
    ]


def _format_effects(terms: Sequence[Term]) -> str:
    rows: list[tuple[str, ...]] = []
    for term in terms:
        for effect in term.effects[:MAX_LISTED_LEVEL_COUNT]:
            label = format_contrast(term.predictor, effect) + ("" if effect.level else ", per unit")
            rows.append((label, *_format_effect(effect)))
        if (omitted_count := len(term.effects) - MAX_LISTED_LEVEL_COUNT) > 0:
            rows.append((f"… {omitted_count:,} more with --format tsv", "", ""))
    return _format_table(Table(["Effect", *EFFECT_COLUMNS], rows), "Estimate")


def _format_effect(effect: Effect) -> tuple[str, str]:
    """Return the estimate and its interval, rounded to two digits of the interval's width."""
    width = max(effect.high - effect.low, abs(effect.estimate) / 1e4, 1e-12)
    digits = max(1 - math.floor(math.log10(width)), 0)
    estimate, low, high = (f"{value:+.{digits}f}" for value in effect[2:])
    return estimate, f"{low} to {high}"


def _format_table(table: Table, *right_aligned: str) -> str:
    return "\n".join(format_table_lines(table, right_aligned=right_aligned))
