"""Streaming, colour and progress, on a real pseudo-terminal."""

import fcntl
import json
import os
import re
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
            # A shell's background job would hand down an ignored Ctrl-C.
            *("env", "--default-signal=INT"),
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


def test_eight_chips_fit_a_small_window_a_wide_one_has_more_history_and_q_quits(make_host, closing):
    host = make_host("v6e", chips=8, env=slice_variables("v6e-8"))
    closing(rpc.runtime(rpc.usage(range(8), 16 * rpc.GIB)))
    host.hold("a-very-long-name")
    terminal = closing(Terminal(host, "--streaming", "--rate", "0.01", env={"NO_COLOR": "1"}))

    def frame_with(part):
        frames = (terminal.read_through("\x1b[J") for _ in range(200))
        frame = next(each for each in frames if part in each)
        return re.sub(r"\x1b\[[?\d]*\w|\r", "", frame).splitlines()

    frame_with("▅" * 15)
    terminal.resize(24, 80)
    lines = frame_with(" " + "▅" * 9 + " ")
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert sum("16.00 / 32.00" in line and "a-very" in line for line in lines) == 8
    assert re.match(r"q quits\. Every [\d.]+ s\. [\d-]{10} [\d:]{8} UTC on ", lines[-1])
    os.write(terminal.screen, b"xq")
    terminal.read_through("\x1b[?1049l")
    assert terminal.process.wait() == 0
    assert termios.tcgetattr(terminal.screen)[3] & termios.ICANON


def test_q_does_not_wait_for_the_next_frame(host, closing):
    terminal = closing(Terminal(host, "--streaming", "--rate", "3600"))
    terminal.read_through("\x1b[J")
    os.write(terminal.screen, b"q")
    terminal.read_through("\x1b[?1049l")
    assert terminal.process.wait() == 0


def test_a_terminal_gets_each_metric_s_unit_and_meaning(host, closing):
    text = closing(Terminal(host, "--list_metrics", env={"NO_COLOR": "1"})).read_through("queued_")
    assert re.search(r"orbax_write_size +GiB +The size of a saved checkpoint", text)
