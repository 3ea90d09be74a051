"""An audit hook that confines a job to its project directory, without network access.

Paths and URLs occur in options, plugin options, CLDF metadata and manifests, so they are checked
where they are used. The hook constrains data, not code: installed plugins are trusted.
"""

import errno
import os
import re
import sys
from pathlib import Path
from typing import Any

import platformdirs

import cldfdialect
from cldfdialect.exceptions import DialectError
from cldfdialect.registry.discovery import get_registry

_NETWORK_EVENTS = frozenset(
    f"socket.{name}"
    for name in ("connect", "getaddrinfo", "gethostbyaddr", "gethostbyname", "sendmsg", "sendto")
)
_PATH_EVENTS = frozenset({"open", "os.listdir", "os.scandir"})
_SYSTEM_FILE = re.compile(
    r"/proc/(cpuinfo|meminfo|stat|\d+/(cgroup|maps|stat|statm|status))"
    r"|/sys/(fs/cgroup|devices/system/cpu)/.*|/dev/(null|urandom)|/etc/(.*/)?mime\.types"
    r"|/.*/zoneinfo/.*"
)
"""Descriptions of the hardware and other system tables, which libraries read."""
_FONT_SUFFIXES = (".ttf", ".ttc", ".otf", ".afm")
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR
_DENIAL_MESSAGE = "The app does not use files outside the project"


def install_sandbox(project_directory: Path) -> None:
    """Deny network access, and file access outside `project_directory` and the installation."""
    project_directory = project_directory.resolve()
    cache_directories, code_directories = _list_cache_directories(), _list_code_directories()

    def is_permitted(path: Path, is_listing: bool, is_write: bool) -> bool:
        if path.is_relative_to(project_directory):
            return True
        if any(map(path.is_relative_to, cache_directories)) or str(path) == os.devnull:
            return True
        if any(map(path.is_relative_to, code_directories)):
            # The directory of all projects may lie below a directory on the import path.
            is_other_project = path.is_relative_to(project_directory.parent) and any(
                map(project_directory.is_relative_to, filter(path.is_relative_to, code_directories))
            )
            return not is_other_project and (not is_write or "__pycache__" in path.parts)
        if is_listing:
            return any(part.lower() in ("fonts", ".fonts") for part in path.parts)
        is_font = path.suffix.lower() in _FONT_SUFFIXES
        return not is_write and (is_font or bool(_SYSTEM_FILE.fullmatch(str(path))))

    def check_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _NETWORK_EVENTS:
            raise DialectError(
                "The data or an option refers to a URL or another host, and the app does not use "
                "the network. Download the files, and add them to the project."
            )
        if event in _PATH_EVENTS and not isinstance(arguments[0], int):
            name = os.fsdecode(arguments[0] or ".")
            is_write = event == "open" and bool(arguments[2] & _WRITE_FLAGS)
            if not is_permitted(Path(os.path.realpath(name)), event != "open", is_write):
                raise PermissionError(errno.EACCES, _DENIAL_MESSAGE, name)

    sys.addaudithook(check_event)


def _list_code_directories() -> list[Path]:
    """Return the directories of Python, the libraries, and plugins installed as editable."""
    packages = {
        plugin.plugin_class.__module__.partition(".")[0] for plugin in get_registry().plugins
    }
    directories = [*sys.path, *cldfdialect.__path__]
    for package in packages:
        directories += getattr(sys.modules[package], "__path__", ())
    return [Path(directory).resolve() for directory in directories]


def _list_cache_directories() -> list[Path]:
    """Return the caches of compiled code, fonts and speech models, and matplotlib's settings."""
    home, environment = Path.home(), os.environ
    cache_home = Path(environment.get("XDG_CACHE_HOME") or home / ".cache")
    directories = [
        environment.get("NUMBA_CACHE_DIR"),
        environment.get("PYTHONPYCACHEPREFIX"),
        environment.get("MPLCONFIGDIR"),
        environment.get("HF_HUB_CACHE"),
        Path(environment.get("HF_HOME") or cache_home / "huggingface") / "hub",
        platformdirs.user_cache_dir("numba", appauthor=False),
        platformdirs.user_cache_dir("lingpy", appauthor=False),
        platformdirs.user_config_dir("matplotlib", appauthor=False),
        cache_home / "lingpy",
        cache_home / "matplotlib",
        home / ".matplotlib",
    ]
    return [Path(directory).resolve() for directory in directories if directory]
