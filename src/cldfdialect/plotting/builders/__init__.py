"""Builders, which convert analysis results into a map theme or a chart for each figure kind."""
