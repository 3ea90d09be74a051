"""Base class of the options dataclasses.

An option is one field of a frozen dataclass. Its validation, its command-line argument, its entry
in the docstring and its provenance record all derive from that field. cldfbench imports every
options module on each call, so these modules must not import NumPy or any other heavy library.
"""

import dataclasses
import inspect
import os
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

from cldfdialect.exceptions import DialectError, check_at_least, check_choice, format_suggestion

type Pathlike = str | os.PathLike[str]
type Selection = Pathlike | Iterable[str]
"""A list of names, or a string or file that selects them."""
type PluginSpec = str | object
"""`NAME`, `NAME:key=value,...`, or a plugin class or instance."""

PLUGIN_METAVAR = "NAME[:key=value,...]"


class OptionSpec(NamedTuple):
    """The metadata of one option. See `declare_option`."""

    description: str
    fallback: object
    choices: Sequence[str] | None
    minimum: int | None
    maximum: int | None
    argument_settings: Mapping[str, Any]


def declare_option(
    description: str,
    default: object = None,
    *,
    fallback: object = None,
    choices: Sequence[str] | None = None,
    minimum: int | None = None,
    maximum: int | None = None,
    **argument_settings: Any,
) -> Any:
    """Return a dataclass field for an option.

    Parameters
    ----------
    description
        The help text. Other options are named in backticks, as in error messages.
    default
        The default in the Python signature.
    fallback
        The value that `Options.get_value` returns for None. An option has a fallback instead of a
        default if setting it explicitly has an effect, such as overriding a saved result.
    choices, minimum, maximum
        The valid values.
    **argument_settings
        Passed to `argparse.ArgumentParser.add_argument`. `aliases` lists further flags.
    """
    spec = OptionSpec(description, fallback, choices, minimum, maximum, argument_settings)
    return dataclasses.field(default=default, metadata={OptionSpec: spec})


def get_spec(field: dataclasses.Field[Any]) -> OptionSpec:
    """Return the metadata of an option."""
    return field.metadata[OptionSpec]


def is_integer_option(field: dataclasses.Field[Any]) -> bool:
    """Return whether `field` is annotated as an integer."""
    return field.type in (int, int | None)


def format_flag(name: str) -> str:
    """Return the command-line flag of the parameter `name`."""
    return f"--{name.replace('_', '-')}"


def describe_option(field: dataclasses.Field[Any]) -> str:
    """Return the description of an option, followed by its default value if it has one."""
    spec = get_spec(field)
    default = spec.fallback if field.default is None else field.default
    return f"{spec.description} Default: {default}." if default else spec.description


@dataclass_transform(frozen_default=True, kw_only_default=True, eq_default=False)
def options_dataclass[T](cls: type[T]) -> type[T]:
    """Make `cls` a frozen dataclass that inherits `Options.__init__`.

    Generating `__init__`, `__repr__` and a docstring for each class would slow down the start of
    every cldfbench command by 3%.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__
    return dataclass(frozen=True, kw_only=True, eq=False, init=False, repr=False)(cls)


@dataclass(frozen=True, kw_only=True, eq=False, init=False)
class Options:
    """Validated options. The options of a step inherit those of the steps that it runs."""

    section: ClassVar[str] = "options"
    """The heading under which the command's help lists the fields that this class declares."""

    def __init__(self, **values: Any) -> None:
        fields = dataclasses.fields(self)
        vars(self).update({field.name: values.pop(field.name, field.default) for field in fields})
        if values:
            raise TypeError(f"{type(self).__name__} has no option {', '.join(values)}.")
        self.__post_init__()

    def __post_init__(self) -> None:
        for name, value in self.get_explicit().items():
            field = self.__dataclass_fields__[name]
            spec = get_spec(field)
            if spec.choices:
                check_choice(name, value, spec.choices)
            if is_integer_option(field):
                if not isinstance(value, Integral):
                    raise DialectError(f"`{name}` must be an integer, not {value!r}.")
                if spec.minimum is not None:
                    check_at_least(name, int(value), spec.minimum)
                if spec.maximum is not None and int(value) > spec.maximum:
                    raise DialectError(f"`{name}` must be at most {spec.maximum:,}, not {value}.")

    @classmethod
    def get_names(cls) -> tuple[str, ...]:
        """Return the names of the options, inherited ones included."""
        return tuple(field.name for field in dataclasses.fields(cls))

    @classmethod
    def iter_sections(cls) -> Iterator[tuple[str, dataclasses.Field[Any]]]:
        """Yield the section and the field of each option, starting with the class's own."""
        remaining = {field.name: field for field in dataclasses.fields(cls)}
        for base in cls.__mro__:
            if issubclass(base, Options):
                for name in inspect.get_annotations(base):
                    if name in remaining:
                        yield base.section, remaining.pop(name)

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """Return the options among `arguments`, the `locals()` of a public function."""
        return cls(**{n: arguments[n] for n in cls.get_names() if arguments[n] is not None})

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        """Return options from a user's mapping, and reject unknown keys."""
        names = cls.get_names()
        for name in values:
            if name not in names:
                raise DialectError(f"Unknown option {name!r}.{format_suggestion(name, names)}")
        return cls(**{name: value for name, value in values.items() if value is not None})

    def get_value(self, name: str) -> Any:
        """Return the value of option `name`, or its fallback if the value is None."""
        value = getattr(self, name)
        return get_spec(self.__dataclass_fields__[name]).fallback if value is None else value

    def get_explicit(self, *classes: type["Options"]) -> dict[str, Any]:
        """Return the options that differ from their defaults, as keyword arguments.

        If `classes` are given, return only the options that one of them has.
        """
        names = {name for cls in classes or [type(self)] for name in cls.get_names()}
        explicit = {}
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            is_default = value is None or (
                type(value) is type(field.default) and value == field.default
            )
            if field.name in names and not is_default:
                explicit[field.name] = value
        return explicit

    def get_record(self, *classes: type["Options"]) -> dict[str, Any]:
        """Return the explicit options of `classes` that are scalars or paths, for provenance."""
        return {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in self.get_explicit(*classes).items()
            if isinstance(value, str | Integral | os.PathLike)
        }

    def reset_options(self, *classes: type["Options"]) -> Self:
        """Return a copy in which the options of `classes` have their defaults."""
        names = self.get_explicit(*classes)
        return dataclasses.replace(self, **{n: self.__dataclass_fields__[n].default for n in names})


def document_options[F: Callable[..., Any]](options_class: type[Options]) -> Callable[[F], F]:
    """Return a decorator that expands `{options}` in a docstring into numpydoc parameters."""

    def decorate(function: F) -> F:
        entries = []
        for _, field in options_class.iter_sections():
            choices = get_spec(field).choices
            type_name = f"{{{', '.join(map(repr, choices))}}}" if choices else _format_type(field)
            entries.append(f"{field.name} : {type_name}, optional")
            entries.append(textwrap.indent(textwrap.fill(describe_option(field), 84), "    "))
        docstring = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = docstring.replace("{options}", "\n".join(entries))
        function.options_class = options_class  # type: ignore[attr-defined]
        return function

    return decorate


def _format_type(field: dataclasses.Field[Any]) -> str:
    text = getattr(field.type, "__name__", "") if isinstance(field.type, type) else str(field.type)
    return text.removesuffix(" | None").replace("collections.abc.", "").replace(" | ", " or ")
