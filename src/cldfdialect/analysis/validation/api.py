"""The public function `check`."""

from typing import Any

import numpy as np

from cldfdialect._utils.options import Pathlike, Selection, document_options
from cldfdialect.analysis.validation.artefacts import (
    check_artefacts,
    has_artefact_risk,
    list_artefact_findings,
)
from cldfdialect.analysis.validation.result import ARTEFACT_KIND, CheckResult
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.checks.coordinates import check_coordinates, find_likely_references
from cldfdialect.io.readers.checks.coverage import (
    check_coverage,
    count_filled_cells,
    find_similar_labels,
)
from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.io.readers.checks.symbols import check_characters, check_segments, check_tie_bars
from cldfdialect.io.readers.dispatch import Loaded
from cldfdialect.io.readers.load import Dataset, get_data_kind, load
from cldfdialect.io.readers.options import LoadOptions, SiteTable
from cldfdialect.io.readers.site_matching import find_unmatched_ids, match_sites
from cldfdialect.io.readers.site_options import read_site_option
from cldfdialect.model.areas import Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.exclusion import remove_excluded_sites
from cldfdialect.model.provenance import emit_warnings
from cldfdialect.model.recordings import Recordings
from cldfdialect.model.transcription import BOUNDARY
from cldfdialect.model.wordlist import Wordlist

# Ordered by how often a finding of each kind changes a result.
_KINDS_BY_SEVERITY = (
    ARTEFACT_KIND,
    *("unknown symbol", "look-alike", "stray tie bar", "faulty recording", "similar name"),
    *("likely reference", "not on the map", "far from the rest", "missing distances"),
    *("empty site", "thin site", "identical site", "empty item", "thin item"),
    *("same place", "only on the map", "rare segment"),
)


@document_options(LoadOptions)
def check(
    dataset: Dataset,
    *,
    sites: SiteTable | None = None,
    exclude: Selection | None = None,
    reference: Selection | None = None,
    merge: str | None = None,
    diacritics: str | None = None,
    data: str | None = None,
    transpose: bool = False,
    site_column: str | None = None,
    concept_column: str | None = None,
    form_column: str | None = None,
    ignore_columns: Selection | None = None,
    sheet: str | None = None,
    missing: Selection | None = None,
    encoding: str | None = None,
    xsampa: bool = False,
    profile: Pathlike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> CheckResult:
    """Summarise a dataset, and list probable errors with their locations and remedies.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`.
    {options}

    Returns
    -------
    CheckResult
        The size of the dataset, its segment inventory, and the findings.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> cd.check("demo").summary["sites"]
    60
    """
    options = LoadOptions.from_arguments(locals())
    return check_dataset(load(dataset, **options.get_explicit()), options)


def check_dataset(
    loaded: Loaded, options: LoadOptions, clustering: Clustering | None = None
) -> CheckResult:
    """Check `loaded`. Survey artefacts are those of `clustering`, or else of the default areas."""
    all_sites, loaded = loaded.sites, remove_excluded_sites(loaded)
    sites, provenance = loaded.sites, loaded.provenance
    summary: dict[str, Any] = {"data": get_data_kind(loaded), "sites": len(sites)}
    summary["located_sites"] = int(sites.located.sum())
    unmatched_ids = []
    if (site_table := read_site_option(options)) is not None:
        unmatched_ids = (
            []
            if options.merge
            else find_unmatched_ids(site_table, match_sites(all_sites, site_table))
        )
    findings = [
        *find_similar_labels(sites.ids, "site"),
        *find_likely_references(sites),
        *check_coordinates(sites, unmatched_ids),
    ]
    inventory = {}
    if isinstance(loaded, Wordlist):
        summary.update(_summarize_wordlist(loaded))
        findings += check_coverage(loaded)
        if loaded.kind == "transcriptions":
            inventory = _count_segments(loaded)
            summary["segments"] = len(inventory)
            findings += [
                *check_segments(loaded),
                *check_characters(loaded),
                *check_tie_bars(loaded),
            ]
    elif isinstance(loaded, Distances):
        missing_counts = np.isnan(loaded.matrix).sum(axis=1)
        summary["coverage"] = 1 - float(missing_counts.sum()) / (len(sites) * (len(sites) - 1))
        fix = "Fill in its distances, or --exclude it."
        findings += [
            Finding("missing distances", site, count, f'site "{site}" lacks {count}', fix)
            for site, count in zip(sites.ids, missing_counts.tolist(), strict=True)
            if count
        ]
    elif isinstance(loaded, Recordings):
        from cldfdialect.analysis.validation.recordings import check_recordings

        summary.update(concepts=len(loaded.words), recordings=len(loaded.takes))
        recording_findings, notes = check_recordings(loaded.takes, options.execution)
        findings += recording_findings
        provenance = emit_warnings(provenance, *notes)
    if clustering is not None:
        findings += list_artefact_findings(clustering)
    elif isinstance(loaded, Wordlist | Distances) and has_artefact_risk(loaded):
        try:
            findings += check_artefacts(loaded, options)
        except DialectError as error:
            provenance = emit_warnings(provenance, f"Survey artefacts were not checked. {error}")
    findings.sort(
        key=lambda finding: (_KINDS_BY_SEVERITY.index(finding.kind), -finding.occurrences)
    )
    return CheckResult(summary, inventory, tuple(findings), provenance)


def _summarize_wordlist(wordlist: Wordlist) -> dict[str, Any]:
    site_counts, concept_counts = count_filled_cells(wordlist)
    return {
        "concepts": len(concept_counts),
        "forms": len(wordlist.responses),
        "distinct_forms": len(wordlist.form_starts) - 1,
        "coverage": float(site_counts.sum()) / (len(site_counts) * len(concept_counts)),
    }


def _count_segments(wordlist: Wordlist) -> dict[str, int]:
    frequencies = wordlist.frequencies
    return {
        wordlist.inventory[code]: int(frequencies[code])
        for code in np.argsort(-frequencies, kind="stable").tolist()
        if code > BOUNDARY and frequencies[code]
    }
