"""The same question put to tpuresolve and to the tool that people use today."""

import subprocess
import sys
from collections.abc import Sequence

from benchmarks.measure import Bench, Work, measure, ratio, show
from support import ROOT, TPU_INFO, cloud_overrides, rpc
from support.host import Host, slice_variables
from support.web import MetadataServer, tpu_attributes

GOOGLE = ROOT / "build/google/bin/tpu-info"
POD = [f"127.0.1.{number}" for number in range(1, 5)]


def requests_of(metadata: MetadataServer, host: Host, command: Sequence[object]) -> str:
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
    for others in (0, 300):
        before = f"for i in $(seq {others}); do sleep 900 & done"
        floor, ours, theirs = measure(
            host,
            Work([empty], "", runs=100, before=before),
            Work([TPU_INFO], "/dev/accel3", runs=100, before=before),
            Work([GOOGLE], "Accelerator type: v2", before=before),
        )
        show("empty static program", floor)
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
    ours, theirs = measure(
        host,
        Work([TPU_INFO], "13.33 us", runs=30, before=job),
        Work([GOOGLE], "13.33 us", before=job),
    )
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
    source = f"import tensorflow as tf; print(tf.distribute.cluster_resolver.{count})"
    bare, ours, theirs = measure(
        host,
        Work([sys.executable, "-c", "pass"], "", runs=30),
        Work(
            [sys.executable, "-c", f"import tpuresolve; print(tpuresolve.{count})"],
            "{'TPU': 8}",
            runs=30,
        ),
        Work([sys.executable, "-c", source], "{'TPU':"),
        turns=5,
    )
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
    works = [
        Work([sys.executable, "-c", source], "('127.0.1.1:8482', 4, 2")
        for source in sources.values()
    ]
    for label, work, figures in zip(sources, works, measure(host, *works, turns=5), strict=True):
        show(label, figures, requests_of(metadata, host, work.command))
