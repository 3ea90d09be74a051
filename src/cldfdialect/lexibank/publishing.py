"""Run the analyses that a Lexibank dataset publishes beside its own tables."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cldfdialect.analysis.clustering.api import cluster
from cldfdialect.analysis.clustering.options import ClustererOptions
from cldfdialect.analysis.correspondences.api import compute_correspondences
from cldfdialect.analysis.correspondences.options import CorrespondenceTableOptions, ScoringOptions
from cldfdialect.analysis.distances.api import compute_distances
from cldfdialect.analysis.evaluation.api import evaluate
from cldfdialect.analysis.evaluation.measures import MIN_SITE_COUNT
from cldfdialect.analysis.groups.options import NamedGroupOptions, RankingOptions
from cldfdialect.analysis.shibboleths.api import shibboleths
from cldfdialect.io.readers.load import load_transcriptions
from cldfdialect.io.writers.cldf.output import check_cldf_output, write_cldf
from cldfdialect.lexibank.summary import FIGURE_FILENAME, SUMMARY_FILENAME, format_summary
from cldfdialect.parallel.options import ExecutionOptions
from cldfdialect.plotting.api import map
from cldfdialect.plotting.geometry.layout import has_geography

FIGURE_DPI = 130


def publish_analyses(
    metadata_path: Path, dataset_id: str, output_directory: Path, arguments: Mapping[str, Any]
) -> None:
    """Analyse the Wordlist at `metadata_path`, and atomically write the results and a summary."""
    options = CorrespondenceTableOptions.from_mapping(arguments)
    check_cldf_output(output_directory)
    atlas = load_transcriptions(metadata_path, "DialectAnalyses", options)
    atlas = replace(atlas, provenance=replace(atlas.provenance, dataset=dataset_id))
    execution = options.get_explicit(ExecutionOptions)

    distances = compute_distances(atlas, options)
    if groups := options.get_explicit(NamedGroupOptions):
        groups["areas"] = options.areas
    else:
        groups["groups"] = cluster(distances, **options.get_explicit(ClustererOptions), **execution)
    shared = groups | options.get_explicit(RankingOptions) | execution
    shared["clusterer"] = options.clusterer
    scoring = options.get_explicit(ScoringOptions) | options.get_alignment_options()
    correspondences = compute_correspondences(
        atlas, CorrespondenceTableOptions(**shared, **scoring, context=options.context)
    )
    words = shibboleths(distances, **shared)
    tables = dict(correspondences.get_tables())
    provenance = correspondences.provenance.merge(words.provenance)
    quality = None
    if len(distances.sites) >= MIN_SITE_COUNT:
        evaluation = evaluate(distances, borrowings=0, **execution)
        quality, provenance = evaluation.measures[0], provenance.merge(evaluation.provenance)
        tables |= evaluation.get_tables()

    contents = replace(
        words.get_cldf_contents().add_tables(tables),
        command=correspondences.command,
        provenance=provenance,
        alignments=correspondences.alignments,
    )
    has_map = has_geography(distances.sites)
    kind = "areas" if has_map else "dendrogram"
    if correspondences.groups.is_clustered:
        figure = map(groups["groups"], kind, dpi=FIGURE_DPI)
    else:
        figure = map(distances, kind, dpi=FIGURE_DPI, **groups)

    def write_summary(directory: Path) -> None:
        figure.write(directory / FIGURE_FILENAME)
        summary = format_summary(correspondences, words, quality, has_map)
        (directory / SUMMARY_FILENAME).write_bytes(summary.encode())

    write_cldf(contents, output_directory, write_summary)
