"""The immutable data model that the analysis steps exchange: labelled NumPy arrays."""
