"""Streaming, colour and progress, on a real pseudo-terminal."""

import fcntl
import json
import os
import select
import signal
import struct
import termios

import pytest

from support import TPU_INFO, rpc
from support.host import slice_variables


class Terminal:
    def __init__(self, host, *arguments, env=None):
        self.screen, self.device = os.openpty()
        self.resize(40, 100)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.device)
        self.process = host.start(
            "setsid",
            "--ctty",
            TPU_INFO,
            *arguments,
            env={"TERM": "xterm"} | (env or {}),
            start_new_session=False,
            **streams,
        )

    def resize(self, rows, columns):
        fcntl.ioctl(self.screen, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def read_through(self, marker):
        seen = b""
        while not seen.endswith(marker.encode()):
            assert select.select([self.screen], [], [], 60)[0], seen
            seen += os.read(self.screen, 1)
        return seen.decode()

    def echoes(self):
        return bool(termios.tcgetattr(self.screen)[3] & termios.ECHO)

    def close(self):
        os.close(self.screen)
        os.close(self.device)


@pytest.fixture
def host(make_host):
    return make_host("v5e", env=slice_variables("v5e-4"))


def test_colour_is_for_terminals_without_no_color(host, closing):
    assert "\x1b[1mTPU VM" in closing(Terminal(host)).read_through("metrics")
    assert "\x1b" not in closing(Terminal(host, env={"NO_COLOR": "1"})).read_through("metrics")


def test_streaming_redraws_on_a_resize_and_restores_the_terminal(host, closing):
    terminal = closing(Terminal(host, "--streaming", "--rate", "3600"))
    first = terminal.read_through("\x1b[J")
    assert first.startswith("\x1b[?1049h")
    assert "\x1b[2J" not in first
    assert not terminal.echoes()
    terminal.resize(5, 50)
    small = terminal.read_through("\x1b[J")
    assert (small.count("\n"), small[:3]) == (4, "\x1b[H")
    os.write(terminal.screen, b"\x03")
    assert "\x1b[?25h" in terminal.read_through("\x1b[?1049l")
    assert terminal.process.wait() == 0
    assert terminal.echoes()


def test_a_notebook_s_terminal_gets_frames_one_after_another(host, closing):
    terminal = closing(
        Terminal(
            host, "--streaming", "--rate", "0.05", env={"JPY_PARENT_PID": "1", "NO_COLOR": "1"}
        )
    )
    assert "\x1b" not in terminal.read_through("TPU VM") + terminal.read_through("TPU VM")


def test_json_lines_follow_a_job_that_stops_and_restarts(host):
    stream = host.start(TPU_INFO, "--streaming", "--rate", "0.05", "--json")
    usages = (
        [device["hbm_used_bytes"] for device in json.loads(line)["usage"]] for line in stream.stdout
    )
    for used in (1, 2):
        runtime = rpc.runtime(rpc.usage([0], used))
        assert [used] in usages
        runtime.close()
        assert [] in usages
    stream.send_signal(signal.SIGTERM)
    stream.stdout.read()
    assert stream.wait() == 0


def test_frames_ends_a_stream(host):
    assert (
        host.tpu_info("--streaming", "--rate", "0.01", "--frames", "3").stdout.count("TPU VM") == 3
    )


def test_waiting_shows_progress_on_a_terminal(host, closing):
    host.hold()
    assert "Waiting (" in closing(Terminal(host, "wait", "--until", "free")).read_through("train")
