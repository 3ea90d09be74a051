"""The browser app of `dialect.serve`: an HTTP server that runs the public API in subprocesses."""
