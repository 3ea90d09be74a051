"""Checks for sparse or duplicated sites and concepts."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from cldfdialect.io.readers.checks.finding import Finding
from cldfdialect.io.readers.selection import normalize_key
from cldfdialect.model.arrays import Ints, compute_offsets
from cldfdialect.model.wordlist import Wordlist

# With fewer forms, two sites can be identical by chance.
_MIN_DUPLICATE_FORM_COUNT = 20


def count_filled_cells(wordlist: Wordlist) -> tuple[Ints, Ints]:
    """Return the number of attested concepts per site and of attested sites per concept."""
    responses = wordlist.responses
    cells = responses.cell_starts[:-1]
    return (
        np.bincount(responses.site[cells], minlength=len(wordlist.sites)),
        np.bincount(responses.concept[cells], minlength=len(wordlist.concepts)),
    )


def check_coverage(wordlist: Wordlist) -> Iterator[Finding]:
    """Yield findings on empty, sparse and duplicated sites and concepts of `wordlist`."""
    counts_by_site, counts_by_concept = count_filled_cells(wordlist)
    for concept, count in zip(wordlist.concepts.ids, counts_by_concept.tolist(), strict=True):
        location = f'concept "{concept}"'
        if count == 0:
            yield Finding(
                "empty item", concept, 0, location, "No site has it. Fill it in or remove it."
            )
        elif count == 1:
            yield Finding(
                "thin item", concept, 1, location, "Only one site has it. Check its name."
            )
    median = statistics.median(counts_by_site[counts_by_site > 0].tolist())
    for site, count in zip(wordlist.sites.ids, counts_by_site.tolist(), strict=True):
        if count == 0:
            fix = "It has no forms, and is left out. Fill it in or remove it."
            yield Finding("empty site", site, 0, f'site "{site}"', fix)
        elif 2 * count < median:
            fix = f"Most sites have {median:.0f} concepts or more. Add forms, or --exclude it."
            yield Finding("thin site", site, count, f'site "{site}" has {count}', fix)
    yield from _find_duplicate_sites(wordlist)
    yield from find_similar_labels(wordlist.concepts.ids, "concept")


def _find_duplicate_sites(wordlist: Wordlist) -> Iterator[Finding]:
    responses = wordlist.responses
    # NumPy uses radix sort for 16-bit keys, which hold any site index.
    forms = responses.form[np.argsort(responses.site.astype(np.uint16), kind="stable")]
    starts = compute_offsets(np.bincount(responses.site, minlength=len(wordlist.sites)))
    site_by_forms: dict[bytes, str] = {}
    for site, site_forms in zip(wordlist.sites.ids, np.split(forms, starts[1:-1]), strict=True):
        other = site_by_forms.setdefault(site_forms.tobytes(), site)
        if other != site and len(site_forms) >= _MIN_DUPLICATE_FORM_COUNT:
            fix = f'All its forms are those of "{other}". Check for a copied row.'
            yield Finding("identical site", site, len(site_forms), f'site "{site}"', fix)


def find_similar_label_pairs(labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield (first, other) for each of `labels` that differs from an earlier one only in case or
    whitespace.
    """
    labels_by_key = defaultdict(list)
    for label in labels:
        labels_by_key["".join(normalize_key(label).split())].append(label)
    for first, *others in labels_by_key.values():
        for other in others:
            yield first, other


def find_similar_labels(labels: Sequence[str], label_kind: str) -> Iterator[Finding]:
    """Yield a finding for each of `labels` that differs from another only in case or whitespace."""
    for first, other in find_similar_label_pairs(labels):
        fix = (
            f'It counts as another {label_kind} than "{first}". If they are one, write both alike.'
        )
        yield Finding("similar name", other, 1, f'{label_kind} "{other}"', fix)
