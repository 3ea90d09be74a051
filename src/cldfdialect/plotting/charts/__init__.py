"""Figures other than maps."""
