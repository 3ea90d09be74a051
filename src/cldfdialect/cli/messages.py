"""Translation of parameter names in messages from their Python form to command-line flags."""

import re
from collections.abc import Container, Iterator

from cldfdialect._utils.options import Options, format_flag

_PARAMETER = re.compile(r"`([a-z_]+)(?:=([^`]*))?`")


def translate_parameters(message: str, names: Container[str] | None = None) -> str:
    """Replace each option that `message` quotes in backticks by its flag.

    For example, "`data='numbers'`" becomes "--data numbers", and "`symbols=False`" becomes
    "--no-symbols". Other text in backticks is unchanged. `names` are the options to translate;
    by default, those of all commands.
    """
    if names is None and "`" in message:
        names = {"format", *_iter_option_names(Options)}

    def translate_match(match: re.Match[str]) -> str:
        name, value = match.groups()
        if not names or name not in names:
            return match[0]
        if value in (None, "True"):
            return format_flag(name)
        if value == "False":
            return format_flag(f"no_{name}")
        is_quoted_word = re.fullmatch(r"""(['"])\S+\1""", value)
        return f"{format_flag(name)} {value[1:-1] if is_quoted_word else value}"

    return _PARAMETER.sub(translate_match, message)


def _iter_option_names(options_class: type[Options]) -> Iterator[str]:
    yield from options_class.get_names()
    for subclass in options_class.__subclasses__():
        yield from _iter_option_names(subclass)
