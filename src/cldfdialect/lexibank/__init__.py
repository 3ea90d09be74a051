"""The hook that adds dialect analyses to a Lexibank dataset."""
