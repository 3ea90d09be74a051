"""The options of `plugins`."""

from cldfdialect._utils.options import (
    PLUGIN_METAVAR,
    Options,
    PluginSpec,
    declare_option,
    options_dataclass,
)


@options_dataclass
class PluginListOptions(Options):
    section = "plugins"

    check: PluginSpec | None = declare_option(
        "Run the conformance checks on this plugin.", metavar=PLUGIN_METAVAR
    )
    kind: str | None = declare_option("Consider only plugins of this kind.", metavar="KIND")
