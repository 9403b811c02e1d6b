"""The launch settings form one job on the real engines, on CPU."""

import re
import subprocess
import sys
import textwrap

import pytest

from support import ROOT, TPU_INFO, cloud_overrides, four_workers
from support.host import slice_variables
from support.web import MetadataServer, tpu_attributes

CPU_JAX = {"JAX_PLATFORMS": "cpu", "GLOO_SOCKET_IFNAME": "lo"}
# Each worker adds a digit of its own, so the sum shows that all four took part once.
EXPECTED = [f"{rank} 1111" for rank in range(4)]


@pytest.mark.parametrize(
    "arguments", ["**tpuresolve.launch('jax').jax_arguments", ""], ids=["arguments", "variables"]
)
def test_jax(make_host, closing, arguments):
    source = f"""
        import jax, tpuresolve
        from jax.experimental import multihost_utils
        jax.distributed.initialize({arguments})
        rank = jax.process_index()
        print(rank, int(multihost_utils.process_allgather(jax.numpy.array(10**rank)).sum()))
    """
    # JAX reads the TPU variables only where there is a libtpu, which it need not load.
    env = CPU_JAX | ({} if arguments else {"TPU_LIBRARY_PATH": sys.executable})
    assert four_workers.run(make_host, closing, "jax", [sys.executable], source, env) == EXPECTED


def test_jax_jobs_on_other_chips_run_side_by_side(make_host):
    """One job spans half of each of two hosts, and each host has a one-chip job too."""
    source = """
        import sys, jax
        from jax.experimental import multihost_utils
        jax.distributed.initialize()
        values = multihost_utils.process_allgather(jax.numpy.array(int(sys.argv[1])))
        print(int(values.sum()), flush=True)
        sys.stdin.read()
    """
    jobs = []
    for worker in (0, 1):
        variables = slice_variables("v4-16", ["127.0.1.1", "127.0.1.2"], worker)
        host = make_host("v4", env=variables | CPU_JAX | {"TPU_LIBRARY_PATH": sys.executable})
        script = host.write("job.py", textwrap.dedent(source))
        half = {
            "TPU_VISIBLE_CHIPS": "0,1",
            "TPU_CHIPS_PER_PROCESS_BOUNDS": "1,2,1",
            "TPU_PROCESS_BOUNDS": "2,1,1",
            "TPU_PROCESS_ADDRESSES": "127.0.1.1:8476,127.0.1.2:8476",
            "CLOUD_TPU_TASK_ID": str(worker),
        }
        for flags, env, value in [([], half, 10), (["--chips", str(2 + worker)], {}, 1 + worker)]:
            command = [TPU_INFO, "run", "--for", "jax", *flags, "--", sys.executable, script, value]
            jobs.append(host.start(*command, env=env, stdin=subprocess.PIPE))

    def answer(job):
        return next(line for line in job.stdout if line.strip().isdigit()).strip()

    assert [answer(job) for job in jobs] == ["20", "1", "20", "2"]
    for job in jobs:
        job.stdin.close()
    assert [job.wait(120) for job in jobs] == [0] * 4


def test_jax_finds_the_same_job_aided_as_unaided(make_host, closing):
    metadata = closing(MetadataServer(tpu_attributes("v4-32", four_workers.HOSTS, 2)))
    host = make_host(
        "v4", env=cloud_overrides(metadata.address) | {"TPU_LIBRARY_PATH": sys.executable}
    )
    result = host.run(sys.executable, ROOT / "tests/programs/jax_detection.py", *four_workers.HOSTS)
    assert result.returncode == 0, result.stderr


def test_the_manual_s_loop_stops_all_hosts_at_one_step(make_host, closing):
    page = (ROOT / "docs/slices.md").read_text()
    (loop,) = re.findall(r"(?s)```python\n(from jax.experimental.*?)```", page)
    source = f"""
import itertools, jax, tpuresolve
jax.distributed.initialize(**tpuresolve.launch("jax").jax_arguments)
batches = itertools.count()
step = lambda batch: batch or print("started", flush=True)
save_checkpoint = lambda: print("saved", batch)
{loop}"""
    hosts = four_workers.HOSTS[:2]
    servers = [closing(MetadataServer(tpu_attributes("v4-16", hosts, id_))) for id_ in (0, 1)]
    jobs = [
        make_host("v4", env=cloud_overrides(server.address) | CPU_JAX).start(
            sys.executable, "-c", source
        )
        for server in servers
    ]
    assert all("started\n" in job.stdout for job in jobs)
    servers[1].set("instance/preempted", "TRUE")
    first, second = (job.communicate(timeout=120)[0].splitlines()[-1] for job in jobs)
    assert first == second
    assert first.startswith("saved")


def test_tensorflow(make_host, closing):
    source = """
        import tensorflow as tf
        strategy = tf.distribute.MultiWorkerMirroredStrategy()
        rank = strategy.cluster_resolver.task_id
        values = strategy.run(lambda: tf.constant(10.0**rank))
        print(rank, int(strategy.reduce("SUM", values, axis=None)))
    """
    assert four_workers.run(make_host, closing, "tensorflow", [sys.executable], source) == EXPECTED
