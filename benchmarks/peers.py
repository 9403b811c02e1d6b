"""The same question put to tpuresolve and to the tool that people use today."""

import platform
import subprocess
import sys
from collections.abc import Sequence

from benchmarks.floor import round_trips
from benchmarks.measure import Bench, Work, measure, ratio, show
from support import ROOT, TPU_INFO, cloud_overrides, rpc
from support.host import Host, slice_variables
from support.web import MetadataServer, tpu_attributes

GOOGLE = ROOT / "build/google/bin/tpu-info"
POD = [f"127.0.1.{number}" for number in range(1, 5)]


def our_commands() -> dict[str, object]:
    """The source build and, if `make dist` has made it, the one-file command."""
    released = ROOT / f"dist/tpu-info-linux-{platform.machine()}"
    if not released.exists():
        print("There is no command in dist/ to measure; `make wheel` makes it.")
        return {"source build": TPU_INFO}
    return {"source build": TPU_INFO, "release file": released}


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
    commands = our_commands()
    for others in (0, 300):
        before = f"for i in $(seq {others}); do sleep 900 & done"
        floor, theirs, *builds = measure(
            host,
            Work([empty], "", runs=100, before=before),
            Work([GOOGLE], "Accelerator type: v2", runs=1, before=before),
            *(Work([each], "/dev/accel3", runs=100, before=before) for each in commands.values()),
            turns=7,
        )
        show(f"empty static program, {others + 3} processes", floor)
        show("Google's tpu-info", theirs)
        for name, ours in zip(commands, builds, strict=True):
            show(name, ours, f"{ratio(ours, floor)} the empty one; Google's {ratio(theirs, ours)}")


def busy_pod_worker(bench: Bench) -> None:
    """A busy v6e-16 worker, with metadata and metrics"""
    metadata = bench.closing(MetadataServer(tpu_attributes("v6e-16", POD, 2)))
    latencies = [rpc.labelled("buffer-size", "8MB+", counts=[0, 10, 20, 40, 30, 0])]
    metrics = {"megascale.dcn_transfer_latencies.microsecond.cumulative.distribution": latencies}
    metrics |= rpc.usage([8, 9, 12, 13])
    bench.closing(rpc.runtime(metrics))
    host = bench.make_host("v6e", env=cloud_overrides(metadata.address))
    record_libtpu(host)
    job = "sleep 900 3</dev/vfio/0 4</dev/vfio/1 5</dev/vfio/2 6</dev/vfio/3 &"
    commands = our_commands()
    least = round_trips(host, metadata.port, list(metrics))
    for pause, runs in [(0, 30), (0.2, 4)]:
        floor, theirs, *builds = measure(
            host,
            Work(least, "answered", runs, job, pause),
            Work([GOOGLE], "13.33 us", runs=1, before=job, pause=pause),
            *(Work([each], "13.33 us", runs, job, pause) for each in commands.values()),
            turns=9,
        )
        show(
            f"Google's tpu-info, runs {pause} s apart",
            theirs,
            requests_of(metadata, host, [GOOGLE]),
        )
        show("the round trips alone", floor, f"Google's {ratio(theirs, floor)}")
        for (name, command), ours in zip(commands.items(), builds, strict=True):
            show(
                name,
                ours,
                requests_of(metadata, host, [command]),
                f"Google's {ratio(theirs, ours)}",
            )


def python_import(bench: Bench) -> None:
    """Python: import, then resolve() or num_accelerators()"""
    host = bench.make_host("v2", env=slice_variables("v2-8"))
    count = "TPUClusterResolver('local').num_accelerators()"
    source = f"import tensorflow as tf; print(tf.distribute.cluster_resolver.{count})"
    resolve = "import tpuresolve; print(tpuresolve.resolve().accelerator_type)"
    bare, report, ours, theirs = measure(
        host,
        Work([sys.executable, "-c", "pass"], "", runs=30),
        Work([sys.executable, "-c", resolve], "v2-8", runs=30),
        Work(
            [sys.executable, "-c", f"import tpuresolve; print(tpuresolve.{count})"],
            "{'TPU': 8}",
            runs=30,
        ),
        Work([sys.executable, "-c", source], "{'TPU':", runs=1),
        turns=5,
    )
    show("bare interpreter", bare)
    show("tpuresolve.resolve()", report, f"{ratio(report, bare)} the bare interpreter")
    show("tpuresolve's resolver", ours, f"{ratio(ours, bare)} the bare interpreter")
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
