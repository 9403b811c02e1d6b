"""The least time in which any program could get a busy worker's answers from its servers."""

import struct
import subprocess
from collections.abc import Sequence

from support import ROOT, rpc
from support.host import Host
from support.http2 import DATA, END_HEADERS, END_STREAM, HEADERS, SETTINGS

METHOD = "/tpu.monitoring.runtime.RuntimeMetricService/GetRuntimeMetric"
METRIC_CALLS = 8  # As many as the first screen makes.


def frame(stream: int, kind: int, flags: int, payload: bytes) -> bytes:
    return struct.pack(">I", len(payload))[1:] + struct.pack(">BBI", kind, flags, stream) + payload


def metric_calls(names: Sequence[str]) -> bytes:
    fields = {
        ":method": "POST",
        ":scheme": "http",
        ":path": METHOD,
        ":authority": "localhost",
        "content-type": "application/grpc",
        "te": "trailers",
    }
    literal = "".join(f"\0{len(key):c}{key}{len(text):c}{text}" for key, text in fields.items())
    calls = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(0, SETTINGS, 0, b"")
    for index in range(METRIC_CALLS):
        message = rpc.encode({1: names[index] if index < len(names) else "unrecorded"})
        calls += frame(2 * index + 1, HEADERS, END_HEADERS, literal.encode())
        calls += frame(
            2 * index + 1, DATA, END_STREAM, struct.pack(">BI", 0, len(message)) + message
        )
    return calls


def round_trips(host: Host, metadata_port: int, metrics: Sequence[str]) -> list[object]:
    """Builds the program that only makes those requests, and returns its command."""
    command: list[object] = [host.root / "round_trips"]
    source = ROOT / "benchmarks/round_trips.c"
    subprocess.run(["cc", "-O2", "-static", source, "-o", str(command[0])], check=True)
    for index, path in enumerate(["instance/?recursive=true", "project/project-id"]):
        request = f"GET /computeMetadata/v1/{path} HTTP/1.0\r\nMetadata-Flavor: Google\r\n\r\n"
        command += [metadata_port, host.write(f"request{index}", request), 0]
    (host.root / "calls").write_bytes(metric_calls(metrics))
    return [*command, 8431, host.root / "calls", METRIC_CALLS]
