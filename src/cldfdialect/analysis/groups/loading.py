"""The wordlist, groups and alignments of the steps that compare groups in aligned forms."""

from dataclasses import replace
from typing import Any

from cldfdialect.analysis.alignment.api import align_wordlist
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.analysis.distances.coverage import check_comparable
from cldfdialect.analysis.groups.options import GroupOptions
from cldfdialect.analysis.groups.resolution import resolve_groups
from cldfdialect.io.readers.load import load_transcriptions
from cldfdialect.io.readers.options import LoadOptions
from cldfdialect.model.alignments import Alignments
from cldfdialect.model.areas import Areas
from cldfdialect.model.distances import Distances
from cldfdialect.model.groups import Groups
from cldfdialect.model.wordlist import Wordlist


def load_wordlist(dataset: Any, command: str, options: LoadOptions) -> Wordlist:
    """Return the transcriptions of `dataset`, which can be an earlier result."""
    source = dataset.distances if isinstance(dataset, Areas) else dataset
    if isinstance(source, Alignments | Distances) and source.wordlist is not None:
        source = source.wordlist
    return load_transcriptions(source, command, options)


def load_groups(dataset: Any, command: str, options: GroupOptions) -> tuple[Wordlist, Groups]:
    """Return the wordlist of `dataset`, and the groups to compare."""
    if isinstance(dataset, Areas) and options.group is None and options.groups is None:
        options = replace(options, groups=dataset)
    wordlist = load_wordlist(dataset, command, options)
    check_comparable(wordlist)
    return wordlist, resolve_groups(wordlist, options)


def resolve_alignments(dataset: object, wordlist: Wordlist, options: AlignerOptions) -> Alignments:
    """Return `dataset` if it contains alignments that no option changes, else align `wordlist`."""
    if (
        isinstance(dataset, Alignments)
        and dataset.wordlist.responses is wordlist.responses
        and not options.get_alignment_options()
    ):
        return replace(dataset, wordlist=wordlist)
    return align_wordlist(wordlist, options)
