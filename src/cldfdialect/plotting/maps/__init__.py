"""Thematic maps: a theme holds the data, and draws it on the canvas of a layout."""
