"""One module for each `cldfbench dialect.*` subcommand; cldfbench imports them all, always."""
