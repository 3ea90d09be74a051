"""Argument parsing and command execution. No module here may import NumPy at the top level."""
