"""Checks of a dataset for probable errors."""
