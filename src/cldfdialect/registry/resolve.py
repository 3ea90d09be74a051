"""Resolution of plugin specs to instances, and attribution of errors to plugins."""

import inspect
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from cldfdialect.exceptions import DialectError, PluginError
from cldfdialect.registry.discovery import get_registry
from cldfdialect.registry.kinds import METHOD_BY_KIND, get_plugin_kinds
from cldfdialect.registry.options import format_options, parse_options


def resolve_plugin(kind: str, spec: object) -> Any:
    """Return the plugin instance for `spec`: `NAME`, `NAME:key=value,...`, a class or an
    instance.
    """
    if isinstance(spec, str):
        name, _, text = spec.partition(":")
        plugin_class = get_registry().get_plugin(kind, name.strip()).plugin_class
        with wrap_plugin_errors(plugin_class):
            return plugin_class(
                **parse_options(plugin_class, text.strip(), format_plugin_title(plugin_class))
            )
    if kind not in get_plugin_kinds(spec):
        raise DialectError(
            f"{spec!r} is not a valid {kind}: it has no method {METHOD_BY_KIND[kind]}()."
        )
    with wrap_plugin_errors(spec):
        return spec() if inspect.isclass(spec) else spec


def resolve_plugin_kind(spec: object) -> str:
    """Return the kind of a plugin object, or of the installed plugin that `spec` names."""
    if isinstance(spec, str):
        kinds = sorted(
            {p.kind for p in get_registry().filter_plugins(None, spec.partition(":")[0].strip())}
        )
    elif not (kinds := get_plugin_kinds(spec)):
        raise DialectError(
            f"{spec!r} is not a plugin: it must define one of {', '.join(METHOD_BY_KIND.values())}."
        )
    if len(kinds) > 1:
        raise DialectError(f"{spec} is both {' and '.join(kinds)}. Specify `kind`.")
    return kinds[0]


def get_plugin_name(plugin: Any) -> str:
    plugin_class = plugin if inspect.isclass(plugin) else type(plugin)
    return getattr(plugin, "name", plugin_class.__name__)


def format_plugin_title(plugin: Any) -> str:
    """Return the subject of a message about `plugin`, such as `The metric "npmi"`."""
    return f'The {get_plugin_kinds(plugin)[0]} "{get_plugin_name(plugin)}"'


def format_plugin_spec(plugin: Any, unused: Collection[str] = ()) -> str:
    """Return the `NAME:key=value` spec that reproduces `plugin`, for the provenance."""
    options = format_options(plugin, unused)
    return f"{get_plugin_name(plugin)}:{options}" if options else get_plugin_name(plugin)


@contextmanager
def wrap_plugin_errors(plugin: Any) -> Iterator[None]:
    """Convert unexpected exceptions to a `PluginError` that names `plugin`. Use for every plugin
    call.
    """
    try:
        yield
    except (DialectError, MemoryError):
        raise
    except Exception as error:
        raise PluginError(
            f"{format_plugin_title(plugin)} failed: {type(error).__name__}: {error}"
        ) from error


def make_output_error(plugin: Any, description: str) -> PluginError:
    """Return the error for output that violates the protocol; `description` follows "returned"."""
    return PluginError(f"{format_plugin_title(plugin)} returned {description}.")
