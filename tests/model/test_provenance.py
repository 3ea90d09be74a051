"""Logging, recording and suppression of warnings."""

from threading import Thread

from cldfdialect._utils.log import log, suppress_warnings
from cldfdialect.model.provenance import Provenance, emit_warnings
from cldfdialect.parallel.execution import ExecutionConfig


def test_each_warning_is_logged_and_recorded_once(caplog):
    provenance = emit_warnings(emit_warnings(Provenance(), "a", "a"), "b", "a")
    assert list(provenance.notes) == caplog.messages == ["a", "b"]


def test_suppressed_warnings_are_recorded_but_not_logged(caplog):
    with suppress_warnings():
        with suppress_warnings():
            pass
        provenance = emit_warnings(Provenance(), "inside")
    log.warning("after")
    assert provenance.notes == ("inside",)
    assert caplog.messages == ["after"]


def test_suppression_does_not_affect_other_threads(caplog):
    thread = Thread(target=log.warning, args=["other thread"])
    with suppress_warnings():
        thread.start()
        thread.join()
    assert caplog.messages == ["other thread"]


def test_suppression_covers_worker_threads(caplog):
    with suppress_warnings():
        assert len(list(ExecutionConfig(jobs=2).map(log.warning, ["a", "b"], "Test"))) == 2
    assert not caplog.messages
