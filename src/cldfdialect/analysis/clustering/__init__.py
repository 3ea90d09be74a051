"""Clustering of sites into dialect areas."""
