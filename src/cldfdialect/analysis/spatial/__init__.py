"""Spatial statistics of the sites: Goebl's summaries, kernel smoothing and autocorrelation."""
