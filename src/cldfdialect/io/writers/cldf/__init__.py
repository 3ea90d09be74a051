"""Writing wordlists and results as CLDF."""
