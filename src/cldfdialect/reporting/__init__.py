"""The report: a self-contained HTML file with embedded data, styles, scripts and font."""
