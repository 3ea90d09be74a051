"""The JSON payload that `page/scripts/data.js` loads."""

import re
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from cldfdialect.analysis.clustering.text import format_method_name
from cldfdialect.analysis.clustering.verdict import describe_structure
from cldfdialect.analysis.distances.missing import find_low_coverage_sites
from cldfdialect.analysis.evaluation.tables import format_quality
from cldfdialect.io.readers.segmentation.normalization import COMPOSED_LETTERS, IPA_EQUIVALENTS
from cldfdialect.io.writers.newick import format_newick
from cldfdialect.io.writers.xlsx import write_workbook
from cldfdialect.model.areas import Clustering
from cldfdialect.model.arrays import Floats
from cldfdialect.model.distances import Distances, compute_mean_distances
from cldfdialect.model.table import Table
from cldfdialect.plotting.geometry import palette
from cldfdialect.reporting.encoding import encode_array, encode_quantized, round_values
from cldfdialect.reporting.lexicon import Lexicon
from cldfdialect.reporting.model import Report
from cldfdialect.reporting.partition_payload import PartitionPayloadBuilder
from cldfdialect.reporting.planes import build_map_payload, build_scaling_payload
from cldfdialect.reporting.regression_payload import build_regression_payload
from cldfdialect.reporting.tables import iter_downloads
from cldfdialect.reporting.takes import build_takes_payload

MAX_ISSUES_PER_KIND = 50
MAX_SITE_COUNT_FOR_FLOATS = 1_000
"""A larger matrix is quantized, since it dominates the size of the file."""
_QUANTIZATION_LEVEL_COUNT = 16_000
_HEIGHT_STATISTICS = {"single": "smallest", "complete": "largest", "average": "mean"}


def build_payload(report: Report) -> dict[str, Any]:
    distances = report.distances
    lexicon = Lexicon(distances)
    lower_triangle = distances.matrix[np.tri(len(distances.sites), k=-1, dtype=bool)]
    matrix_payload = _encode_matrix(lower_triangle, len(distances.sites))
    downloads = list(iter_downloads(report))
    return {
        "stem": re.sub(r"\W+", "-", report.title).strip("-")[:40] or "report",
        "palette": _build_palette_payload(),
        "sites": _build_site_payload(distances),
        "matrix": matrix_payload,
        "matrixStep": matrix_payload.get("step"),
        "limits": palette.compute_limits(lower_triangle, trim=0.02),
        "map": build_map_payload(distances),
        "scaling": build_scaling_payload(report.scaling),
        "tree": _build_tree_payload(report),
        "decay": _build_decay_payload(report),
        "regression": build_regression_payload(report.regression),
        "words": lexicon.payload,
        "takes": build_takes_payload(report.contrasts),
        "ipaEquivalents": {**IPA_EQUIVALENTS, **COMPOSED_LETTERS},
        **PartitionPayloadBuilder(report, lexicon).build(),
        "quality": {
            # Skip the first paragraph, which is the title.
            "verdicts": format_quality(distances, [report.quality])[1:] if report.quality else [],
            "notes": [
                note
                for note in report.provenance.notes
                if note != describe_structure(report.clustering)
            ],
            "doubts": _group_issues(report.validation_table),
        },
        "tables": [
            {"name": name, "about": description, "table": vars(table), "shown": is_displayed}
            for name, description, table, is_displayed in downloads
        ],
        "workbook": _encode_workbook({download.name: download.table for download in downloads}),
    }


def _encode_matrix(lower_triangle: Floats, site_count: int) -> dict[str, Any]:
    if site_count <= MAX_SITE_COUNT_FOR_FLOATS:
        return encode_array(lower_triangle, "float32")
    low, high = min(0.0, float(np.nanmin(lower_triangle))), float(np.nanmax(lower_triangle))
    step = (high - low) / _QUANTIZATION_LEVEL_COUNT or 1.0
    return encode_quantized(lower_triangle, "uint16", step, low)


def _build_palette_payload() -> dict[str, Any]:
    return {
        "categories": palette.CATEGORIES,
        "rates": palette.RATES,
        "distances": palette.DISTANCES,
        "ink": palette.FOREGROUND,
        "sea": palette.SEA,
        "land": palette.LAND,
        "coast": palette.COAST,
        "noData": palette.NO_DATA,
    }


def _build_site_payload(distances: Distances) -> dict[str, Any]:
    sites = distances.sites
    name_counts = Counter(sites.names)
    return {
        "ids": sites.ids,
        "labels": [
            name if name_counts[name] == 1 else site
            for site, name in zip(sites.ids, sites.names, strict=True)
        ],
        "latitude": sites.latitude.round(4),
        "longitude": sites.longitude.round(4),
        "coverage": distances.coverage,
        "lowCoverage": np.flatnonzero(find_low_coverage_sites(distances)),
        "remoteness": round_values(compute_mean_distances(distances)),
    }


def _build_tree_payload(report: Report) -> dict[str, Any] | None:
    clustering = report.clustering
    if (tree := clustering.tree) is None:
        return None
    return {
        "heightDescription": _describe_heights(clustering),
        "leaves": [clustering.sites.index[site] for site in tree.leaves],
        "order": tree.order,
        "merges": [
            [*nodes, height]
            for nodes, height in zip(
                tree.children.tolist(), round_values(tree.heights), strict=True
            )
        ],
        "support": None if tree.support is None else round_values(tree.support),
        "newick": format_newick(tree),
    }


def _describe_heights(clustering: Clustering) -> str:
    method = format_method_name(clustering)
    if statistic := _HEIGHT_STATISTICS.get(clustering.method):
        return f"Two clusters join at the {statistic} distance between their sites ({method})."
    return (
        f"The axis shows the criterion by which clusters join ({method}). It does not show the "
        "distances between sites."
    )


def _build_decay_payload(report: Report) -> dict[str, Any] | None:
    if not (report.quality and report.quality.geography):
        return None
    first, second, km, population_size = report.pair_sample
    return {
        "first": encode_array(first, "uint16"),
        "second": encode_array(second, "uint16"),
        "populationSize": population_size,
        "km": encode_array(km, "float32"),
        **report.quality.geography.logarithmic._asdict(),
    }


def _group_issues(validation_table: Table) -> list[dict[str, Any]]:
    issue_groups = []
    for kind, group in groupby(validation_table.to_records(), lambda issue: issue["Kind"]):
        issues = list(group)
        fixes = [
            {"fix": fix, "places": [[row["Subject"], row["Place"]] for row in rows]}
            for fix, rows in groupby(issues[:MAX_ISSUES_PER_KIND], lambda issue: issue["Fix"])
        ]
        issue_groups.append({"kind": kind.capitalize(), "count": len(issues), "fixes": fixes})
    return issue_groups


def _encode_workbook(sheets: dict[str, Table]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "tables.xlsx")
        write_workbook(path, sheets)
        return encode_array(np.frombuffer(path.read_bytes(), np.uint8), "uint8")
