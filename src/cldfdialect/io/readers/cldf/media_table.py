"""Reader for the recordings that a CLDF MediaTable links to forms."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlparse

import pycldf

from cldfdialect.audio.media import is_url
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.cldf.references import read_concepts, read_sites
from cldfdialect.io.readers.cldf.table import CldfTable
from cldfdialect.io.readers.recordings.directory import AUDIO_SUFFIXES
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.recordings import Recording, Recordings

#: Order of preference if a recording is available in several formats.
PREFERRED_SUFFIXES = (".wav", ".flac", ".aiff", ".aif", ".ogg", ".opus", ".mp3")


@dataclass(frozen=True)
class _AudioFile:
    source: str
    member: str
    name: PurePosixPath

    @property
    def sort_key(self) -> tuple[int, str, str]:
        suffix = self.name.suffix.lower()
        return (*PREFERRED_SUFFIXES, suffix).index(suffix), self.source, self.member


def read_media(dataset: pycldf.Dataset, provenance: Provenance) -> Recordings:
    forms, media = CldfTable.read_optional(dataset, "FormTable"), _read_media_table(dataset)
    audio_by_form = _find_linked_audio(dataset, forms, media) if forms and media else {}
    if forms is None or not audio_by_form:
        raise DialectError(
            f"{provenance.dataset} has no MediaTable that links audio to its forms, which "
            "`acoustic` requires."
        )
    sites, site = read_sites(dataset, forms)
    _, concepts = read_concepts(dataset, forms)
    recordings = [
        Recording(site[row], concept, audio.source, audio.member)
        for row, files in audio_by_form.items()
        for audio in _select_preferred_formats(files)
        for concept in concepts[row]
    ]
    return Recordings.from_takes(recordings, provenance, sites)


def _read_media_table(dataset: pycldf.Dataset) -> CldfTable | None:
    """Read the MediaTable. Datasets before CLDF 1.1 have media.csv without declaring the
    component.
    """
    return CldfTable.read_optional(dataset, "MediaTable") or CldfTable.read_optional(
        dataset, "media.csv"
    )


def _find_linked_audio(
    dataset: pycldf.Dataset, forms: CldfTable, media: CldfTable
) -> dict[int, list[_AudioFile]]:
    """Return the audio files of each FormTable row. The foreign key can be in either table."""
    audio = _read_audio_files(dataset, media)
    audio_by_form = defaultdict(list)
    for form, medium in [
        *_resolve_references(forms, "mediaReference", media),
        *(pair[::-1] for pair in _resolve_references(media, "formReference", forms)),
    ]:
        if medium in audio:
            audio_by_form[form].append(audio[medium])
    return audio_by_form


def _resolve_references(table: CldfTable, term: str, target: CldfTable) -> list[tuple[int, int]]:
    row_by_id = {name: row for row, name in enumerate(target.get_column("id").tolist())}
    pairs = []
    for row, names in enumerate(table.get_list_column(term).tolist()):
        for name in names:
            if name not in row_by_id:
                raise table.make_row_error(row, f'"{name}" is not in {target.location}.')
            pairs.append((row, row_by_id[name]))
    return pairs


def _read_audio_files(dataset: pycldf.Dataset, media: CldfTable) -> dict[int, _AudioFile]:
    urls, members = media.get_column("downloadUrl"), media.get_column("pathInZip")
    types = media.get_column(
        "mediaType" if media.get_column_index("mediaType") is not None else "mimetype"
    )
    template = media.get_schema("id").valueUrl if media.get_schema("id") else None
    audio = {}
    for row in range(len(media)):
        url = urls[row]
        if not url and template:
            url = template.expand(**dict(zip(media.header, media.get_row(row), strict=True)))
        name = PurePosixPath(members[row] or unquote(urlparse(url).path))
        if types[row].lower().startswith("audio/") or name.suffix.lower() in AUDIO_SUFFIXES:
            audio[row] = _AudioFile(_resolve_source(dataset, media, row, url), members[row], name)
    return audio


def _resolve_source(dataset: pycldf.Dataset, media: CldfTable, row: int, url: str) -> str:
    if is_url(url):
        return url
    parts = urlparse(url)
    if not url or parts.scheme not in ("", "file"):
        raise media.make_row_error(
            row, f'"{url}" is neither a path nor an http, https or data URL.'
        )
    # CLDF reads file: URLs relative to the metadata.
    relative_path = parts.path.lstrip("/")
    if is_url(str(dataset.directory)):
        return urljoin(dataset.tablegroup.base, relative_path)
    path = Path(dataset.directory, unquote(relative_path))
    if not path.is_file():
        raise media.make_row_error(
            row, f"there is no file {path}. Fetch the dataset's media first."
        )
    return str(path)


def _select_preferred_formats(files: list[_AudioFile]) -> list[_AudioFile]:
    """Among `files` that differ only in their suffix, keep the preferred format."""
    by_ascending_preference = sorted(files, key=lambda audio: audio.sort_key, reverse=True)
    suffix_by_stem = {audio.name.stem: audio.name.suffix for audio in by_ascending_preference}
    return [audio for audio in files if suffix_by_stem[audio.name.stem] == audio.name.suffix]
