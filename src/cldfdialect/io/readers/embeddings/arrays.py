"""Reader for NumPy files: a matrix with speaker names, or one vector per speaker."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.archives import open_zip
from cldfdialect.io.readers.embeddings.rows import VectorRow, build_embeddings
from cldfdialect.io.readers.geography.site_table import find_site_id_column
from cldfdialect.io.readers.tables import read_table
from cldfdialect.model.arrays import Floats
from cldfdialect.model.embeddings import Embeddings
from cldfdialect.model.provenance import Provenance, emit_warnings

NAME_ARRAY_KEYS = (
    "speakers",
    "speaker",
    "speaker_ids",
    "speaker_id",
    "ids",
    "id",
    "names",
    "sites",
)
VECTOR_ARRAY_KEYS = ("embeddings", "embedding", "vectors", "x")


def contains_arrays(path: Path) -> bool:
    return (
        bool(_list_vector_files(path)) if path.is_dir() else path.suffix.lower() in (".npy", ".npz")
    )


def read_arrays(
    path: Path, provenance: Provenance, encoding: str | None, sites_file: Path | None
) -> Embeddings:
    if path.is_dir():
        files = _list_vector_files(path)
        rows = (
            _make_speaker_row(str(file), file.stem, _load_arrays(file)[file.stem]) for file in files
        )
        return build_embeddings(rows, provenance.add_files(*files))

    arrays, provenance = _load_arrays(path), provenance.add_files(path)
    names = _select_array(
        arrays, NAME_ARRAY_KEYS, [key for key, array in arrays.items() if array.dtype.kind in "US"]
    )
    matrix = _select_array(
        arrays, VECTOR_ARRAY_KEYS, [key for key, array in arrays.items() if array.ndim == 2]
    )
    if names is None and matrix is None and len(arrays) > 1:
        rows = (
            _make_speaker_row(f'{path}, array "{key}"', key, array) for key, array in arrays.items()
        )
        return build_embeddings(rows, provenance)
    if matrix is None or matrix.ndim != 2 or matrix.dtype.kind not in "fiu":
        contents = format_list([f'"{key}" {array.shape}' for key, array in arrays.items()])
        raise DialectError(
            f"{path} contains {contents or 'nothing'}; expected one numeric row per speaker. "
            "Save it with numpy.savez(file, speakers=..., embeddings=...)."
        )
    if names is not None:
        labels = [
            name.decode(errors="replace") if type(name) is bytes else str(name)
            for name in _flatten_array(names)
        ]
        return build_embeddings(_iter_named_rows(path, matrix, labels, "the file"), provenance)
    if sites_file is None:
        raise DialectError(
            f"{path} does not name its speakers. Pass a table that lists them in row order "
            "as `sites`, or save numpy.savez(file, speakers=..., embeddings=...)."
        )
    table = read_table(sites_file, encoding)
    labels = table.get_labels(find_site_id_column(table), "speaker").tolist()
    named_rows = list(_iter_named_rows(path, matrix, labels, str(sites_file)))
    note = f"{path.name} names no speakers: its rows are taken in the order of {sites_file.name}."
    return build_embeddings(named_rows, emit_warnings(provenance, note))


def _list_vector_files(directory: Path) -> list[Path]:
    return sorted(file for file in directory.glob("*.npy") if not file.name.startswith("."))


def _load_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        if zipfile.is_zipfile(path):
            with open_zip(path):  # Enforces the limit on the uncompressed size.
                pass
            with np.load(path, allow_pickle=False) as archive:
                return {key: np.asarray(array) for key, array in archive.items()}
        return {path.stem: np.load(path, allow_pickle=False)}
    except (OSError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        if "Object arrays" in str(error):
            raise DialectError(
                f"{path} contains pickled objects, which can execute code and are never loaded. "
                "Save the names as numpy.array(names, dtype=str)."
            ) from None
        raise DialectError(f"{path} is not a valid NumPy file. Save it again.") from error


def _select_array(
    arrays: dict[str, np.ndarray], preferred_keys: Sequence[str], candidate_keys: Sequence[str]
) -> np.ndarray | None:
    """Return the array with one of `preferred_keys`, else the only one of `candidate_keys`, else
    None.
    """
    matching_keys = [key for name in preferred_keys for key in arrays if key.lower() == name]
    if len(arrays) > 1 and matching_keys:
        return arrays[matching_keys[0]]
    return arrays[candidate_keys[0]] if len(candidate_keys) == 1 else None


def _flatten_array(names: np.ndarray) -> list[object]:
    return list(names.ravel().tolist())


def _make_speaker_row(location: str, speaker: str, array: np.ndarray) -> VectorRow:
    """Return the row of `speaker`: the vector `array`, or its mean if it has one row per
    utterance.
    """
    if array.dtype.kind not in "fiu" or not array.ndim or not array.size:
        raise DialectError(f"{location} is not a numeric vector. Remove it.")
    return location, speaker, array.reshape(-1, array.shape[-1]).mean(axis=0, dtype=float)


def _iter_named_rows(
    path: Path, matrix: Floats, names: Sequence[str], source: str
) -> Iterator[VectorRow]:
    if len(names) != len(matrix):
        raise DialectError(
            f"{path} has {format_count(len(matrix), 'row')}, but {source} lists "
            f"{format_count(len(names), 'speaker')}. Expected one row each, in the same order."
        )
    for row, name in enumerate(names):
        yield f"{path}, row {row + 1}", name, matrix[row]
