"""Builders of the maps of one variable, optionally smoothed: a concept or a correspondence."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np

from cldfdialect.analysis.spatial.points import compute_points
from cldfdialect.analysis.spatial.smoothing import Smoothing, smooth_values
from cldfdialect.analysis.spatial.variables import extract_variables
from cldfdialect.analysis.spatial.variant_groups import group_variants
from cldfdialect.exceptions import DialectError, format_list
from cldfdialect.plotting.builders import sounds
from cldfdialect.plotting.builders.captions import format_concept
from cldfdialect.plotting.builders.request import FigureContent, FigureRequest
from cldfdialect.plotting.maps.shares import ShareTheme
from cldfdialect.plotting.maps.theme import Theme
from cldfdialect.plotting.maps.values import ValueTheme
from cldfdialect.plotting.maps.variants import MAX_COLOUR_COUNT, VariantTheme
from cldfdialect.plotting.style import truncate_label

MAX_UNGROUPED_RARE_SHARE = 0.1


def build_variable_map(request: FigureRequest, isoglosses: bool = False) -> FigureContent:
    """Map `options.concept` or `options.correspondence`, and smooth it if requested."""
    content, options = resolve_variable(request, isoglosses), request.options
    if options.bandwidth is None and not options.smooth:
        return content
    theme = content.subject
    assert isinstance(theme, ValueTheme | VariantTheme)
    points = compute_points(theme.sites)
    smoothed: Theme
    if isinstance(theme, ValueTheme):
        smoothing = smooth_values(points, theme.values[:, None], options.bandwidth)
        smoothed = replace(theme, values=smoothing.values[:, 0])
    else:
        names, shares = theme.classes
        shares = np.where(shares.any(axis=1, keepdims=True), shares, np.nan)
        has_other_class = bool(np.nansum(shares[:, -1]))
        if not has_other_class:
            names, shares = names[:-1], shares[:, :-1]
        smoothing = smooth_values(points, shares, options.bandwidth)
        smoothed = ShareTheme(
            theme.sites,
            theme.title,
            theme.subtitle,
            "Variant",
            names,
            smoothing.values,
            has_other_class,
            isoglosses,
        )
    caption = _format_smoothing(smoothing, is_selected=options.bandwidth is None)
    return content._replace(
        subject=replace(smoothed, subtitle=f"{theme.subtitle} {caption}".strip()),
        statistics={"bandwidth": smoothing.bandwidth, "cross_validated_r2": smoothing.explained},
    )


def resolve_variable(request: FigureRequest, isoglosses: bool = False) -> FigureContent:
    """Return the unsmoothed map of `options.concept` or `options.correspondence`."""
    options = request.options
    if options.concept is not None and options.correspondence is not None:
        raise DialectError(
            f"`kind={options.kind!r}` accepts `concept` or `correspondence`, not both."
        )
    if options.concept is not None:
        return FigureContent(_make_concept_theme(request, isoglosses), request.merge_provenance())
    if options.variant is not None or options.group_variants is not None:
        raise DialectError("`variant` and `group_variants` require `concept`.")
    if options.correspondence is None:
        raise DialectError(f"`kind={options.kind!r}` requires `concept` or `correspondence`.")
    return sounds.build_rate_map(request, isogloss_threshold=0.5 if isoglosses else None)


def make_variant_rate_theme(theme: VariantTheme, index: int, concept: str) -> ValueTheme:
    """Return the map of the share of the variant at `index` in `theme.variants`."""
    variant = truncate_label(theme.variants[index], 24)
    return ValueTheme(
        theme.sites,
        f"The variant {variant} of {concept}",
        "",
        "Rate",
        f"Share of\n{variant}",
        np.where(theme.shares.any(axis=1), theme.shares[:, index], np.nan),
        is_rate=True,
        isogloss_threshold=0.5 if theme.isoglosses else None,
    )


def _make_concept_theme(request: FigureRequest, isoglosses: bool) -> Theme:
    wordlist, concept, options = request.wordlist, format_concept(request), request.options
    sites = wordlist.sites.take(wordlist.sites.counted)
    variants, values = extract_variables(wordlist, request.concept_index)
    if not variants:
        raise DialectError(f"No site has a form for the concept {concept}.")
    if wordlist.kind == "numbers":
        if isoglosses:
            raise DialectError(
                f"{concept} is numeric, so it has no isoglosses. Use `kind='variants'`."
            )
        if options.variant is not None or options.group_variants:
            raise DialectError(f"{concept} is numeric: omit `variant` and `group_variants`.")
        return ValueTheme(sites, f"Values of {concept}", "", "Value", "Value", values[:, 0])

    shares = np.nan_to_num(values)
    theme = VariantTheme(sites, f"Variants of {concept}", "", variants, shares, isoglosses)
    if options.variant is not None:
        if options.group_variants:
            raise DialectError("`variant` selects one exact form, so omit `group_variants`.")
        return make_variant_rate_theme(theme, _find_variant(variants, options.variant), concept)
    is_grouped, weights = options.group_variants, shares.sum(axis=0)
    if is_grouped is None:
        rare_share = float(weights[MAX_COLOUR_COUNT:].sum() / weights.sum())
        is_grouped = wordlist.kind == "transcriptions" and rare_share > MAX_UNGROUPED_RARE_SHARE
    if not is_grouped:
        return theme
    return replace(
        theme,
        subtitle=f"{len(variants):,} forms, grouped by edit distance; +N counts the similar forms.",
        grouping=group_variants(variants, weights, MAX_COLOUR_COUNT),
    )


def _find_variant(variants: list[str], variant: str) -> int:
    normalised = [normalize("NFC", text) for text in variants]
    if normalize("NFC", variant) not in normalised:
        raise DialectError(f"`variant={variant!r}` is not one of: {format_list(variants)}.")
    return normalised.index(normalize("NFC", variant))


def _format_smoothing(smoothing: Smoothing, is_selected: bool) -> str:
    kilometres = float(f"{smoothing.bandwidth:.3g}")
    text = f"Smoothed with a Gaussian kernel of {kilometres:,g} km"
    text += ", chosen by cross-validation" if is_selected else ""
    if np.isnan(smoothing.explained):
        return f"{text}."
    if smoothing.explained < 0.005:
        return f"{text}; it predicts a held-out site no better than the overall mean."
    return f"{text}; it predicts {smoothing.explained:.0%} of the variance at held-out sites."
