"""Made-up TPU hosts and loopback servers, for the tests and the benchmarks."""

import os
import socket
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TPU_INFO = os.path.abspath(os.environ.get("TPU_INFO") or Path(sys.executable).with_name("tpu-info"))

# The Makefile unpacks sshd and Prometheus here.
SERVERS = ROOT / "build/servers"
# Nothing listens on the discard port.
NOWHERE = "127.0.0.1:9"


def cloud_overrides(metadata=NOWHERE, api=NOWHERE):
    """The variables that point every Google client at loopback."""
    return {
        "GCE_METADATA_HOST": metadata,
        "GCE_METADATA_IP": metadata,
        "GCE_METADATA_ROOT": metadata,
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_TPU": f"http://{api}/",
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE": f"http://{api}/compute/v1/",
        "STORAGE_EMULATOR_HOST": f"http://{api}",
    }


def require_isolation():
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    if routes:
        raise RuntimeError("This must run under scripts/without-network.")


def eventually(condition, what, seconds=60):
    """Polls until `condition` gives something true, and returns that."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def listens(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
