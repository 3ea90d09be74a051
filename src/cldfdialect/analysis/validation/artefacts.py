"""The findings of `check` on areas that follow the survey."""

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.analysis.confounds.columns import find_survey_columns
from cldfdialect.analysis.confounds.coverage import MIN_UNBALANCED_SHARE
from cldfdialect.analysis.confounds.text import describe_confound, describe_remedy, describe_sign
from cldfdialect.analysis.validation.result import ARTEFACT_KIND
from cldfdialect.io.readers.checks.coverage import count_filled_cells
from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.model.areas import Clustering
from cldfdialect.model.distances import Distances
from cldfdialect.model.wordlist import Wordlist
from cldfdialect.parallel.options import ExecutionOptions

MIN_SITE_COUNT = 8
MAX_ATTESTED_SHARE = 0.9
"""A concept that a smaller share of the sites has can be missing in a whole region."""


def has_artefact_risk(data: Wordlist | Distances) -> bool:
    """Return whether `data` has a survey column or enough gaps to justify clustering it."""
    if np.count_nonzero(data.sites.counted) < MIN_SITE_COUNT:
        return False
    if find_survey_columns(data.sites):
        return True
    if isinstance(data, Distances):
        return False
    _, concept_counts = count_filled_cells(data)
    is_incomplete = concept_counts < MAX_ATTESTED_SHARE * len(data.sites)
    return bool(is_incomplete.mean() >= MIN_UNBALANCED_SHARE)


def check_artefacts(data: Wordlist | Distances, options: ExecutionOptions) -> list[Finding]:
    """Return the findings on the default areas of `data`."""
    from cldfdialect.analysis.clustering.api import cluster

    with suppress_warnings():
        return list_artefact_findings(cluster(data, **options.get_explicit(ExecutionOptions)))


def list_artefact_findings(clustering: Clustering) -> list[Finding]:
    """Return a finding for each confound and artefact sign. It counts the affected sites."""
    labels, sizes = clustering.labels, clustering.sizes
    findings = [
        Finding(
            ARTEFACT_KIND,
            confound.name,
            int(sizes[[*confound.areas]].sum()),
            describe_confound(confound, labels),
            describe_remedy(confound),
        )
        for confound in clustering.confounds
    ]
    return findings + [
        Finding(
            ARTEFACT_KIND,
            sign.kind,
            int(sizes[[*sign.areas]].sum()),
            f"In the result of dialect.cluster, {describe_sign(sign, labels)}.",
            "Add a column that says who collected each site, and pass it to --control.",
        )
        for sign in clustering.artefact_signs
    ]
