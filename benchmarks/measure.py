"""Times commands on a made-up host."""

import json
import shlex
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from support.host import Host


@dataclass
class Bench:
    closing: Callable[[Any], Any]
    make_host: Callable[..., Host]


@dataclass
class Figures:
    seconds: float
    peak_mib: float


@dataclass
class Work:
    """A command, run `runs` times a turn, among only the processes that `before` starts.

    Its output must have `expect`, so that a quick failure cannot pass for speed.
    """

    command: Sequence[object]
    expect: str
    runs: int = 2
    before: str = ":"
    pause: float = 0  # Seconds before each run, in which the machine's caches go cold.


def take_turn(host: Host, work: Work) -> Figures:
    line = shlex.join(map(str, work.command))
    timing = f"--runs {work.runs}" + f" --prepare 'sleep {work.pause}'" * (work.pause > 0)
    script = f"""
        {work.before}
        time -f %M -o peak {line} >output 2>&1
        hyperfine -N --ignore-failure {timing} --export-json times {shlex.quote(line)}
    """
    host.run("sh", "-c", script, own_processes=True, cwd=host.root, check=True, timeout=900)
    output = (host.root / "output").read_text()
    if work.expect not in output:
        raise RuntimeError(f"{line} did not print {work.expect!r}: {output}")
    seconds = json.loads((host.root / "times").read_text())["results"][0]["median"]
    return Figures(seconds, int((host.root / "peak").read_text().split()[-1]) / 1024)


def measure(host: Host, *works: Work, turns: int = 15) -> list[Figures]:
    """The median time and peak memory of each. They take turns, as a machine's speed drifts."""
    rounds = [[take_turn(host, work) for work in works] for _ in range(turns)]
    return [
        Figures(
            statistics.median(turn.seconds for turn in taken),
            max(turn.peak_mib for turn in taken),
        )
        for taken in zip(*rounds, strict=True)
    ]


def show(label: str, figures: Figures, *notes: str) -> None:
    row = f"{label:<44}{figures.seconds * 1000:10.2f} ms{figures.peak_mib:8.1f} MiB"
    print("  ".join([row, *notes]), flush=True)


def ratio(larger: Figures, smaller: Figures) -> str:
    return f"{larger.seconds / smaller.seconds:.1f} times"
