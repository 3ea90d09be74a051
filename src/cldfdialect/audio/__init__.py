"""Decoding of recordings and extraction of speech features. Public, for plugins."""
