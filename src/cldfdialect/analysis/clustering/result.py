"""The result of `cluster`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cldfdialect.analysis.clustering import tables as area_tables
from cldfdialect.analysis.clustering import text as areas_text
from cldfdialect.analysis.clustering.model import Factors, GoldScores, Scaling
from cldfdialect.analysis.clustering.verdict import describe_structure, find_finer_area_counts
from cldfdialect.analysis.confounds.text import build_artefact_document
from cldfdialect.analysis.distances.cldf import build_distance_contents
from cldfdialect.exceptions import DialectError
from cldfdialect.io.area_method import serialize_method
from cldfdialect.io.result import PlotInputs, Result, Writer
from cldfdialect.io.writers.cldf.contents import CldfContents, Membership
from cldfdialect.io.writers.newick import format_newick, format_nexus, format_unquoted_newick
from cldfdialect.io.writers.text import format_table
from cldfdialect.model.area_method import METHOD_FIELD
from cldfdialect.model.areas import Clustering
from cldfdialect.model.table import Table
from cldfdialect.model.tree import Tree


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClusterResult(Result, Clustering):
    """The result of `cluster`: dialect areas, which later analyses accept as `groups`.

    Attributes
    ----------
    sites : Sites
        The clustered sites.
    labels : tuple of str
        The area labels.
    assignment : ndarray of int
        For each site, the index of its area in `labels`.
    distances : Distances
        The distances that were clustered, with missing values imputed.
    method : str
        The linkage method, or the clusterer's name.
    area_method : AreaMethod
        The distance and clusterer options, with which later analyses find the areas again.
    tree : Tree or None
        The dendrogram, if the clusterer produces one.
    shares : ndarray of float or None
        Each site's share of each area, if the clusterer gives graded membership.
    confounds : tuple of Confound
        The survey columns, and the pattern of missing data, that the areas follow.
    gold : GoldScores or None
        The agreement with a gold partition, if `gold` was given.
    scaling : Scaling or None
        The multidimensional scaling, if `mds` was given.
    factors : Factors or None
        The factor analysis, if `factors` was given.
    provenance : Provenance
        The dataset, options and warnings.

    See Also
    --------
    cldfdialect.model.areas.Clustering : The remaining attributes, on the quality of the areas.
    """

    command = "cluster"

    gold: GoldScores | None = None
    scaling: Scaling | None = None
    factors: Factors | None = None
    main_table_name: str | None = None
    """The key in `get_tables` that replaces the site table as the main table."""

    def to_table(self) -> Table:
        if self.main_table_name:
            return self.get_tables()[self.main_table_name]
        return area_tables.build_site_table(self, self.scaling, self.factors)

    def get_plot_inputs(self) -> PlotInputs:
        return PlotInputs(self.distances, ("areas", "dendrogram"))

    def get_tables(self) -> Mapping[str, Table]:
        tables = {
            "sites": area_tables.build_site_table(self, self.scaling, self.factors),
            "areas": area_tables.build_area_table(self),
            "linkages": area_tables.build_linkage_table(self),
            "silhouettes": area_tables.build_silhouette_table(self),
        }
        if self.gold:
            tables["gold"] = area_tables.build_gold_table(self.gold)
        if self.scaling:
            tables["mds"] = area_tables.build_scaling_table(self.scaling)
        if self.factors:
            tables["loadings"] = area_tables.build_loading_table(self.factors)
        return tables | dict(self.tables)

    def to_text(self) -> str:
        if self.main_table_name == "sites":
            return format_table(self._build_plain_site_table())
        if self.main_table_name:
            return format_table(self.to_table())
        paragraphs = areas_text.format_areas(self)
        paragraphs += [areas_text.format_gold_scores(self.gold)] if self.gold else []
        paragraphs += [areas_text.format_scaling(self.scaling)] if self.scaling else []
        paragraphs += areas_text.format_factors(self.factors) if self.factors else []
        return "\n\n".join(paragraphs + areas_text.format_members(self))

    def to_dict(self) -> Mapping[str, Any]:
        document: dict[str, Any] = {
            "method": self.method,
            METHOD_FIELD: self.area_method and serialize_method(self.area_method),
            "cophenetic": self.cophenetic,
            "areas": self._key_by_site([self.labels[area] for area in self.assignment]),
            "outliers": self.sites.get_ids(self.outliers),
            "thin": self.sites.get_ids(self.thin),
            "structure": self.structure,
            **build_artefact_document(self),
            "silhouettes": self.silhouettes,
            "finer_area_counts": find_finer_area_counts(self),
            "sharpness": dict(zip(self.labels, self.sharpness, strict=True)),
            "sharp": [self.labels[area] for area in np.flatnonzero(self.sharp)],
            "tree": self.tree and format_newick(self.tree),
        }
        if self.support is not None:
            document["support"] = dict(zip(self.labels, self.support, strict=True))
        if self.certainty is not None:
            document["certainty"] = self._key_by_site(self.certainty)
        if self.shares is not None:
            document["shares"] = self._key_by_site(self.shares)
        if self.gold:
            document |= area_tables.build_gold_document(self.gold)
        if scaling := self.scaling:
            document["mds"] = {
                "method": scaling.method,
                "explained": scaling.explained,
                "stress": scaling.stress,
                "coordinates": self._key_by_site(scaling.coordinates),
            }
        if factors := self.factors:
            document["factors"] = {
                "explained": factors.explained,
                "loadings": area_tables.build_loading_table(factors).to_records(),
                "scores": self._key_by_site(factors.scores),
            }
        return document | {
            "tables": {name: table.to_records() for name, table in self.tables.items()}
        }

    def to_newick(self) -> str:
        """Return the tree in Newick format.

        Returns
        -------
        str
            The tree, with support values as node labels if the clusterer computes them.

        Raises
        ------
        DialectError
            If the clusterer produces no tree.
        """
        return format_newick(self._require_tree())

    def get_writers(self) -> dict[str, Writer]:
        return super().get_writers() | {
            "newick": partial(self._write_tree, format_unquoted_newick),
            "nexus": partial(self._write_tree, format_nexus),
        }

    def _build_cldf_contents(self) -> CldfContents:
        contents = build_distance_contents(self.distances)
        tables = dict(self.get_tables())
        del tables["sites"]
        site_table = self._build_plain_site_table()
        columns: Mapping[str, Any] = {
            title: {row[0]: row[index] for row in site_table.rows}
            for index, title in enumerate(site_table.columns)
        }
        structure = describe_structure(self)
        description = f"The dialect area, found by clustering. {structure}"
        measures = {name: cells for name, cells in columns.items() if name not in ("Site", "Area")}
        return replace(
            contents,
            membership=Membership(description, self.labels, columns["Area"], self.area_method),
            tree=None if self.tree is None else (self.tree, self.method),
            measures={**contents.measures, **measures},
            tables={**contents.tables, **tables},
        )

    def _build_plain_site_table(self) -> Table:
        return area_tables.build_site_table(self, self.scaling, self.factors, with_method=False)

    def _write_tree(self, format_tree: Callable[[Tree], str], path: Path) -> None:
        path.write_text(f"{format_tree(self._require_tree())}\n", encoding="utf-8")

    def _require_tree(self) -> Tree:
        if self.tree is None:
            raise DialectError(f"`clusterer={self.method!r}` does not produce a tree.")
        return self.tree

    def _key_by_site(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.sites.ids, values, strict=True))


def build_clustering_contents(clustering: Clustering) -> CldfContents:
    """Return the CLDF contents of `clustering`, for a result that is derived from it."""
    if isinstance(clustering, ClusterResult):
        return clustering._build_cldf_contents()
    return ClusterResult.from_model(clustering)._build_cldf_contents()
