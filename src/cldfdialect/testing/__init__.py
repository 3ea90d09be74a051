"""The conformance kit for plugin authors: call `check_plugin(MyMetric)` in a test."""


def check_plugin(plugin: object, kind: str | None = None) -> None:
    """Assert that a plugin conforms to its protocol.

    Parameters
    ----------
    plugin : str, class or instance
        The plugin, or the `NAME:key=value` of an installed one.
    kind : str, optional
        The kind of plugin. Required only if plugins of two kinds have that name.

    Raises
    ------
    AssertionError
        With each failed check and its remedy.

    Examples
    --------
    >>> from cldfdialect.testing import check_plugin
    >>> check_plugin("unit")
    """
    # Imported late, because every cldfbench call imports `testing.options`.
    from cldfdialect.testing.checks import run_conformance_checks

    __tracebackhide__ = True
    result = run_conformance_checks(plugin, kind)
    if result.failed:
        raise AssertionError(str(result))
