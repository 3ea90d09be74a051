"""Reliability and validity statistics for distances."""
