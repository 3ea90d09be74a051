"""The results of an analysis as CLDF: a Wordlist and a StructureDataset that share their sites."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pycldf

from cldfdialect.io.area_method import serialize_method
from cldfdialect.io.writers.cldf.contents import CldfContents
from cldfdialect.io.writers.cldf.custom_tables import ForeignKey, write_custom_table
from cldfdialect.io.writers.cldf.metadata import create_dataset, write_metadata
from cldfdialect.io.writers.cldf.sites import write_sites
from cldfdialect.io.writers.cldf.structure import (
    make_code_ids,
    write_distances,
    write_tree,
    write_values,
)
from cldfdialect.io.writers.cldf.tables import map_labels_to_ids
from cldfdialect.io.writers.cldf.wordlist import write_wordlist
from cldfdialect.io.writers.redaction import PathRedactor
from cldfdialect.model.area_method import METHOD_FIELD
from cldfdialect.model.exclusion import remove_excluded_sites, remove_unused_regions

_AREA_COLUMNS = ("Group", "Area", "Source")


def write_results(contents: CldfContents, directory: Path) -> Path:
    """Write `contents` to a `directory` without CLDF files; return the main metadata path."""
    datasets, sites, provenance = [], contents.sites, contents.provenance
    if "glottocode" not in map(str.casefold, sites.columns):  # cldfviz needs it to draw trees.
        sites = replace(sites, columns={**sites.columns, "Glottocode": ("",) * len(sites)})
        contents = replace(contents, sites=sites)
    if contents.wordlist is not None:
        wordlist = replace(contents.wordlist, sites=sites)
        datasets.append(write_wordlist(wordlist, directory, contents.alignments))
    if contents.membership or contents.measures:
        datasets.append(_write_structure(contents, directory, datasets[0] if datasets else None))
    record = {
        "result": contents.command,
        "provenance": provenance.to_dict(),
        "excluded": sites.get_ids(sites.excluded),
        "reference": sites.get_ids(sites.reference),
        METHOD_FIELD: _build_method_record(contents),
    }
    return write_metadata(datasets, f"Dialectometry of {provenance.title}", provenance, record)


def _build_method_record(contents: CldfContents) -> dict[str, object] | None:
    method = contents.membership.area_method if contents.membership else None
    if method is None:
        return None
    redactor = PathRedactor(contents.provenance)
    return {
        name: redactor.redact_text(value) if isinstance(value, str) else value
        for name, value in serialize_method(method).items()
    }


def redact_contents(contents: CldfContents) -> CldfContents:
    """Return `contents` without the excluded sites. Its distances, areas and tables have none."""
    sites, wordlist, alignments = contents.sites, contents.wordlist, contents.alignments
    if wordlist is None or not sites.excluded.any():
        sites = remove_unused_regions(sites.take(~sites.excluded))
        return replace(contents, sites=sites, provenance=contents.provenance.redact())
    wordlist = replace(wordlist, sites=sites, provenance=contents.provenance)
    if alignments is not None:
        aligned_wordlist = replace(alignments.wordlist, sites=sites, provenance=contents.provenance)
        alignments = remove_excluded_sites(replace(alignments, wordlist=aligned_wordlist))
    wordlist = remove_excluded_sites(wordlist)
    return replace(
        contents,
        sites=wordlist.sites,
        wordlist=wordlist,
        alignments=alignments,
        provenance=wordlist.provenance,
    )


def _write_structure(
    contents: CldfContents, directory: Path, wordlist_dataset: pycldf.Dataset | None
) -> pycldf.Dataset:
    dataset = create_dataset(pycldf.StructureDataset, directory)
    site_ids = map_labels_to_ids(contents.sites.ids, "site")
    write_sites(dataset, contents.sites)
    write_values(dataset, site_ids, contents.membership, contents.measures)
    if contents.distances is not None:
        write_distances(dataset, site_ids, contents.distances)
    if contents.tree is not None:
        write_tree(dataset, site_ids, *contents.tree)

    links = {"Site": ForeignKey("LanguageTable", site_ids)}
    if contents.membership:
        links |= dict.fromkeys(
            _AREA_COLUMNS, ForeignKey("CodeTable", make_code_ids(contents.membership))
        )
    if wordlist_dataset is not None and contents.wordlist is not None:
        # A dataset has one ParameterTable, so the concepts are a custom table here.
        concept_table = wordlist_dataset["ParameterTable"]
        specs = [column.asdict() for column in concept_table.tableSchema.columns]
        dataset.add_table(
            str(concept_table.url), *specs, description="The concepts of the Wordlist."
        )
        concepts = contents.wordlist.concepts
        ids = map_labels_to_ids(concepts.ids, "concept")
        name_counts = Counter(concepts.names)
        name_id_pairs = zip(concepts.names, ids.values(), strict=True)
        links["Concept"] = ForeignKey(str(concept_table.url), ids)
        links["ExampleConcept"] = ForeignKey(
            str(concept_table.url), {n: i for n, i in name_id_pairs if name_counts[n] == 1}
        )
    for name, table in contents.tables.items():
        write_custom_table(dataset, name, table, links)
    return dataset
