"""The registry of output file formats by suffix.

The command line imports this module to build its help, so it must not import NumPy.
"""

from collections.abc import Iterable

FORMAT_SUFFIXES = {
    "tsv": (".tsv",),
    "json": (".json",),
    "xlsx": (".xlsx",),
    "text": (".txt",),
    "l04": (".l04", ".dif"),
    "phylip": (".phy", ".phylip", ".dst"),
    "newick": (".nwk", ".newick"),
    "nexus": (".nex", ".nexus"),
    "npz": (".npz",),
    "png": (".png",),
    "svg": (".svg",),
    "pdf": (".pdf",),
    "tiff": (".tif", ".tiff"),
    "geojson": (".geojson",),
    "html": (".html", ".htm"),
}
"""The suffixes of each format. The format names are the keys of `Result.get_writers`."""

IMAGE_FORMAT_NAMES = ("png", "svg", "pdf", "tiff")
_COMMON_FORMATS = ("tsv", "json", "xlsx", "text")
_COMMAND_FORMATS = {
    "cluster": ("newick", "nexus"),
    "contrast": ("png", "svg", "pdf", "tiff"),
    "distances": ("l04", "phylip", "nexus"),
    "embed": ("npz",),
    "locate": (*IMAGE_FORMAT_NAMES, "geojson"),
    "map": (*IMAGE_FORMAT_NAMES, "geojson"),
    "regress": IMAGE_FORMAT_NAMES,
}


def map_suffixes_to_formats(formats: Iterable[str]) -> dict[str, str]:
    """Return the format name for each suffix of `formats`."""
    return {suffix: name for name in formats for suffix in FORMAT_SUFFIXES[name]}


def get_suffixes(command: str) -> tuple[str, ...]:
    """Return the file suffixes that `--output` accepts for `command`."""
    return tuple(map_suffixes_to_formats((*_COMMAND_FORMATS.get(command, ()), *_COMMON_FORMATS)))
