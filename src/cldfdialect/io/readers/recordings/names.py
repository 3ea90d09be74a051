"""Parsing of site, item and take number from file names."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from cldfdialect.model.recordings import Recording

_TAKE_NUMBER_PATTERN = re.compile(
    r"(.*[^\W\d_].*?)(?:[-_. ](?:take)?\d{1,2}| ?\(\d{1,2}\))", re.IGNORECASE
)


def split_names(names: Collection[str], known_sites: Collection[str]) -> dict[str, tuple[str, str]]:
    """Split each `SITE_ITEM` name into site and item. The item is empty if the name is only a
    site.

    Both parts can contain underscores (`Den_Haag_ice_cream`). A name is split after the longest
    of `known_sites`, or else where most other names have the same site and item.
    """
    splits = {name: _list_splits(name) for name in names}
    site_counts = Counter(site for candidates in splits.values() for site, _ in candidates)
    item_counts = Counter(
        _strip_take_number(item) for candidates in splits.values() for _, item in candidates
    )
    has_items = max(item_counts.values(), default=0) > 1
    known_keys = {site.casefold() for site in known_sites}

    def score_split(split: tuple[str, str]) -> tuple[int, int, int]:
        site_count, item_count = site_counts[split[0]], item_counts[_strip_take_number(split[1])]
        return min(site_count, item_count), site_count * item_count, len(split[0])

    def choose_split(name: str) -> tuple[str, str]:
        if known_splits := [
            split for split in [*splits[name], (name, "")] if split[0].casefold() in known_keys
        ]:
            return known_splits[-1]
        return max(splits[name], key=score_split) if has_items and splits[name] else (name, "")

    return {name: choose_split(name) for name in names}


def map_takes_to_items(items: Iterable[str]) -> dict[str, str]:
    """Map each name to its item: `word_2` is a second take of `word` if `word` also occurs."""
    names = set(items)
    return {
        name: _strip_take_number(name) if _strip_take_number(name) in names else name
        for name in names
    }


def unify_item_case(recordings: Sequence[Recording]) -> list[Recording]:
    """Unify items that differ only in case, unless one site has both (Essen and essen)."""
    spelling_counts = Counter(
        (site, item.casefold()) for site, item in {(r.site, r.item) for r in recordings}
    )
    contrasting = {item_key for (_, item_key), count in spelling_counts.items() if count > 1}
    item_counts = Counter(recording.item for recording in recordings)
    canonical_items = {
        item.casefold(): item
        for item in sorted(item_counts, key=lambda name: (item_counts[name], name))
    }
    return [
        recording
        if (key := recording.item.casefold()) in contrasting
        else replace(recording, item=canonical_items[key])
        for recording in recordings
    ]


def _list_splits(name: str) -> list[tuple[str, str]]:
    return [
        (name[:index], name[index + 1 :]) for index in range(1, len(name) - 1) if name[index] == "_"
    ]


def _strip_take_number(item: str) -> str:
    match = _TAKE_NUMBER_PATTERN.fullmatch(item)
    return match[1] if match else item
