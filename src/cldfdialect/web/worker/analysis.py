"""Running one analysis, and writing its result in each format."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cldfdialect
from cldfdialect._utils.log import log
from cldfdialect._utils.options import format_flag, get_spec
from cldfdialect.exceptions import DialectError
from cldfdialect.io.result import Result
from cldfdialect.io.writers.formats import FORMAT_SUFFIXES, get_suffixes
from cldfdialect.model.table import Table

MAX_PREVIEW_ROW_COUNT, MAX_PREVIEW_COLUMN_COUNT = 200, 30
_FIGURE_FORMATS = ("svg", "png", "pdf")


def run_analysis(
    command: str, dataset: str, options: dict[str, Any], output_directory: Path
) -> dict[str, Any]:
    """Call the public function `command`, write its files, and return their description."""
    result: Result = getattr(cldfdialect, command)(dataset, **options)
    arguments = ["cldfbench", f"dialect.{command}", dataset, *_iter_arguments(command, options)]
    writers, files = result.get_writers(), []
    formats = [name for name in writers if FORMAT_SUFFIXES[name][0] in get_suffixes(command)]
    # The report offers its tables and figures for download in its own page.
    for file_format in ["html"] if "html" in writers else formats:
        name = f"{command}{FORMAT_SUFFIXES[file_format][0]}"
        log.info("Writing %s", name)
        try:
            result.write(output_directory / name)
        except DialectError as error:
            log.warning("%s is not available: %s", name, error)
        else:
            files.append({"name": name, "command": shlex.join([*arguments, "--output", name])})
    description: dict[str, Any] = {"files": files}
    if "html" in writers:
        return description | {"areas": _get_report_areas(result)}
    if "svg" not in writers and result.get_plot_inputs().kinds:
        call = ", ".join([repr(dataset), *(f"{name}={value!r}" for name, value in options.items())])
        files += _write_figures(result, command, f"cd.{command}({call})", output_directory)
    tables = [_preview_table(name, table) for name, table in result.get_tables().items()]
    return description | {"text": None if command == "map" else str(result), "tables": tables}


def _iter_arguments(command: str, options: dict[str, Any]) -> Iterator[str]:
    """Yield the command-line arguments that are equivalent to `options`."""
    fields = getattr(cldfdialect, command).options_class.__dataclass_fields__
    for name, value in options.items():
        flag = format_flag(name)
        if value is True:
            yield flag
        elif value is False:
            yield from [] if fields[name].type is bool else [format_flag(f"no_{name}")]
        elif "nargs" in get_spec(fields[name]).argument_settings:
            yield from [flag, *value]
        else:
            for text in value if isinstance(value, list) else [str(value)]:
                yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _write_figures(
    result: Result, command: str, expression: str, output_directory: Path
) -> list[dict[str, str]]:
    """Write the default figure of `result`, which is the value of the Python `expression`."""
    log.info("Drawing the figure")
    files = []
    try:
        figure = result.plot()
        for file_format in _FIGURE_FORMATS:
            name = f"{command}.{file_format}"
            (output_directory / name).write_bytes(figure.render(file_format))
            script = (
                f"import cldfdialect as cd; "
                f"open({name!r}, 'wb').write({expression}.plot().render({file_format!r}))"
            )
            # Double quotes are more readable, and are safe without these characters.
            is_plain = not set(script) & set('"$`\\!')
            quoted_script = f'"{script}"' if is_plain else shlex.quote(script)
            files.append({"name": name, "command": f"python -c {quoted_script}"})
    except DialectError as error:
        log.warning("There is no figure: %s", error)
    return files


def _get_report_areas(report: Any) -> dict[str, list[str]]:
    """Return the site IDs of each area or group that `report` opens on."""
    areas = report.initial_partition.areas
    return {
        label: areas.sites.get_ids(areas.assignment == index)
        for index, label in enumerate(areas.labels)
    }


def _preview_table(name: str, table: Table) -> dict[str, Any]:
    return {
        "name": name,
        "columns": list(table.columns[:MAX_PREVIEW_COLUMN_COUNT]),
        "rows": [row[:MAX_PREVIEW_COLUMN_COUNT] for row in table.rows[:MAX_PREVIEW_ROW_COUNT]],
        "rowCount": len(table.rows),
        "columnCount": len(table.columns),
    }
