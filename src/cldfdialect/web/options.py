"""The options of `dialect.serve`."""

from cldfdialect._utils.options import Options, Pathlike, declare_option, options_dataclass


@options_dataclass
class ServeOptions(Options):
    section = "server"

    port: int | None = declare_option(
        "The port on 127.0.0.1. Default: any free port.", minimum=0, maximum=65535
    )
    projects: Pathlike | None = declare_option(
        "The directory of the projects.", fallback="~/cldfdialect-projects", metavar="DIR"
    )
    max_upload: int | None = declare_option(
        "The largest upload in megabytes, which also limits the unpacked size of a zip archive.",
        fallback=1000,
        minimum=1,
        metavar="MB",
    )
    no_browser: bool = declare_option("Print the address without opening a browser.", False)
