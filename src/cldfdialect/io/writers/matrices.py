"""A square matrix as a table, and in the formats of RuG/L04, PHYLIP and SplitsTree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cldfdialect.exceptions import DialectError
from cldfdialect.io.writers.newick import RESERVED_CHARACTERS, quote_label
from cldfdialect.io.writers.serialization import format_tsv_cell, iter_tsv_lines
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances
from cldfdialect.model.table import Table
from cldfdialect.parallel.execution import track_progress


@dataclass(frozen=True, eq=False)
class _LazyRows(Sequence[Any]):
    """Labelled matrix rows, converted on access: Python floats take four times the memory."""

    labels: Sequence[str]
    matrix: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return _LazyRows(self.labels[row], self.matrix[row])
        return [self.labels[row], *self.matrix[row].tolist()]


def build_square_table(labels: Sequence[str], matrix: Floats) -> Table:
    """Return `matrix` as a table with `labels` as its header and its first column."""
    return Table(["", *labels], _LazyRows(labels, matrix))


def iter_square_tsv_lines(distances: Distances) -> Iterator[str]:
    """Yield the lines of the square distance matrix as TSV."""
    yield from iter_tsv_lines(Table(["", *distances.sites.ids], []))
    for site, row in zip(distances.sites.ids, distances.matrix, strict=True):
        yield format_tsv_cell(site) + _format_numbers(row, "\t%.7g", missing="") + "\n"


def iter_l04_lines(distances: Distances) -> Iterator[str]:
    """Yield the RuG/L04 format in ASCII: site count, labels, then the lower triangle by rows."""
    yield f"# Distances from cldfdialect\n{len(distances.sites)}\n"
    for site in distances.sites.ids:
        yield re.sub(r"[^ -~]|^#|&(?=#)", lambda match: f"&#{ord(match[0])};", site) + "\n"
    for row_index, row in enumerate(_iter_rows(distances)):
        yield _format_numbers(row[:row_index], "%.7g\n", missing="NA")


def iter_phylip_lines(distances: Distances) -> Iterator[str]:
    """Yield relaxed PHYLIP: labels of any length, without spaces or Newick's reserved
    characters.
    """
    ids = distances.sites.ids
    _check_complete(distances, "PHYLIP cannot represent")
    site_by_label: dict[str, str] = {}
    for site in ids:
        label = re.sub(RESERVED_CHARACTERS, "_", site)
        if site_by_label.setdefault(label, site) != site:
            raise DialectError(
                f'Sites "{site_by_label[label]}" and "{site}" have the same PHYLIP label {label}. '
                "Write a .nex file instead."
            )
    yield f"{len(ids)}\n"
    for label, row in zip(site_by_label, _iter_rows(distances), strict=True):
        yield f"{label:<10}{_format_numbers(row, ' %.8f', missing='')}\n"


def iter_nexus_lines(distances: Distances) -> Iterator[str]:
    """Yield a NEXUS file with a TAXA and a DISTANCES block."""
    _check_complete(distances, "Programs that read NEXUS, such as SplitsTree, do not support")
    labels = [quote_label(site) for site in distances.sites.ids]
    dimensions = f"  DIMENSIONS NTAX={len(labels)};\n"
    yield f"#NEXUS\n\nBEGIN TAXA;\n{dimensions}  TAXLABELS\n"
    yield from (f"    {label}\n" for label in labels)
    yield f"  ;\nEND;\n\nBEGIN DISTANCES;\n{dimensions}"
    yield "  FORMAT TRIANGLE=BOTH DIAGONAL LABELS;\n  MATRIX\n"
    for label, row in zip(labels, _iter_rows(distances), strict=True):
        yield f"    {label}{_format_numbers(row, ' %.8f', missing='')}\n"
    yield "  ;\nEND;\n"


def _check_complete(distances: Distances, limitation: str) -> None:
    """Raise DialectError, starting with `limitation`, if a distance is missing."""
    if len(missing_pairs := np.argwhere(np.isnan(distances.matrix))):
        first, second = distances.sites.get_ids(missing_pairs[0])
        raise DialectError(
            f"{limitation} the missing distance between {first} and {second}. "
            "Write a .tsv file, or pass one of the sites to `exclude`."
        )


def _iter_rows(distances: Distances) -> Iterator[Floats]:
    return track_progress(distances.matrix, len(distances.sites), "Writing")


def _format_numbers(row: Floats, pattern: str, missing: str) -> str:
    return (pattern * len(row) % tuple(row.tolist())).replace("nan", missing)
