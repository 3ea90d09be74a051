"""Conditioned sound rules, and reflex tables."""
