"""Progress bars appear on a terminal or in a notebook, and never in a redirected log."""

import io
import sys

import pytest

from cldfdialect.parallel import execution


class TerminalStream(io.StringIO):
    def isatty(self):
        return True


class NotebookStream(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("stream_class", "expects_bar"),
    [(TerminalStream, True), (NotebookStream, True), (io.StringIO, False)],
)
def test_progress_bar_requires_interactive_stderr(monkeypatch, stream_class, expects_bar):
    stream = stream_class()
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(execution, "PROGRESS_DELAY_SECONDS", -1)
    assert list(execution.track_progress(range(3), 3, "Counting")) == [0, 1, 2]
    assert ("Counting" in stream.getvalue()) == expects_bar
