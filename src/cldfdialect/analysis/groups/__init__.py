"""The groups of sites that an analysis compares, and their cross-validation."""
