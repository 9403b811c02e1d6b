"""How time and memory grow with the size of the host and of the slice."""

import shlex
import sys
from pathlib import Path

from benchmarks.measure import Bench, Work, measure, ratio, show
from support import TPU_INFO, cloud_overrides, faults, rpc
from support.host import slice_variables
from support.web import MetadataServer, tpu_attributes

# Leaves behind that many processes, each with a thousand descriptors.
CROWD = """
import os, sys, time
for _ in range(997):
    os.open("/dev/null", os.O_RDONLY)
for _ in range(int(sys.argv[1])):
    if os.fork() == 0:
        time.sleep(900)
"""


def holder_scan(bench: Bench) -> None:
    """The holder scan"""
    host = bench.make_host("v4", env=slice_variables("v4-8"))
    crowds = [shlex.join([sys.executable, "-c", CROWD, processes]) for processes in ("10", "100")]
    small, large = measure(
        host, *(Work([TPU_INFO], "/dev/accel3", before=crowd) for crowd in crowds)
    )
    show("10,000 open descriptors", small)
    show("100,000 open descriptors", large, ratio(large, small))


def topology(bench: Bench) -> None:
    """topology --json"""
    host = bench.make_host()
    works = [
        Work([TPU_INFO, "topology", f"tpu7x-{2 * chips}", "--json"], f'"id": {2 * chips - 1},')
        for chips in (9216, 92160)
    ]
    small, large = measure(host, *works)
    show("9,216 chips", small)
    show("92,160 chips", large, ratio(large, small))


def slice_check(bench: Bench) -> None:
    """doctor --slice --timeout 2, under a limit of 1,024 descriptors"""
    command = [
        "prlimit",
        "--nofile=1024",
        TPU_INFO,
        "doctor",
        "--slice",
        "--timeout",
        "2",
        "--json",
    ]
    for port, (count, silent) in enumerate(
        [(2304, 0), (23040, 0), (2304, 100), (2304, 2304)], 9000
    ):
        workers = [f"127.1.{number // 250}.{number % 250 + 1}" for number in range(count)]
        for address in ["0.0.0.0"] if silent == count else workers[:silent]:
            bench.closing(faults.black_hole(address, port))
        metadata = bench.closing(MetadataServer(tpu_attributes(f"tpu7x-{8 * count}", workers)))
        host = bench.make_host("7x", env=cloud_overrides(metadata.address))
        work = Work([*command, "--port", port], f"{count - silent} of {count} hosts are up", runs=3)
        (figures,) = measure(host, work, turns=1)
        show(f"{count:,} workers, {silent:,} silent", figures)


def streaming(bench: Bench) -> None:
    """--streaming with live metrics, at 30 frames a second"""
    bench.closing(rpc.runtime(rpc.usage(range(4))))
    host = bench.make_host("v6e", env=slice_variables("v6e-4"))
    host.hold()
    stream = host.start(TPU_INFO, "--streaming", "--rate", "0.01")
    frames = (line for line in stream.stdout if line.startswith("TPU VM"))
    for number, _ in zip(range(1, 10_001), frames, strict=False):
        if number in (100, 1000, 10_000):
            status = dict(
                line.split(":")
                for line in Path(f"/proc/{stream.pid}/status").read_text().splitlines()
            )
            print(f"resident after {number:>6,} frames: {status['VmRSS'].strip()}", flush=True)
