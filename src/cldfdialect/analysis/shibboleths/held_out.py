"""Cross-validation of clustered areas on held-out words."""

from collections.abc import Sequence

import numpy as np

from cldfdialect._utils.log import log
from cldfdialect.analysis.groups.cross_validation import ReclusteringError
from cldfdialect.analysis.groups.duplicates import find_independent_sites
from cldfdialect.analysis.groups.folds import (
    Reclusterer,
    find_best_match,
    get_item_ids,
    split_folds,
)
from cldfdialect.analysis.shibboleths.model import GroupShibboleths, HeldOutTest
from cldfdialect.analysis.shibboleths.ranking import have_significant_words
from cldfdialect.model.arrays import Ints, Mask
from cldfdialect.model.distances import Distances
from cldfdialect.parallel.execution import ExecutionConfig


def cross_validate_areas(
    areas: Sequence[tuple[GroupShibboleths, Reclusterer]],
    distances: Distances,
    run: ExecutionConfig,
    strata: Ints | None = None,
) -> list[HeldOutTest]:
    """Return, for each of `areas`, whether held-out words mark it in both folds."""
    ids, data = distances.sites.ids, distances.wordlist or distances
    site_indices = [data.sites.index[site] for site in ids]
    is_independent = find_independent_sites(distances)
    passes = np.ones(len(areas), bool)
    errors: dict[Reclusterer, str] = {}
    for fold in split_folds(get_item_ids(data)):
        matches: dict[int, Mask] = {}
        for position, (area, reclusterer) in enumerate(areas):
            if reclusterer in errors:
                continue
            try:
                assignment = reclusterer(fold)[site_indices]
            except ReclusteringError as error:
                errors[reclusterer] = str(error)
                continue
            masks = [assignment == area_index for area_index in np.unique(assignment)]
            matches[position] = masks[find_best_match(np.isin(ids, area.sites), masks)]
        if matches:
            unique_masks, inverse = np.unique([*matches.values()], axis=0, return_inverse=True)
            held_out = distances.take_items(~fold)
            is_marked = have_significant_words(
                held_out, list(unique_masks), is_independent, run, strata
            )
            passes[[*matches]] &= is_marked[inverse]
    for message in dict.fromkeys(errors.values()):
        log.warning(f"The test on held-out concepts could not run. {message}")
    return [
        HeldOutTest(bool(passed) and reclusterer not in errors, errors.get(reclusterer))
        for (_, reclusterer), passed in zip(areas, passes, strict=True)
    ]
