"""Helpers that have no knowledge of dialectometry."""
