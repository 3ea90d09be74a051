"""Validation of the options in a request, before they are stored or reach a job."""

import re
from collections.abc import Iterable
from typing import Any

from cldfdialect.exceptions import DialectError
from cldfdialect.web.forms import CODE_EXECUTION_OPTIONS, FormField
from cldfdialect.web.projects import Project

_TYPES_BY_CONTROL: dict[str, tuple[type, ...]] = {
    "flag": (bool,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "lines": (list,),
    "pair": (list,),
}
_FORBIDDEN_SETTING = re.compile(rf"\b(scheduler|{'|'.join(CODE_EXECUTION_OPTIONS)})\s*=")


def validate_options(
    project: Project, options: object, fields: Iterable[FormField]
) -> dict[str, Any]:
    """Return `options` if each is one of `fields`, and has the type that its control produces.

    Paths inside other values, such as `table:file=...` or `@FILE`, are checked by the worker's
    sandbox when they are opened.
    """
    if not isinstance(options, dict):
        raise DialectError("The options must be a JSON object.")
    control_by_name = {field["name"]: field["control"] for field in fields}
    for name, value in options.items():
        if (control := control_by_name.get(name)) is None:
            raise DialectError(f"The option {name!r} is not available here.")
        if type(value) not in _TYPES_BY_CONTROL.get(control, (str,)) or (
            isinstance(value, list) and not all(isinstance(item, str) for item in value)
        ):
            raise DialectError(f"{value!r} is not a valid value of `{name}`.")
        if control == "file":
            check_input_exists(project, value)
        for text in value if isinstance(value, list) else [str(value)]:
            # `compare` parses its values as a shell does, which removes quotes and backslashes.
            if setting := _FORBIDDEN_SETTING.search(re.sub(r"""['"\\]""", "", text)):
                raise DialectError(
                    f'`{name}`: "{setting[1]}" is available only on the command line.'
                )
    return options


def check_input_exists(project: Project, relative_path: object) -> None:
    if not isinstance(relative_path, str) or not project.resolve_input(relative_path).exists():
        raise DialectError(f"The project has no file {relative_path}.")
