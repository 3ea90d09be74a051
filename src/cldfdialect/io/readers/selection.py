"""Resolution of site selections: names, files, column values and polygons."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from cldfdialect._utils.paths import expand_user_path
from cldfdialect.exceptions import DialectError, format_list, format_suggestion
from cldfdialect.io.readers.geography import MAP_SUFFIXES, read_polygons
from cldfdialect.io.readers.text import read_text
from cldfdialect.model.arrays import Mask
from cldfdialect.model.sites import Sites


def normalize_key(text: str) -> str:
    """Normalize `text` for comparison: strip whitespace, fold case and convert to NFC."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text.strip()).casefold())


class SiteMatcher:
    """Looks up sites by ID, else by name, else by the numeric prefix of the ID."""

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._indexes: list[dict[str, list[int]]] = [defaultdict(list) for _ in range(3)]
        by_id, by_name, by_number = self._indexes
        for site_index, (site, name) in enumerate(zip(sites.ids, sites.names, strict=True)):
            by_id[normalize_key(site)].append(site_index)
            by_name[normalize_key(name)].append(site_index)
            if number := re.match(r"\d+", site):
                by_number[number[0]].append(site_index)

    def find_candidates(self, name: str) -> list[int]:
        """Return the indices of all sites that match `name`."""
        if name in self._sites.index:
            return [self._sites.index[name]]
        key = normalize_key(name)
        return next((index[key] for index in self._indexes if key in index), [])

    def find_index(self, name: str, context: str) -> int:
        """Return the index of the only site that matches `name`. Error messages start with
        `context`.
        """
        indices = self.find_candidates(name)
        if len(indices) > 1:
            choices = format_list(self._sites.get_ids(np.array(indices)))
            raise DialectError(
                f'{context}: "{name}" matches several sites: {choices}. Specify the ID.'
            )
        if not indices:
            raise DialectError(
                f'{context}: there is no site "{name}".{self._format_suggestion(name)}'
            )
        return indices[0]

    def _format_suggestion(self, name: str) -> str:
        indices_by_key = {**self._indexes[1], **self._indexes[0]}
        keys = get_close_matches(normalize_key(name), indices_by_key, 4)
        similar_ids = list(
            dict.fromkeys(self._sites.ids[site] for key in keys for site in indices_by_key[key])
        )
        if similar_ids:
            return f" Did you mean {' or '.join(similar_ids[:4])}?"
        return f" The sites are {format_list(self._sites.ids, 4)}."


def select_sites(
    sites: Sites, spec: str | os.PathLike[str] | Iterable[str], parameter: str
) -> Mask:
    """Return the mask of the sites in `a,b`, `@FILE`, `Column=value[,value]`, a polygon file or
    a list of names.

    `parameter` is the name of the Python parameter that holds `spec`, for error messages.
    """
    matcher = SiteMatcher(sites)
    if isinstance(spec, str | os.PathLike):
        text = os.fspath(spec)
        if not matcher.find_candidates(text):
            if file := get_selection_path(spec):
                return _select_from_file(sites, matcher, file)
            if "=" in text:
                column, _, values = text.partition("=")
                return _select_by_column(sites, column, values, parameter)
            if os.path.isfile(text):  # noqa: PTH113
                raise DialectError(
                    f'`{parameter}`: there is no site "{text}". For the file, write @{text}.'
                )
        names = _split_names(text, matcher)
    else:
        names = [str(name) for name in spec]
    return _make_mask(sites, [matcher.find_index(name, f"`{parameter}`") for name in names])


def get_selection_path(spec: object) -> Path | None:
    """Return the path in a site selection `spec`, or None if it does not refer to a file."""
    if isinstance(spec, os.PathLike):
        return Path(spec)
    if isinstance(spec, str) and (spec.startswith("@") or spec.lower().endswith(MAP_SUFFIXES)):
        return parse_path_argument(spec)
    return None


def parse_path_argument(text: str) -> Path:
    """Convert `text` to a path, removing a leading `@` and expanding `~`.

    The shell does not expand `~` after `@`.
    """
    return expand_user_path(text.removeprefix("@"))


def _select_from_file(sites: Sites, matcher: SiteMatcher, path: Path) -> Mask:
    if path.suffix.lower() in MAP_SUFFIXES:
        import shapely

        if not sites.located.any():
            raise DialectError(
                f"{path} is a polygon, but no site has coordinates. Specify `sites`."
            )
        polygons = read_polygons(path)
        # A polygon across the 180° meridian may be drawn with longitudes beyond it.
        masks = [
            shapely.intersects_xy(polygons, sites.longitude + offset, sites.latitude)
            for offset in (-360, 0, 360)
        ]
        return np.any(masks, axis=0)
    indices = [
        matcher.find_index(name, f"{path}, line {line_number}")
        for line_number, line in enumerate(read_text(path).splitlines(), 1)
        if not line.lstrip().startswith("#") or matcher.find_candidates(line)
        for name in _split_names(line, matcher)
    ]
    return _make_mask(sites, indices)


def _split_names(text: str, matcher: SiteMatcher) -> list[str]:
    """Split `text` at commas, semicolons and tabs, except inside a site name such as "Bergen,
    Noord".
    """
    tokens = re.split(r"([,;\t])", text)
    names, start = [], 0
    while start < len(tokens):
        stops = range(min(len(tokens), start + 9), start + 1, -2)
        joined_names = ((stop, _strip_quotes("".join(tokens[start:stop]))) for stop in stops)
        single_token = start + 1, _strip_quotes(tokens[start])
        stop, name = next(
            ((end, name) for end, name in joined_names if matcher.find_candidates(name)),
            single_token,
        )
        if name:
            names.append(name)
        start = stop + 1
    return names


def _strip_quotes(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def _make_mask(sites: Sites, indices: list[int]) -> Mask:
    mask = np.zeros(len(sites), bool)
    mask[indices] = True
    return mask


def get_site_column(sites: Sites, name: str, parameter: str) -> tuple[str, ...]:
    """Return the site table column `name`, matched case-insensitively. Errors name `parameter`."""
    columns = {"ID": sites.ids, "Name": sites.names, **sites.columns}
    if matches := [column for column in columns if normalize_key(column) == normalize_key(name)]:
        return columns[name if name in matches else matches[0]]
    raise DialectError(
        f'`{parameter}`: the sites have no column "{name}".{format_suggestion(name, columns)} '
        f"Available columns: {', '.join(columns)}."
    )


def _select_by_column(sites: Sites, column: str, values: str, parameter: str) -> Mask:
    cells = get_site_column(sites, column, parameter)
    keys = [normalize_key(cell) for cell in cells]
    requested_values = [values] if normalize_key(values) in keys else values.split(",")
    for value in requested_values:
        if normalize_key(value) not in keys:
            known_values = sorted(set(filter(None, cells)))
            raise DialectError(
                f'`{parameter}`: no site has {column}="{value.strip()}".'
                f"{format_suggestion(value, known_values)} "
                f"The values are: {format_list(known_values, 20) or 'all empty'}."
            )
    return np.isin(keys, [normalize_key(value) for value in requested_values])
