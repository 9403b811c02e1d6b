"""`explain` names the process that failed, among real JAX processes on CPUs."""

import sys

import pytest

from support import free_port

JOB = """
import os, sys, time, jax
from jax._src.distributed import global_state
address, rank, fault = sys.argv[1], int(sys.argv[2]), sys.argv[3]
jax.distributed.initialize(address, 3, rank, cluster_detection_method="deactivate",
                           heartbeat_timeout_seconds=8, shutdown_timeout_seconds=4)
print("completed step: 1", flush=True)
if fault == "exception":
    open("/no/such/shard")
if fault == "kill":
    os.kill(os.getpid(), 9)
if fault == "hang":
    time.sleep(3600)
global_state.client.wait_at_barrier("save", 5000)
"""
# The names tell nothing of the ranks.
NAMES = ["pear", "fig", "lime"]


@pytest.mark.parametrize(
    ("fault", "rank", "words"),
    [
        ("exception", 2, "FileNotFoundError"),
        ("kill", 1, "stops with no error"),
        ("kill", 0, "stops with no error"),
        ("hang", 1, "2 hosts timed out"),
    ],
)
def test_the_process_that_failed_is_named(make_host, fault, rank, words):
    host = make_host(env={"JAX_PLATFORMS": "cpu"})
    script, address = host.write("job.py", JOB), f"127.0.0.1:{free_port()}"
    processes = []
    for number, name in enumerate(NAMES):
        with host.write(f"logs/{name}.log", "").open("w") as log:
            own_fault = fault if number == rank else "none"
            processes.append(
                host.start(
                    sys.executable, script, address, number, own_fault, stdout=log, stderr=log
                )
            )
    assert 0 not in [process.wait(240) for process in processes]
    screen = host.tpu_info("explain", host.root / "logs").stdout
    assert host.report("explain", host.root / "logs")["first"]["host"] == NAMES[rank], screen
    assert words in screen
