"""Grouping of each concept's forms into cognate sets."""

from cldfdialect.analysis.cognates.sets import build_cognate_sets

__all__ = ["build_cognate_sets"]
