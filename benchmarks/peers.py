"""The same question put to tpuresolve and to the tool that people use today."""

import subprocess
import sys

from benchmarks.measure import Bench, measure, ratio, show
from support import ROOT, TPU_INFO, cloud_overrides, rpc
from support.host import Host, slice_variables
from support.web import MetadataServer, tpu_attributes

GOOGLE = ROOT / "build/google/bin/tpu-info"
POD = [f"127.0.1.{number}" for number in range(1, 5)]


def requests_of(metadata: MetadataServer, host: Host, command: list[object]) -> str:
    metadata.requests.clear()
    host.run(*command, own_processes=True, check=True)
    return f"{len(metadata.requests)} metadata requests"


def record_libtpu(host: Host) -> None:
    """Without a record of libtpu, Google's tool spends seconds in `pip list`."""
    host.install({"libtpu": "0.0.40"})
    host.env["PYTHONPATH"] = str(host.site_packages)


def idle_host(bench: Bench) -> None:
    """An idle v2-8 that needs no network"""
    host = bench.make_host("v2", env=slice_variables("v2-8"))
    record_libtpu(host)
    empty = host.root / "empty"
    subprocess.run(
        ["cc", "-O2", "-static", "-xc", "-", "-o", empty],
        input=b"int main(void) { return 0; }",
        check=True,
    )
    floor = measure(host, [empty], expect="", runs=1000)
    show("empty static program", floor)
    for others in (0, 300):
        before = f"for i in $(seq {others}); do sleep 900 & done"
        ours = measure(host, [TPU_INFO], expect="/dev/accel3", runs=1000, before=before)
        theirs = measure(host, [GOOGLE], expect="Accelerator type: v2", before=before)
        show(f"tpu-info, {others + 3} processes", ours, f"{ratio(ours, floor)} the empty program")
        show("Google's tpu-info", theirs, f"{ratio(theirs, ours)} ours")


def busy_pod_worker(bench: Bench) -> None:
    """A busy v6e-16 worker, with metadata and metrics"""
    metadata = bench.closing(MetadataServer(tpu_attributes("v6e-16", POD, 2)))
    latencies = [rpc.labelled("buffer-size", "8MB+", counts=[0, 10, 20, 40, 30, 0])]
    metrics = {"megascale.dcn_transfer_latencies.microsecond.cumulative.distribution": latencies}
    bench.closing(rpc.runtime(rpc.usage([8, 9, 12, 13]) | metrics))
    host = bench.make_host("v6e", env=cloud_overrides(metadata.address))
    record_libtpu(host)
    job = "sleep 900 3</dev/vfio/0 4</dev/vfio/1 5</dev/vfio/2 6</dev/vfio/3 &"
    ours = measure(host, [TPU_INFO], expect="13.33 us", runs=200, before=job)
    theirs = measure(host, [GOOGLE], expect="13.33 us", before=job)
    show("tpu-info", ours, requests_of(metadata, host, [TPU_INFO]))
    show(
        "Google's tpu-info",
        theirs,
        requests_of(metadata, host, [GOOGLE]),
        f"{ratio(theirs, ours)} ours",
    )


def python_import(bench: Bench) -> None:
    """Python: import, then num_accelerators()"""
    host = bench.make_host("v2", env=slice_variables("v2-8"))
    count = "TPUClusterResolver('local').num_accelerators()"
    bare = measure(host, [sys.executable, "-c", "pass"], expect="", runs=200)
    ours = measure(
        host,
        [sys.executable, "-c", f"import tpuresolve; print(tpuresolve.{count})"],
        expect="{'TPU': 8}",
        runs=200,
    )
    source = f"import tensorflow as tf; print(tf.distribute.cluster_resolver.{count})"
    theirs = measure(host, [sys.executable, "-c", source], expect="{'TPU':")
    show("bare interpreter", bare)
    show("tpuresolve", ours, f"{ratio(ours, bare)} the bare interpreter")
    show("TensorFlow", theirs, f"{ratio(theirs, ours)} ours")


def launch_settings(bench: Bench) -> None:
    """Rank, size and coordinator on Compute Engine"""
    metadata = bench.closing(MetadataServer(tpu_attributes("v4-32", POD, 2)))
    # JAX looks for a cluster only where there is a libtpu, which it need not load.
    host = bench.make_host(
        "v4", env=cloud_overrides(metadata.address) | {"TPU_LIBRARY_PATH": sys.executable}
    )
    sources = {
        "tpuresolve.launch()": "import tpuresolve; "
        "print(tuple(tpuresolve.launch().jax_arguments.values()))",
        "JAX's cluster detection": "import jax._src.clusters as c; "
        "print(c.ClusterEnv.auto_detect_unset_distributed_params(*[None] * 5, 60))",
    }
    for label, source in sources.items():
        command: list[object] = [sys.executable, "-c", source]
        show(
            label,
            measure(host, command, expect="('127.0.1.1:8482', 4, 2"),
            requests_of(metadata, host, command),
        )
