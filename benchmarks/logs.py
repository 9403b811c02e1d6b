"""`explain` on a large log, beside grep."""

import random
import re

from benchmarks.measure import Bench, Work, measure, ratio, show
from support import ROOT, TPU_INFO


def known_texts() -> list[str]:
    table = (ROOT / "src/doctor/signatures.cc").read_text()
    rows = re.findall(r'(?m)^    \{"(.*?)", k(?:Failure|Aftermath|Notice)', table)
    return [text for row in rows for text in row.split("|")]


def training_lines() -> str:
    numbers = random.Random(1)
    return "".join(
        f"I1226 12:{step % 60:02}:07.{numbers.randrange(10**6):06} 140213 train.py:512] "
        f"completed step: {step}, seconds: {numbers.random():.3f}, "
        f"TFLOP/s/device: {400 * numbers.random():.3f}, loss: {numbers.random():.4f}\n"
        for step in range(50_000)
    )


def explain(bench: Bench) -> None:
    """explain on a 1 GiB log whose last line is the failure"""
    host = bench.make_host()
    texts = host.write("texts", "\n".join(known_texts()) + "\n")
    lines = training_lines()
    with (host.root / "log").open("w") as log:
        while log.tell() < 1 << 30:
            log.write(lines)
        log.write("Barrier timed out\n")
    grep, ours = measure(
        host,
        Work(["env", "LC_ALL=C", "grep", "-F", "-f", texts, log.name], "Barrier", runs=1),
        Work([TPU_INFO, "explain", log.name], "Barrier", runs=1),
        turns=3,
    )
    show("grep -F -f", grep)
    show("tpu-info explain", ours, f"{ratio(ours, grep)} grep's")
