"""Loading of the second wordlist, whose gaps are predicted."""

from dataclasses import replace

import numpy as np

from cldfdialect._utils.log import suppress_warnings
from cldfdialect.analysis.prediction.options import PredictOptions, Targets
from cldfdialect.exceptions import DialectError, format_count, format_list
from cldfdialect.io.readers.load import load_transcriptions
from cldfdialect.model.sites import Sites
from cldfdialect.model.wordlist import Wordlist


def load_targets(targets: Targets, sites: Sites, options: PredictOptions) -> Wordlist:
    """Load `targets`, restricted to the non-excluded `sites` of the training data."""
    # `exclude` and `reference` were applied to `sites`; the site table may define `merge`.
    options = replace(options, exclude=None, reference=None, sites=options.merge and options.sites)
    with suppress_warnings():
        wordlist = load_transcriptions(targets, "`targets`", options)
    title = wordlist.provenance.title
    if unknown := [site for site in wordlist.sites.ids if site not in sites.index]:
        raise DialectError(
            f"`targets` must have the sites of the dataset, but {title} has "
            f"{format_count(len(unknown), 'other site')}: {format_list(unknown)}. "
            "If its sites are the columns, use `transpose=True`."
        )
    indices = np.array([sites.index[site] for site in wordlist.sites.ids])
    wordlist = wordlist.take_sites(~sites.excluded[indices])
    if not len(wordlist.responses):
        raise DialectError(f"{title} has forms only for excluded sites.")
    # A site without forms is predicted, so the warning that it is left out does not apply.
    notes = tuple(
        note for note in wordlist.provenance.notes if not note.startswith("Left out the sites")
    )
    if absent := [
        site for site in sites.get_ids(~sites.excluded) if site not in wordlist.sites.index
    ]:
        notes += (
            f"{title} lacks {format_count(len(absent), 'site')} of the dataset, for which nothing "
            f"is predicted: {format_list(absent)}.",
        )
    return replace(wordlist, provenance=replace(wordlist.provenance, notes=notes))
