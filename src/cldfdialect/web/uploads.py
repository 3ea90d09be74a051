"""Addition of files to a project. A rejected or interrupted upload changes nothing."""

import shutil
from collections.abc import AsyncIterable
from importlib.resources import files
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.archives import open_zip
from cldfdialect.web.projects import DATA_DIRECTORY, Project, remove_path, resolve_inside

MAX_MEMBER_COUNT = 100_000


class SizeLimitError(DialectError):
    """A request or an archive is larger than permitted."""


def check_upload_size(name: str, byte_count: int, max_byte_count: int) -> None:
    if byte_count > max_byte_count:
        raise SizeLimitError(
            f"{name} exceeds the limit of {max_byte_count / 1e6:,.0f} MB. Copy it into the "
            "project's data directory, or start the app with a larger --max-upload."
        )


async def store_upload(
    project: Project, relative_path: str, chunks: AsyncIterable[bytes], max_byte_count: int
) -> str:
    """Store `chunks` at `relative_path`, and return the relative path of the new input.

    A zip archive directly in `data/` is unpacked into a directory with its name. One in a
    subdirectory is a part of a dataset, and is stored as it is.
    """
    target = project.resolve_input(relative_path)
    with project.create_temporary_directory() as directory:
        source, byte_count = directory / target.name, 0
        with source.open("wb") as file:
            async for chunk in chunks:
                byte_count += len(chunk)
                check_upload_size(target.name, byte_count, max_byte_count)
                file.write(chunk)
        if target.suffix.lower() == ".zip" and relative_path.count("/") == 1:
            relative_path = relative_path.removesuffix(target.suffix)
            target = project.resolve_input(relative_path)
            source = await run_in_threadpool(_unpack_archive, source, max_byte_count)
            remove_path(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    return relative_path


def _unpack_archive(path: Path, max_byte_count: int) -> Path:
    """Unpack the visible files of `path` beside it, and return their topmost directory."""
    directory = path.with_name("unpacked")
    try:
        with open_zip(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MAX_MEMBER_COUNT:
                raise SizeLimitError(f"{path.name} has more than {MAX_MEMBER_COUNT:,} files.")
            byte_count = sum(member.file_size for member in members)
            check_upload_size(f"The content of {path.name}", byte_count, max_byte_count)
            for member in members:
                parts = [p for p in member.filename.replace("\\", "/").split("/") if p != "."]
                if ".." in parts or not parts or not parts[0]:
                    raise DialectError(f"{path.name}: {member.filename} is outside the archive.")
                if any(part.startswith(".") or part == "__MACOSX" for part in parts):
                    continue
                target = resolve_inside(directory, "/".join(parts))
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
    except DialectError as error:
        raise type(error)(str(error).replace(str(path), path.name)) from error
    if not directory.exists():
        raise DialectError(f"{path.name} contains no files.")
    children = list(directory.iterdir())
    return children[0] if len(children) == 1 and children[0].is_dir() else directory


def add_demo(project: Project) -> None:
    """Copy the simulated atlas into `project`, as its dataset."""
    dataset = f"{DATA_DIRECTORY}/demo"
    source, stored_results = files("cldfdialect_demo") / "cldf", shutil.ignore_patterns("dialect")
    shutil.copytree(str(source), project.resolve_input(dataset), ignore=stored_results)
    project.write_settings(dataset, {})
