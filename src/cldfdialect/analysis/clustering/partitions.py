"""Validation and consistent numbering of the partitions that a clusterer returns."""

from dataclasses import replace
from operator import itemgetter
from typing import cast

import numpy as np

from cldfdialect.kernels.cuts import compute_contingency_table
from cldfdialect.model.arrays import Ints
from cldfdialect.model.table import Table
from cldfdialect.registry.clusterer import Clusterer, ClusterInput, Partition
from cldfdialect.registry.resolve import make_output_error, wrap_plugin_errors


def run_clusterer(clusterer: Clusterer, data: ClusterInput) -> dict[int, Partition]:
    """Call `clusterer` on `data`, and return its validated partitions by area count."""
    with wrap_plugin_errors(clusterer):
        outputs = [
            output if isinstance(output, Partition) else Partition(output)
            for output in clusterer.cluster(data)
        ]
        outputs = [replace(output, assignment=np.asarray(output.assignment)) for output in outputs]
    if len(outputs) != len(data.area_counts):
        problem = f"{len(outputs)} partitions for {len(data.area_counts)} numbers of areas"
        raise make_output_error(clusterer, problem)
    partitions = dict(zip(data.area_counts, outputs, strict=True))
    for area_count, partition in partitions.items():
        if problem := _describe_invalid_partition(partition, area_count, data.sites.ids):
            raise make_output_error(clusterer, problem)
    return partitions


def _describe_invalid_partition(
    partition: Partition, area_count: int, site_ids: tuple[str, ...]
) -> str:
    """Return a description of the first defect of `partition`, or "" if it is valid."""
    lengths = {"assignment": len(site_ids), "outliers": len(site_ids), "certainty": len(site_ids)}
    for name, length in {**lengths, "support": area_count}.items():
        values = getattr(partition, name)
        if values is not None and getattr(values, "shape", None) != (length,):
            return f"something other than an array of {length} values as `{name}`"
    shape = len(site_ids), area_count
    if partition.shares is not None and getattr(partition.shares, "shape", None) != shape:
        return f"something other than an array of shape {shape} as `shares`"
    assignment = partition.assignment
    if assignment.dtype.kind not in "iu" or set(assignment.tolist()) != set(range(area_count)):
        return (
            f"a partition that does not have exactly the areas 0 to {area_count - 1}, as integers"
        )
    if partition.outliers is not None and partition.outliers.dtype != bool:
        return "`outliers` that are not true or false for each site"
    tree = partition.tree
    if tree and (tree.leaves != site_ids or tree.merges.shape != (len(site_ids) - 1, 4)):
        return "a tree that does not join the sites"
    return ""


def renumber_areas(partitions: dict[int, Partition]) -> dict[int, Partition]:
    """Renumber the areas so that each keeps its index as the area count increases."""
    renumbered, previous = {}, None
    for area_count, partition in partitions.items():
        assignment = partition.assignment.astype(np.int64)
        new_indices = _compute_area_numbers(
            assignment, np.zeros_like(assignment) if previous is None else previous
        )
        previous = new_indices[assignment]
        renumbered[area_count] = replace(
            partition,
            assignment=previous,
            support=None
            if partition.support is None
            else partition.support[np.argsort(new_indices)],
            shares=None
            if partition.shares is None
            else partition.shares[:, np.argsort(new_indices)],
            tables={
                name: _relabel_table(table, new_indices) for name, table in partition.tables.items()
            },
        )
    return renumbered


def _compute_area_numbers(assignment: Ints, previous: Ints) -> Ints:
    """Return the new index of each area of `assignment`.

    In order of decreasing size, each area takes the most frequent index of its sites in
    `previous`, unless a larger area has taken it.
    """
    _, first_site, sizes = np.unique(assignment, return_index=True, return_counts=True)
    by_size = np.lexsort((first_site, -sizes))
    inherited, inheriting = np.unique(
        compute_contingency_table(assignment, previous).argmax(axis=1)[by_size], return_index=True
    )
    new_indices = np.empty(len(sizes), np.int64)
    new_indices[by_size[inheriting]] = inherited
    new_indices[np.delete(by_size, inheriting)] = np.delete(np.arange(len(sizes)), inherited)
    return new_indices


def _relabel_table(table: Table, new_indices: Ints) -> Table:
    """Replace the indices in the `Area` column of `table` by labels, and sort the rows by them."""
    if "Area" not in table.columns:
        return table
    column = table.columns.index("Area")
    rows = [list(row) for row in table.rows]
    for row in rows:
        row[column] = int(new_indices[cast("int", row[column])]) + 1
    rows.sort(key=itemgetter(column))
    return Table(
        table.columns, [[*row[:column], str(row[column]), *row[column + 1 :]] for row in rows]
    )
