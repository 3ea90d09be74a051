"""Areas, values of sites, distances and a tree, as a CLDF StructureDataset."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import pycldf

from cldfdialect.io.writers.cldf.contents import Membership
from cldfdialect.io.writers.cldf.custom_tables import format_cell, infer_datatype
from cldfdialect.io.writers.cldf.descriptions import describe_column
from cldfdialect.io.writers.cldf.tables import (
    ID_COLUMN,
    Columns,
    make_cldf_ids,
    map_labels_to_ids,
    write_component,
    write_rows,
)
from cldfdialect.io.writers.newick import format_newick
from cldfdialect.model.distances import Distances
from cldfdialect.model.saved import AREA_PARAMETER, DISTANCE_TABLE
from cldfdialect.model.table import Cell
from cldfdialect.model.tree import Tree

TREE_FILENAME = "tree.nwk"


def make_code_ids(membership: Membership) -> dict[str, str]:
    """Return the CodeTable ID of each label of `membership`."""
    ids = map_labels_to_ids(membership.labels, "group")
    return {label: f"{AREA_PARAMETER}-{name}" for label, name in ids.items()}


def write_values(
    dataset: pycldf.Dataset,
    site_ids: Mapping[str, str],
    membership: Membership | None,
    measures: Mapping[str, Mapping[str, Cell]],
) -> None:
    """Write `membership` as a parameter with codes, and each of `measures` as one without."""
    parameters, values = [], []
    if membership:
        codes = make_code_ids(membership)
        parameters.append((AREA_PARAMETER, "Area", membership.description, ""))
        values += [
            (site_ids[site], AREA_PARAMETER, label, codes[label])
            for site, label in membership.label_by_site.items()
        ]
    for name, (title, cells) in zip(
        make_cldf_ids([*measures], "value"), measures.items(), strict=True
    ):
        spec = json.dumps({"datatype": infer_datatype(cells.values())})
        parameters.append((name.lower(), title, describe_column("sites", title), spec))
        texts = ((site_ids[site], format_cell(cell)) for site, cell in cells.items())
        values += [(site, name.lower(), text, "") for site, text in texts if text]

    # parameters.csv is taken by the concepts of the Wordlist in the same directory.
    columns = _transpose_rows(("ID", "Name", "Description", "ColumnSpec"), parameters)
    write_component(dataset, "ParameterTable", columns, url="site_parameters.csv")
    if membership:
        rows = [(code, AREA_PARAMETER, label) for label, code in codes.items()]
        write_component(dataset, "CodeTable", _transpose_rows(("ID", "Parameter_ID", "Name"), rows))
    columns = _transpose_rows(("Language_ID", "Parameter_ID", "Value", "Code_ID"), values)
    if not membership:
        del columns["Code_ID"]
    write_component(dataset, "ValueTable", {"ID": range(1, len(values) + 1), **columns})


def _transpose_rows(names: tuple[str, ...], rows: Sequence[Sequence[str]]) -> Columns:
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def write_distances(
    dataset: pycldf.Dataset, site_ids: Mapping[str, str], distances: Distances
) -> None:
    table = dataset.add_table(
        DISTANCE_TABLE,
        ID_COLUMN,
        {"name": "First", "required": True, "dc:description": "A site"},
        {"name": "Second", "required": True, "dc:description": "Another site"},
        {
            "name": "Distance",
            "datatype": {"base": "double", "minimum": 0},
            "dc:description": "Empty if the two sites have nothing in common",
        },
        description="The linguistic distance between each two sites, once for each pair.",
    )
    for column in ("First", "Second"):
        dataset.add_foreign_key(table, column, "LanguageTable", "ID")
    ids = [site_ids[site] for site in distances.sites.ids]

    def iter_rows() -> Iterator[tuple[int, str, str, float | None]]:
        row_ids = count(1)
        for index, first in enumerate(ids):
            values = distances.matrix[index, index + 1 :].tolist()
            for second, value in zip(ids[index + 1 :], values, strict=True):
                yield next(row_ids), first, second, value if value == value else None

    write_rows(table, iter_rows())


def write_tree(
    dataset: pycldf.Dataset, site_ids: Mapping[str, str], tree: Tree, method: str
) -> None:
    """Write `tree` with a TreeTable. CLDF allows only site IDs as labels, so support values
    become Newick comments.
    """
    text = format_newick(replace(tree, leaves=tuple(site_ids[leaf] for leaf in tree.leaves)))
    text = re.sub(r"\)([^:;]+)", r")[&support=\1]", text.replace("'", ""))
    (dataset.directory / TREE_FILENAME).write_bytes(f"{text}\n".encode())
    media: Columns = {"ID": ["tree"], "Media_Type": ["text/x-nh"], "Download_URL": [TREE_FILENAME]}
    write_component(dataset, "MediaTable", media)
    trees: Columns = {
        "ID": ["areas"],
        "Name": ["1"],
        "Description": [f"The sites clustered by their distances ({method}); not a phylogeny."],
        "Tree_Is_Rooted": ["Yes"],
        "Tree_Type": ["summary"],
        "Media_ID": ["tree"],
    }
    write_component(dataset, "TreeTable", trees)
