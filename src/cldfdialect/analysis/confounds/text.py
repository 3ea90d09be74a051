"""The sentences and the JSON that describe confounds and artefact signs."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from cldfdialect.exceptions import format_list
from cldfdialect.model.areas import Clustering
from cldfdialect.model.confounds import COVERAGE, ArtefactSign, Confound

MAX_LISTED_SYMBOLS = 6
DOTTED_CIRCLE = "◌"


def describe_artefacts(clustering: Clustering) -> str:
    """Return the sentences on the confounds or artefact signs of `clustering`, or ""."""
    labels = clustering.labels
    if confounds := clustering.confounds:
        return " ".join(describe_confound(confound, labels) for confound in confounds)
    if not (signs := clustering.artefact_signs):
        return ""
    clauses = "; ".join(describe_sign(sign, labels) for sign in signs)
    return (
        f"The division may reflect the survey: {clauses}. "
        "Check who collected and transcribed these sites."
    )


def summarize_artefacts(clustering: Clustering) -> str:
    """Return a clause that names what the areas of `clustering` may reflect, or ""."""
    if not clustering.confounds:
        return "the division may reflect the survey" if clustering.artefact_signs else ""
    names = " and ".join(map(format_confound_name, clustering.confounds))
    return f"the division {'' if clustering.is_confounded else 'partly '}follows {names}"


def describe_confound(confound: Confound, labels: Sequence[str], noun: str = "area") -> str:
    """Return the sentences that say which of the areas `labels` follow `confound`."""
    subject = _format_areas(confound.areas, labels, noun)
    verb = "follows" if len(confound.areas) == 1 else "follow"
    statement = f"{subject[0].upper()}{subject[1:]} {verb} {format_confound_name(confound)}"
    if len(confound.areas) == len(labels):
        statement += f" (adjusted Rand index {confound.ari:.2f})"
    if confound.name == COVERAGE:
        return f"{statement}: the concepts that both sides have do not support the border."
    if confound.is_spatial:
        return (
            f"{statement}, which cannot be told apart from geography: the difference may lie in "
            "the survey or in the dialects."
        )
    return f"{statement}: the difference may lie in the survey, not in the dialects."


def describe_remedy(confound: Confound) -> str:
    """Return the sentence that says how to analyse the data without `confound`."""
    if confound.name == COVERAGE:
        return "Use --concepts to keep only the concepts that were asked everywhere."
    name = confound.name if confound.name.isidentifier() else f'"{confound.name}"'
    return f"Use --control {name} to remove what that column explains."


def format_confound_name(confound: Confound) -> str:
    if confound.name == COVERAGE:
        return "coverage, the pattern of missing data"
    return f"the column {confound.name}"


def describe_sign(sign: ArtefactSign, labels: Sequence[str]) -> str:
    """Return a clause that describes `sign`."""
    subject = _format_areas(sign.areas, labels, "area")
    if sign.kind == "disconnected":
        return f"{subject} has two parts, {sign.gap_km:,.0f} km apart"
    if sign.kind == "interspersed":
        return f"{subject} {'forms' if len(sign.areas) == 1 else 'form'} no region on the map"
    clauses = [
        f"{_format_symbols(symbols)} {'occurs' if len(symbols) == 1 else 'occur'} {where} {subject}"
        for symbols, where in (
            (sign.symbols, "almost only in"),
            (sign.absent_symbols, "almost only outside"),
        )
        if symbols
    ]
    return "; ".join(clauses)


def build_artefact_document(clustering: Clustering | None) -> dict[str, Any]:
    """Return the JSON fields `confounds` and `artefact_signs`."""
    if clustering is None:
        return {"confounds": [], "artefact_signs": []}
    return {
        field: [
            vars(entry) | {"areas": [clustering.labels[area] for area in entry.areas]}
            for entry in getattr(clustering, field)
        ]
        for field in ("confounds", "artefact_signs")
    }


def _format_areas(areas: Sequence[int], labels: Sequence[str], noun: str) -> str:
    if len(areas) == len(labels):
        return f"the {noun}s"
    *others, last = (labels[area] for area in areas)
    return f"{noun}s {', '.join(others)} and {last}" if others else f"{noun} {last}"


def _format_symbols(symbols: Sequence[str]) -> str:
    visible = [DOTTED_CIRCLE + s if unicodedata.category(s) == "Mn" else s for s in symbols]
    return format_list(visible, MAX_LISTED_SYMBOLS)
