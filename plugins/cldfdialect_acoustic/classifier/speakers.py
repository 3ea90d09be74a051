"""Assignment of speakers to regions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cldfdialect import DialectError, Recording, Sites, SpeechData, format_count, format_list

#: Column names that identify a speaker, in lower case and without separators.
SPEAKER_COLUMNS = tuple(
    f"{name}{suffix}"
    for name in ("speaker", "spk", "informant", "participant", "talker", "client")
    for suffix in ("id", "", "name")
)
MISSING_VALUES = ("", "?", "-", "na", "n/a", "nan")


@dataclass(frozen=True)
class Speaker:
    name: str
    site: int
    """The index of the speaker's first row in the speaker table."""
    region: str
    takes: tuple[Recording, ...] = ()
    further_sites: tuple[int, ...] = ()
    """The indices of the other rows, if the rows are utterances."""


def find_speakers(speech: SpeechData, column: str = "auto") -> list[Speaker]:
    """Return the speakers who have a region. Without groups, each site is a region.

    Rows with the same value in the speaker `column` become one speaker.
    """
    sites, takes = speech.sites, defaultdict(list)
    for take in speech.recordings.takes if speech.recordings else ():
        # With `groups`, a site is one speaker: its subdirectories may be recording sessions.
        takes[take.site, "" if speech.groups else take.speaker].append(take)
    if speech.groups is None:
        return _group_speakers_by_site(speech, takes)

    speakers, unassigned = [], []
    for site, (name, group) in enumerate(zip(sites.ids, speech.groups.assignment, strict=True)):
        if group < 0:
            unassigned.append(name)
        else:
            speakers.append(Speaker(name, site, speech.groups.labels[group], (*takes[name, ""],)))
    if unassigned:
        speech.note(
            f"Left out {format_count(len(unassigned), 'speaker')} with no metadata or no "
            f"{speech.groups_column or 'region'}: {format_list(unassigned)}."
        )
    return _pool_rows(speakers, _get_speaker_names(speech, speakers, column), speech.note)


def _get_speaker_names(speech: SpeechData, rows: Sequence[Speaker], column: str) -> list[str]:
    """Return the speaker that the data names for each of `rows`, or "" where it names none."""
    if column.casefold() == "none":
        return [""] * len(rows)
    columns = {_normalise_name(n): n for n in speech.sites.columns if n != speech.groups_column}
    for key in SPEAKER_COLUMNS if column.casefold() == "auto" else [_normalise_name(column)]:
        if key in columns:
            cells = (speech.sites.columns[columns[key]][row.site].strip() for row in rows)
            return ["" if cell.casefold() in MISSING_VALUES else cell for cell in cells]
    if column.casefold() != "auto":
        raise DialectError(
            f'classifier: speaker names "{column}", but besides the regions the speaker table '
            f"has these columns: {format_list(list(columns.values())) or 'none'}."
        )
    # The takes' speakers may be session directories, which recur within a row or across regions.
    names_by_row = [{take.speaker for take in row.takes} or {""} for row in rows]
    names = [min(row_names) if len(row_names) == 1 else "" for row_names in names_by_row]
    region_counts = Counter(n for n, _ in set(zip(names, (r.region for r in rows), strict=True)))
    return [name if region_counts[name] == 1 else "" for name in names]


def _normalise_name(column: str) -> str:
    return re.sub(r"[\W_]", "", column.casefold())


def _pool_rows(
    rows: Sequence[Speaker], names: Sequence[str], warn: Callable[[str], None]
) -> list[Speaker]:
    """Merge the `rows` of a region that have equal `names`, so that no split separates them."""
    groups = defaultdict(list)
    for row, name in zip(rows, names, strict=True):
        groups[row.region, name, None if name else row.site].append(row)
    if len(groups) < len(rows):
        warn(
            f"Pooled {len(rows):,} rows into the {len(groups):,} speakers that the data names, so "
            "that no voice is in both the training and the test set. If equal names are different "
            "people, set the classifier's option speaker=none."
        )
    _warn_about_duplicate_names((name for _, name, _ in groups if name), warn)
    return [
        Speaker(
            name if further_rows else first_row.name,
            first_row.site,
            region,
            tuple(take for row in (first_row, *further_rows) for take in row.takes),
            tuple(row.site for row in further_rows),
        )
        for (region, name, _), (first_row, *further_rows) in groups.items()
    ]


def _warn_about_duplicate_names(names: Iterable[str], warn: Callable[[str], None]) -> None:
    if duplicate_names := sorted(name for name, count in Counter(names).items() if count > 1):
        warn(
            "These speakers are in several regions, and count as a different person in each: "
            f"{format_list(duplicate_names)}. Remove any who is one person."
        )


def _group_speakers_by_site(
    speech: SpeechData, takes: dict[tuple[str, str], list[Recording]]
) -> list[Speaker]:
    if len(takes) <= len({site for site, _ in takes}):
        columns = format_list(list(speech.sites.columns))
        raise DialectError(
            "The classifier compares regions of several speakers. "
            "Pass the region column as `groups`"
            + (f" (available: {columns})." if columns else ", and a speaker table as `sites`.")
        )
    _warn_about_duplicate_names((name for _, name in takes), speech.note)
    return [
        Speaker(f"{site}/{name}", speech.sites.index[site], site, tuple(speaker_takes))
        for (site, name), speaker_takes in sorted(takes.items())
    ]


def drop_small_regions(
    speakers: Sequence[Speaker], min_count: int, warn: Callable[[str], None]
) -> list[Speaker]:
    """Return the `speakers` whose region has at least `min_count` speakers."""
    sizes = Counter(speaker.region for speaker in speakers)
    small_regions = [
        f"{region} ({size})" for region, size in sorted(sizes.items()) if size < min_count
    ]
    if len(sizes) - len(small_regions) < 2:
        region_list = format_list([f"{region} ({size})" for region, size in sizes.most_common()])
        raise DialectError(
            f"Too few speakers: the classifier needs two regions with at least {min_count} each "
            f"(min_speakers), but found: {region_list or 'none'}. Merge regions, or add speakers."
        )
    if small_regions:
        warn(
            f"Left out the regions with too few speakers (under {min_count}): "
            f"{format_list(small_regions, 20)}."
        )
    return [speaker for speaker in speakers if sizes[speaker.region] >= min_count]


def build_region_sites(speakers: Sequence[Speaker], sites: Sites) -> Sites:
    """Return the regions as sites, each at the mean location of its located speakers."""
    members = defaultdict(list)
    for speaker in speakers:
        members[speaker.region].append(speaker.site)
    latitude, longitude = np.full((2, len(members)), np.nan)
    for region, rows in enumerate(map(np.array, members.values())):
        if len(located := rows[sites.located[rows]]):
            latitude[region] = sites.latitude[located].mean()
            mean_longitude = np.unwrap(sites.longitude[located], period=360).mean()
            longitude[region] = mean_longitude - 360 * round(mean_longitude / 360)
    # A column that is constant within every region describes the regions, and can serve as `gold`.
    values = {
        name: [{cells[row] for row in rows} for rows in members.values()]
        for name, cells in sites.columns.items()
    }
    constant_columns = {
        name: [min(cells) for cells in by_region]
        for name, by_region in values.items()
        if all(len(cells) == 1 for cells in by_region)
    }
    return Sites.from_ids(
        list(members),
        latitude=latitude,
        longitude=longitude,
        columns=constant_columns,
        outline=sites.outline,
    )
