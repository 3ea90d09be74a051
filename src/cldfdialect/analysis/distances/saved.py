"""Reuse of the distances that were saved with a dataset."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.analysis.confounds.control import apply_control, get_recorded_control
from cldfdialect.analysis.distances.options import PRESET_OPTIONS, DistanceOptions, MeasureOptions
from cldfdialect.analysis.distances.preparation import measure_wordlist
from cldfdialect.exceptions import DialectError
from cldfdialect.model.distances import Distances
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.model.saved import get_saved_results
from cldfdialect.model.wordlist import Wordlist

# The saved wordlist already has only the selected concepts, and their weights.
_REAPPLIED_OPTIONS = set(MeasureOptions.get_names()) - {"concepts", "weights"}


def get_recorded_options(provenance: Provenance, names: Collection[str]) -> dict[str, Any]:
    """Return the options among `names` that any step of `provenance` records."""
    options = {name: value for step in provenance.steps.values() for name, value in step.items()}
    implied = PRESET_OPTIONS if "preset" in options else ()
    return {name: value for name, value in options.items() if name in names and name not in implied}


def has_saved_forms(wordlist: Wordlist) -> bool:
    """Return whether the forms are still those of the saved results; `merge` replaces them."""
    saved = get_saved_results(wordlist)
    return bool(saved and saved.wordlist and saved.wordlist.responses is wordlist.responses)


def restore_distances(wordlist: Wordlist, options: DistanceOptions) -> Distances | None:
    """Return the saved matrix, with per-concept distances if the saved method reproduces it."""
    saved = get_saved_results(wordlist)
    if not (saved and saved.distances and saved.wordlist and has_saved_forms(wordlist)):
        return None
    distances = saved.distances
    step = Provenance(steps={"distances": saved.steps.get("distances", {})})
    provenance = wordlist.provenance.merge(step)
    arguments = get_recorded_options(Provenance(steps=saved.steps), {"seed"})
    arguments |= get_recorded_options(step, _REAPPLIED_OPTIONS)
    with (
        suppress(DialectError),
        suppress_warnings(),
    ):  # The plugin may not be installed; see the warning.
        method = DistanceOptions(**arguments, jobs=options.jobs, scheduler=options.scheduler)
        control = get_recorded_control(step)
        recomputed = _recompute(saved.wordlist, method, control)
        if recomputed.sites.ids == distances.sites.ids and _are_close(recomputed, distances):
            if (wordlist.sites.reference != saved.wordlist.sites.reference).any():
                recomputed = _recompute(
                    replace(saved.wordlist, sites=wordlist.sites), method, control
                )
            distances = replace(recomputed, wordlist=wordlist)
    if distances.items is None:
        provenance = emit_warnings(
            provenance,
            "The saved method does not give the saved distances here, so the matrix is taken as "
            "it is, without the distances for each concept. To measure anew, give --measure.",
        )
    sites = wordlist.sites.take(np.isin(wordlist.sites.ids, distances.sites.ids))
    return replace(distances, sites=sites, provenance=provenance).take_sites(sites.counted)


def _recompute(wordlist: Wordlist, method: DistanceOptions, control: str | None) -> Distances:
    distances = measure_wordlist(wordlist, method)
    return distances if control is None else apply_control(distances, control)


def _are_close(recomputed: Distances, saved: Distances) -> bool:
    is_defined = ~np.isnan(recomputed.matrix)  # Clustering has imputed the other saved cells.
    return np.allclose(
        recomputed.matrix[is_defined], saved.matrix[is_defined], rtol=1e-6, atol=1e-12
    )
