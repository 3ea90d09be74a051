"""Speech embeddings of sites."""
