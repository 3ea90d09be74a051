"""The public function `plugins`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cldfdialect._utils.options import PluginSpec, document_options
from cldfdialect.exceptions import DialectError
from cldfdialect.io.result import Result
from cldfdialect.model.provenance import Provenance
from cldfdialect.model.table import Table
from cldfdialect.registry.discovery import InstalledPlugin, get_registry
from cldfdialect.registry.kinds import METHOD_BY_KIND
from cldfdialect.testing.options import PluginListOptions
from cldfdialect.testing.result import ConformanceResult
from cldfdialect.testing.tables import build_plugin_record, build_plugin_table, format_plugin


@dataclass(frozen=True, repr=False)
class PluginsResult(Result):
    """The installed plugins, as a list or with their options and citations."""

    command = "plugins"

    plugins: tuple[InstalledPlugin, ...]
    is_detailed: bool
    provenance: Provenance

    def to_table(self) -> Table:
        return build_plugin_table(self.plugins)

    def to_dict(self) -> Mapping[str, Any]:
        return {"plugins": [build_plugin_record(plugin) for plugin in self.plugins]}

    def to_text(self) -> str:
        if self.is_detailed:
            return "\n\n\n".join(map(format_plugin, self.plugins))
        return f"{super().to_text()}\n\nFor a plugin's options: cldfbench dialect.plugins NAME"


@document_options(PluginListOptions)
def plugins(
    name: str | None = None,
    *,
    check: PluginSpec | None = None,
    kind: str | None = None,
) -> PluginsResult | ConformanceResult:
    """List the installed plugins, describe one, or check that one conforms to its protocol.

    Parameters
    ----------
    name : str, optional
        Show the help, options and citation of this plugin.
    {options}

    Returns
    -------
    PluginsResult
        The plugins. Its notes name plugins that are broken or whose names conflict. With `check`,
        a `ConformanceResult`.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> "sca" in set(cd.plugins(kind="aligner").to_pandas()["Name"])
    True
    """
    options = PluginListOptions.from_arguments(locals())
    if options.check is not None:
        from cldfdialect.testing.checks import run_conformance_checks

        if name is not None:
            raise DialectError("`check` names the plugin, so no other name can be passed.")
        return run_conformance_checks(options.check, options.kind)
    registry, kinds = get_registry(), list(METHOD_BY_KIND)
    selected = sorted(
        registry.filter_plugins(options.kind, name),
        key=lambda plugin: (kinds.index(plugin.kind), plugin.name),
    )
    provenance = Provenance(notes=tuple(registry.warnings))
    return PluginsResult(tuple(selected), name is not None, provenance)
