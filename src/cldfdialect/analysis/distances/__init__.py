"""Distances between the sites of a wordlist."""
