"""Public building blocks for analyses and plugins."""
