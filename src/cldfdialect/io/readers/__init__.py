"""Anything that a user has, read into the model."""
