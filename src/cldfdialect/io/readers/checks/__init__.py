"""Checks for probable data errors. `check` lists them, and `load` warns of the serious ones."""
