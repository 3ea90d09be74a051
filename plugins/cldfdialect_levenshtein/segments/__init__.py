"""The built-in segment distances."""
