"""Readers for recordings: directories, manifests, TextGrids and CLDF media tables."""
