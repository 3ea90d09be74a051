"""The pairwise alignments and costs that make up the distance between two sites."""

from collections.abc import Sequence

from cldfdialect.analysis.alignment.result import PairResult
from cldfdialect.analysis.distances.options import DistanceOptions
from cldfdialect.analysis.distances.pair import compare_site_pair
from cldfdialect.analysis.distances.preparation import prepare_comparison
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset, load
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.io.readers.selection import SiteMatcher
from cldfdialect.model.wordlist import Wordlist


def align_site_pair(dataset: Dataset, pair: Sequence[str], options: DistanceOptions) -> PairResult:
    """Align each concept's forms at the two sites in `pair`, as `distances` does."""
    wordlist = load(dataset, **options.get_explicit(LoadOptions))
    if not isinstance(wordlist, Wordlist) or options.acoustic:
        raise DialectError("`pair` shows the forms behind a distance, so it requires a wordlist.")
    if isinstance(pair, str) or len(pair) != 2:
        raise DialectError(f"`pair` takes two sites, not {pair!r}.")
    sites, matcher = wordlist.sites, SiteMatcher(wordlist.sites)
    first, second = (matcher.find_index(str(name), "`pair`") for name in pair)
    if first == second:
        raise DialectError(f"`pair` names {sites.ids[first]} twice. Pass two different sites.")
    for index in (first, second):
        if sites.excluded[index]:
            raise DialectError(f"`pair`: {sites.ids[index]} is excluded, or has no forms.")
    wordlist, comparison = prepare_comparison(wordlist, options)
    return PairResult.from_model(
        compare_site_pair(comparison, sites.ids[first], sites.ids[second], wordlist.provenance)
    )
