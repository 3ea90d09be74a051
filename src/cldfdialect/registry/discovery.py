"""Discovery of installed plugins. A broken or conflicting plugin does not affect the others."""

import inspect
import re
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from cldfdialect._utils.log import log
from cldfdialect.exceptions import DialectError, PluginError, check_choice, format_suggestion
from cldfdialect.registry import hooks
from cldfdialect.registry.kinds import METHOD_BY_KIND, get_plugin_kinds

ENTRY_POINT_GROUP = "cldfdialect.plugins"
BUILTIN_PACKAGE = "cldfdialect"


@dataclass(frozen=True)
class InstalledPlugin:
    """A plugin class and the distribution that provides it."""

    kind: str
    name: str
    package: str
    plugin_class: type

    @property
    def full_name(self) -> str:
        return f"{self.package}/{self.name}"

    @property
    def help(self) -> str:
        return inspect.getdoc(self.plugin_class) or ""


@dataclass
class Registry:
    plugins: list[InstalledPlugin] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def filter_plugins(self, kind: str | None, name: str | None) -> list[InstalledPlugin]:
        """Return the plugins of `kind` called `name` or `package/name`. None matches any value."""
        if kind is not None:
            check_choice("kind", kind, list(METHOD_BY_KIND))
        candidates = [plugin for plugin in self.plugins if kind in (None, plugin.kind)]
        matches = [plugin for plugin in candidates if name in (None, plugin.name, plugin.full_name)]
        if name is not None and not matches:
            known_names = sorted({plugin.name for plugin in candidates})
            raise DialectError(
                f'Unknown {kind or "plugin"} "{name}".{format_suggestion(name, known_names)} '
                f"Known: {', '.join(known_names)}."
            )
        return matches

    def get_plugin(self, kind: str, name: str) -> InstalledPlugin:
        """Return the plugin called `name`. In a name conflict, the built-in plugin has priority."""
        matches = self.filter_plugins(kind, name)
        if len(matches) > 1 and matches[0].package != BUILTIN_PACKAGE:
            choices = " or ".join(plugin.full_name for plugin in matches)
            raise DialectError(f'Several packages provide the {kind} "{name}". Specify {choices}.')
        return matches[0]

    def load_entry_point(self, entry_point: EntryPoint, package: str) -> None:
        # A manager for each entry point, since pluggy's own loader stops at the first that fails.
        manager = pluggy.PluginManager("cldfdialect")
        manager.add_hookspecs(hooks)
        try:
            manager.register(entry_point.load())
            manager.check_pending()
            plugin_classes = [
                plugin for hook_result in manager.hook.dialect_plugins() for plugin in hook_result
            ]
            if not plugin_classes:
                raise PluginError("it has no @hookimpl dialect_plugins() that returns a plugin")
        except (Exception, SystemExit) as error:
            self.warnings.append(
                f"The plugins in {entry_point.value} (package {package}) are disabled: "
                f"{type(error).__name__}: {error}"
            )
            return
        for plugin_class in plugin_classes:
            if reason := _get_validation_error(plugin_class):
                self.warnings.append(f"{plugin_class!r} (package {package}) is disabled: {reason}.")
            else:
                kind = get_plugin_kinds(plugin_class)[0]
                self._add_plugin(InstalledPlugin(kind, plugin_class.name, package, plugin_class))

    def _add_plugin(self, plugin: InstalledPlugin) -> None:
        conflicts = [
            existing
            for existing in self.plugins
            if (existing.kind, existing.name) == (plugin.kind, plugin.name)
        ]
        if any(conflict.package == plugin.package for conflict in conflicts):
            self.warnings.append(
                f'{plugin.package} offers the {plugin.kind} "{plugin.name}" twice; '
                "the first is used."
            )
            return
        if conflicts:
            self.warnings.append(
                f"{conflicts[0].package} and {plugin.package} both offer the {plugin.kind} "
                f'"{plugin.name}". To use the latter, say {plugin.full_name}.'
            )
        self.plugins.append(plugin)


def _get_validation_error(plugin_class: Any) -> str | None:
    """Return the reason why `plugin_class` is not a valid plugin, or None."""
    if not inspect.isclass(plugin_class):
        return "dialect_plugins() must return classes"
    name = getattr(plugin_class, "name", None)
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name)):
        return "it needs a class attribute `name` of letters, digits and hyphens"
    if len(get_plugin_kinds(plugin_class)) != 1:
        return f"it needs exactly one of the methods {', '.join(METHOD_BY_KIND.values())}"
    return None


@cache
def get_registry() -> Registry:
    """Return the registry of installed plugins, built-ins first. Load errors are logged once."""
    points = entry_points(group=ENTRY_POINT_GROUP)
    packages = {dist: dist.name for dist in {point.dist for point in points} if dist}
    package_points = [(packages[point.dist], point) for point in points if point.dist]
    plugin_registry = Registry()
    for package, point in sorted(
        package_points, key=lambda item: (item[0] != BUILTIN_PACKAGE, item[0], item[1].name)
    ):
        plugin_registry.load_entry_point(point, package)
    for warning in plugin_registry.warnings:
        log.warning(warning)
    return plugin_registry
