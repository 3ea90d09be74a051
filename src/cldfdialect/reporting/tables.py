"""The downloadable tables of a report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from cldfdialect.analysis.clustering.tables import build_linkage_table, build_silhouette_table
from cldfdialect.analysis.correspondences.tables import build_correspondence_table
from cldfdialect.analysis.regression.tables import build_predictor_table
from cldfdialect.analysis.rules.tables import build_rule_table
from cldfdialect.analysis.shibboleths.tables import build_variant_table, build_word_table
from cldfdialect.model.table import Cell, Table, build_table
from cldfdialect.reporting.model import Report


class Download(NamedTuple):
    name: str
    description: str
    table: Table
    is_displayed: bool = False
    """Whether the page also displays the table, because no other section has its contents."""


def build_site_table(report: Report) -> Table:
    sites, clustering = report.distances.sites, report.clustering
    columns: dict[str, Sequence[Cell]] = {
        "Site": sites.ids,
        "Name": sites.names,
        "Latitude": sites.latitude.tolist(),
        "Longitude": sites.longitude.tolist(),
    }
    for partition in report.partitions:
        labels = [*partition.areas.labels, None]
        name = f"Areas{partition.area_count}" if partition.area_count else "Group"
        columns[name] = [labels[area] for area in partition.areas.assignment]
    columns[f"Outlier{len(clustering.labels)}"] = clustering.outliers.tolist()
    for dimension, values in enumerate(report.scaling.coordinates.T.tolist(), 1):
        columns[f"MDS{dimension}"] = values
    return build_table(columns)


def iter_downloads(report: Report) -> Iterator[Download]:
    yield Download(
        "sites", "Each site's area, for every number of areas.", build_site_table(report)
    )
    correspondences = {
        partition.area_count: partition.correspondences
        for partition in report.partitions
        if partition.correspondences
    }
    rules = {p.area_count: p.rules for p in report.partitions if p.rules}
    shibboleths = {
        partition.area_count: partition.shibboleths
        for partition in report.partitions
        if partition.shibboleths
    }
    for name, subject, table in (
        (
            "correspondences",
            "sound correspondences",
            _concatenate_tables(
                partial(build_correspondence_table, with_chance=False), correspondences
            ),
        ),
        ("rules", "sound rules", _concatenate_tables(build_rule_table, rules)),
        ("variants", "forms", _concatenate_tables(build_variant_table, shibboleths)),
        ("words", "words", _concatenate_tables(build_word_table, shibboleths)),
    ):
        if table.rows:
            yield Download(name, f"The {subject} that mark each area.", table)
    if report.regression:
        table = build_predictor_table(report.regression)
        yield Download("predictors", "What geography and each column explain.", table)
    clustering = report.clustering
    yield Download(
        "silhouettes", "How well each number of areas fits.", build_silhouette_table(clustering)
    )
    yield Download("linkages", "How well each kind of tree fits.", build_linkage_table(clustering))
    if report.validation_table.rows:
        yield Download(
            "doubts", "Everything doubtful in the data, with its place.", report.validation_table
        )
    for step, tables in (("measure", report.distances.tables), ("clusterer", clustering.tables)):
        for name, table in tables.items():
            yield Download(f"{step}-{name}", f"The table “{name}” of the {step}.", table, True)


def _concatenate_tables[Analysis](
    to_table: Callable[[Analysis], Table], by_area_count: Mapping[int | None, Analysis]
) -> Table:
    """Concatenate the partitions' tables. The `Areas` column is None for user-defined groups."""
    tables = {area_count: to_table(result) for area_count, result in by_area_count.items()}
    columns = next((table.columns for table in tables.values()), ())
    rows = [[area_count, *row] for area_count, table in tables.items() for row in table.rows]
    return Table(["Areas", *columns], rows)
