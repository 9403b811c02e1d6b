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


def measure(
    host: Host, command: Sequence[object], *, expect: str, runs: int = 10, before: str = ":"
) -> Figures:
    """The median time and the peak memory, among only the processes that `before` starts.

    The command's output must have `expect`, so that a quick failure cannot pass for speed.
    """
    line = shlex.join(map(str, command))
    script = f"""
        {before}
        time -f %M -o peak {line} >output 2>&1
        hyperfine -N --ignore-failure --warmup {runs // 10} --runs {runs} \
          --export-json times {shlex.quote(line)}
    """
    host.run("sh", "-c", script, own_processes=True, cwd=host.root, check=True, timeout=900)
    output = (host.root / "output").read_text()
    if expect not in output:
        raise RuntimeError(f"{line} did not print {expect!r}: {output}")
    times = json.loads((host.root / "times").read_text())["results"][0]["times"]
    return Figures(
        statistics.median(times), int((host.root / "peak").read_text().split()[-1]) / 1024
    )


def show(label: str, figures: Figures, *notes: str) -> None:
    row = f"{label:<44}{figures.seconds * 1000:10.2f} ms{figures.peak_mib:8.1f} MiB"
    print("  ".join([row, *notes]), flush=True)


def ratio(larger: Figures, smaller: Figures) -> str:
    return f"{larger.seconds / smaller.seconds:.1f} times"
