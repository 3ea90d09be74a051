"""The Methods section: a description of the analysis, its references and its command line."""

import math
from collections.abc import Iterator
from html import escape

from cldfdialect._utils.version import VERSION
from cldfdialect.analysis.alignment.tables import format_alignment_method
from cldfdialect.analysis.groups.significance import MIN_TESTED_SITE_COUNT
from cldfdialect.analysis.regression.text import describe_method
from cldfdialect.analysis.rules.learner import FOLD_COUNT
from cldfdialect.exceptions import format_count, format_list
from cldfdialect.reporting.findings import get_alpha, get_item_noun
from cldfdialect.reporting.model import Report
from cldfdialect.reporting.reproduction import count_excluded_sites

_WORD_SCORE_CITATION = (
    "Prokić, J., Çöltekin, Ç. & Nerbonne, J. (2012). Detecting shibboleths. Proceedings of the "
    "EACL 2012 Joint Workshop of LINGVIS & UNCLH."
)
_VARIANT_SCORE_CITATION = (
    "Wieling, M. & Nerbonne, J. (2011). Bipartite spectral graph partitioning for clustering "
    "dialect varieties and detecting their linguistic features. Computer Speech & Language "
    "25(3), 700–715."
)
_REGRESSION_CITATION = (
    "McArdle, B. H. & Anderson, M. J. (2001). Fitting multivariate models to community data: a "
    "comment on distance-based redundancy analysis. Ecology 82(1), 290–297."
)
_CITATION_KEY_LENGTH = 70
"""Citations with an equal prefix of this length (authors and title) count as one reference."""


class _References:
    """The numbered bibliography, in order of first citation."""

    def __init__(self, report: Report) -> None:
        self._plugin_citations = report.reproduction.citations
        self.entries: dict[str, str] = {}

    def cite(self, citation: str | None) -> str:
        """Register `citation` and return its marker, such as " [1]", or "" if it is None."""
        if not citation:
            return ""
        key = citation[:_CITATION_KEY_LENGTH]
        self.entries.setdefault(key, citation)
        return f" [{list(self.entries).index(key) + 1}]"

    def cite_plugin(self, option: str) -> str:
        return self.cite(self._plugin_citations.get(option))


def render_methods(report: Report) -> str:
    references = _References(report)
    sections = (
        _describe_data,
        _describe_distances,
        _describe_clustering,
        _describe_features,
        _describe_regression,
    )
    paragraphs = [" ".join(describe(report, references)) for describe in sections]
    reproduction = report.reproduction
    # Each argument is an inline block, which prevents line breaks at the hyphens of a flag.
    command = " ".join(
        f"<span>{escape(argument)}</span>" for argument in reproduction.command.split(" ")
    )
    remarks = " ".join([f"With cldfdialect {VERSION}.", *reproduction.remarks])
    return "\n".join(
        [
            *(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph),
            "<h3>To reproduce it</h3>",
            f"<pre><code>{command}</code></pre>",
            f'<p class="aside">{escape(remarks)}</p>',
            '<h3>References</h3><ol class="references">' if references.entries else "",
            *(f"<li>{escape(citation)}</li>" for citation in references.entries.values()),
            "</ol>" if references.entries else "",
        ]
    )


def _describe_data(report: Report, references: _References) -> Iterator[str]:
    provenance = report.provenance
    yield (
        f"The data are {provenance.title}{references.cite(provenance.citation)}, analysed at "
        f"{format_count(len(report.distances.sites), 'site')} with cldfdialect {VERSION}."
    )
    load_options = provenance.steps.get("load", {})
    if load_options.get("diacritics") == "strip":
        yield "Diacritics and length marks were removed from the transcriptions."
    if column := load_options.get("merge"):
        yield f"Speakers were pooled by {column}."
    if excluded_count := count_excluded_sites(provenance):
        yield f"The analysis excludes {format_count(excluded_count, 'further site')}."
    if sites := load_options.get("reference"):
        yield f"Used only as a reference: {format_list(sites, 20)}."


def _describe_distances(report: Report, references: _References) -> Iterator[str]:
    settings = dict(report.provenance.steps.get("distances", {}))
    if not settings:
        yield "The distances between the sites were read ready-made."
        return
    methods = [
        f"the {name} {_format_plugin_spec(settings.pop(option))}{references.cite_plugin(option)}"
        for option, name in (
            ("measure", "measure"),
            ("acoustic", "acoustic method"),
            ("segment_distance", "segment distance"),
        )
        if option in settings
    ]
    yield f"Distances were measured with {' and '.join(methods)}."
    if compared := settings.pop("compared", None):
        yield f"They compare {compared}."
    noun = get_item_noun(report)
    if concepts := settings.get("concepts"):
        yield f"They use a selection of {format_count(len(concepts), noun)}."
    weights = settings.get("weights")
    if report.distances.items is not None:
        yield (
            f"The distance between two sites is the {'weighted ' if weights else ''}mean over the "
            f"{noun}s that both have."
        )
    if weights:
        entries = [f"{concept} {weight:g}" for concept, weight in weights.items()]
        yield f"The weights that differ from 1 are: {format_list(entries, 20)}."
    if control := settings.pop("control", None):
        yield (
            f"The effect of {control} was removed from the distances by regression, and tests "
            "compare only sites within the same stratum of it."
        )
    if other_settings := [
        f"{key} {value}" for key, value in settings.items() if isinstance(value, str | int)
    ]:
        yield f"Further settings: {'; '.join(other_settings)}."
    if (alpha := get_alpha(report)) is not None:
        yield f"Cronbach’s α over the {noun}s is {alpha:.3f}."


def _describe_clustering(report: Report, references: _References) -> Iterator[str]:
    clustering = report.clustering
    clusterer = _format_plugin_spec(report.provenance.steps["cluster"]["clusterer"])
    yield f"Areas were found with the clusterer {clusterer}{references.cite_plugin('clusterer')}."
    if math.isfinite(correlation := clustering.cophenetic.get(clustering.method, math.nan)):
        yield (
            f"Its {clustering.method}-linkage tree has a cophenetic correlation of "
            f"{correlation:.3f}."
        )
    silhouette = clustering.silhouettes.get(len(clustering.labels), math.nan)
    if clustering.area_count_is_automatic and math.isfinite(silhouette):
        yield (
            "The number of areas is the one from 2 to 10 with the best silhouette "
            f"({silhouette:.2f})."
        )
    if thin_count := int(clustering.thin.sum()):
        yield (
            f"The clustering omitted {format_count(thin_count, 'site')} with few "
            f"{get_item_noun(report)}s; each then joined the nearest area."
        )
    if (partition := report.initial_partition).area_count is None:
        areas = partition.areas
        sizes = [
            f"{label} ({format_count(size, 'site')})"
            for label, size in zip(areas.labels, areas.sizes.tolist(), strict=True)
            if size
        ]
        yield f"The report opens on groups that were given to it: {format_list(sizes, 20)}."
    yield "The continuum and the similarity plot come from classical multidimensional scaling."


def _describe_features(report: Report, references: _References) -> Iterator[str]:
    if correspondences := report.initial_partition.correspondences:
        metric = _format_plugin_spec(correspondences.provenance.steps["correspondences"]["metric"])
        null_model = (
            "contiguous regions" if correspondences.null == "spatial" else "groups of the same size"
        )
        yield (
            f"Forms were aligned with the {format_alignment_method(correspondences.alignments)}"
            f"{references.cite_plugin('aligner')}. Each area’s sound correspondences with all "
            f"other sites were scored by the metric {metric}{references.cite_plugin('metric')}, "
            "and tested for regularity across words, with the false discovery rate held at 5%. "
            f"Areas with {MIN_TESTED_SITE_COUNT} sites or more on each side were also tested "
            f"against random {null_model}."
        )
        if any(
            partition.correspondences and partition.correspondences.held_out
            for partition in report.partitions
        ):
            yield (
                "Since the areas come from the same data, the p-values allow for every group of "
                "sites that could have been found."
            )
    if report.initial_partition.rules:
        yield (
            "Sound rules were selected by minimum description length, and their regularity was "
            f"measured in {FOLD_COUNT}-fold cross-validation over concepts."
        )
    if shibboleths := report.initial_partition.shibboleths:
        yield (
            f"{get_item_noun(report).capitalize()}s were ranked by how much more they differ "
            f"between an area and the rest than within it{references.cite(_WORD_SCORE_CITATION)}."
        )
        if any(group.variants for group in shibboleths.by_group):
            yield (
                "Single forms were ranked by their representativeness and "
                f"distinctiveness{references.cite(_VARIANT_SCORE_CITATION)}."
            )


def _describe_regression(report: Report, references: _References) -> Iterator[str]:
    if regression := report.regression:
        names = format_list([term.predictor for term in regression.terms], len(regression.terms))
        yield (
            "Variation was partitioned by distance-based redundancy analysis"
            f"{references.cite(_REGRESSION_CITATION)} among these predictors: {names}. "
            f"{describe_method(regression)}"
        )


def _format_plugin_spec(spec: str) -> str:
    name, _, options = spec.partition(":")
    return f"“{name}” ({options.replace(',', ', ')})" if options else f"“{name}”"
