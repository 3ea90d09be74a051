"""Geometry and colours shared by maps and the report. This package does not import matplotlib."""
