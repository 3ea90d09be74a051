"""Readers for precomputed speaker embeddings: NumPy files, Kaldi text vectors and tables."""

from pathlib import Path

from cldfdialect.io.readers.embeddings.arrays import contains_arrays, read_arrays
from cldfdialect.io.readers.embeddings.kaldi import is_kaldi, read_kaldi
from cldfdialect.io.readers.embeddings.table import is_embedding_table, read_embedding_table
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance

__all__ = ["contains_embeddings", "is_embedding_table", "read_embedding_table", "read_embeddings"]


def contains_embeddings(path: Path) -> bool:
    """Return whether `read_embeddings` can read `path`. For tables, see `is_embedding_table`."""
    return contains_arrays(path) or is_kaldi(path)


def read_embeddings(
    path: Path, provenance: Provenance, encoding: str | None = None, sites_file: Path | None = None
) -> Embeddings:
    """Read NumPy or Kaldi embeddings. `sites_file` supplies the row names of a matrix without
    names.
    """
    if contains_arrays(path):
        return read_arrays(path, provenance, encoding, sites_file)
    return read_kaldi(path, provenance, encoding)
