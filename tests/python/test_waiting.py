import queue
import signal
import subprocess
import sys
import threading

import pytest

import tpuresolve
from support import cloud_overrides, eventually, faults
from support.web import MetadataServer


@pytest.fixture
def metadata(closing, monkeypatch):
    server = closing(MetadataServer())
    monkeypatch.setenv("GCE_METADATA_HOST", server.address)
    return server


@pytest.mark.parametrize(
    "call", ["resolve(address, timeout=9999)", "wait('preempted')", "PreemptionWatcher().wait()"]
)
def test_ctrl_c_interrupts_a_wait(make_host, closing, metadata, call):
    asked = threading.Event()
    silent = closing(faults.RawServer(lambda connection: (asked.set(), threading.Event().wait(60))))
    # A test run started in the background passes SIGINT on as ignored.
    source = (
        "import signal, tpuresolve; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"address = {silent.address!r}; tpuresolve.{call}"
    )
    process = make_host(env=cloud_overrides(metadata.address)).start(
        sys.executable, "-c", source, stderr=subprocess.PIPE
    )
    eventually(lambda: asked.is_set() or metadata.polls("preempted"), "the wait to begin")
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1].endswith("KeyboardInterrupt\n")


def test_the_gil_is_released_while_waiting(metadata):
    # The server that ends this wait runs on this process's own Python threads.
    metadata.set("instance/preempted", "TRUE")
    assert tpuresolve.wait("preempted", 60) == []


def test_the_watcher_delivers_each_notice_once(metadata):
    notices = queue.Queue()
    with tpuresolve.PreemptionWatcher(notices.put) as watcher:
        eventually(lambda: metadata.polls("preempted"), "a long poll")
        metadata.set("instance/maintenance-event", "MIGRATE_ON_HOST_MAINTENANCE")
        assert notices.get(timeout=60) == tpuresolve.Interruption(
            "maintenance", "MIGRATE_ON_HOST_MAINTENANCE"
        )
        assert not watcher.preempted
        metadata.set("instance/preempted", "TRUE")
        assert notices.get(timeout=60).kind == "preempted"
        assert watcher.preempted
        eventually(lambda: len(metadata.polls("preempted")) > 1, "the next poll")
    assert notices.empty()


def test_a_watcher_that_cannot_watch_says_so(metadata):
    with tpuresolve.PreemptionWatcher() as watcher:
        eventually(lambda: metadata.polls("preempted"), "a long poll")
        assert watcher.problem is None
    del metadata.values["instance/preempted"]
    with tpuresolve.PreemptionWatcher() as watcher:
        eventually(lambda: "cannot be watched" in (watcher.problem or ""), "the refusal")


def test_cancelling_wakes_a_waiter(metadata):
    watcher = tpuresolve.PreemptionWatcher()
    assert watcher.wait(0.01) is None
    threading.Timer(0.1, watcher.cancel).start()
    assert watcher.wait() is None


def test_a_running_watcher_lets_the_process_and_its_forks_exit(make_host, metadata):
    make_host(env=cloud_overrides(metadata.address)).python(
        """
        import os, time, tpuresolve
        watchers = tpuresolve.PreemptionWatcher(print), tpuresolve.PreemptionWatcher()
        time.sleep(0.2)
        if os.fork():
            assert os.wait()[1] == 0
    """,
        timeout=60,
    )
