"""The calls that mirror the subcommands of `tpu-info`.

Each releases the GIL while it waits, stops on Ctrl-C, and raises `TpuResolveError`.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypedDict

from tpuresolve import _native
from tpuresolve._errors import InvalidArgumentError
from tpuresolve._values import (
    Finding,
    GcsAccess,
    LaunchSettings,
    MetricTable,
    Topology,
    Tpu,
    decode,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Place(TypedDict, total=False):
    zone: str | None
    project: str | None
    job_name: str
    capture_file: str | os.PathLike[str] | None
    simulate: str | None


class Options(_Place, total=False):
    """The keywords that every call takes."""

    timeout: float | None


def resolve(tpu: str | bytes | None = None, **options: Unpack[Options]) -> Tpu:
    """Says which TPU this is and how to address it. Having none is an answer.

    Args:
        tpu: "local", `grpc://` addresses or a node name. None or "" finds it.
        zone, project: Where to look a name up; by default, this machine's own.
        job_name: The TensorFlow job of remote workers.
        timeout: Seconds for each network step.
        capture_file: Answer from a file made by `capture()`.
        simulate: Answer for a made-up host of this accelerator type.
    """
    return decode(Tpu, json.loads(_native.resolve({"tpu": tpu, **options})))


def inspect(tpu: str | bytes | None = None, **options: Unpack[Options]) -> Tpu:
    """`resolve()`, plus who holds each chip and the devices' memory and duty cycle."""
    return decode(Tpu, json.loads(_native.inspect({"tpu": tpu, **options})))


def topology(
    accelerator_type: str | None = None, topology: str | None = None, **options: Unpack[Options]
) -> Topology:
    """The shape of a type such as "v5p-128", worked out offline; by default, of this slice."""
    return decode(
        Topology, json.loads(_native.topology(accelerator_type or "", topology or "", options))
    )


def doctor(
    tpu: str | bytes | None = None,
    *,
    slice: bool = False,
    port: int | None = None,
    **options: Unpack[Options],
) -> list[Finding]:
    """Says why a job would not start in this process, gravest finding first.

    With `slice`, it also connects to `port` (8482) of every worker.
    """
    search_path = [os.path.abspath(folder) for folder in sys.path]
    keywords = {"tpu": tpu, "python": sys.executable, "python_path": search_path, **options}
    return decode(Tpu, json.loads(_native.doctor(slice, port, keywords))).findings


def metric_names() -> list[str]:
    """The names that `metric()` takes."""
    return _native.metric_names()


def metric(name: str, filter: str | None = None, **options: Unpack[Options]) -> MetricTable:
    """Reads one live metric. `filter` is "percentile:[p50,p90]", on the latency metrics."""
    reply = _native.metric(name, filter or "", {"python": sys.executable, **options})
    return decode(MetricTable, json.loads(reply)["metrics"][0])


def gcs(
    url: str | None = None, *, tpu: str | bytes | None = None, **options: Unpack[Options]
) -> GcsAccess:
    """Says who will reach Cloud Storage and, given `gs://bucket`, what they may do there."""
    return decode(GcsAccess, json.loads(_native.gcs(url or "", {"tpu": tpu, **options})))


def launch(
    engine: Literal["jax", "tensorflow", "torch"] | None = None,
    *,
    chips: Iterable[int] | None = None,
    this_host: bool = False,
    port: int | None = None,
    **options: Unpack[Options],
) -> LaunchSettings:
    """The settings that start `engine` on the slice, on some `chips`, or on this host alone."""
    chosen = [] if chips is None else list(chips)
    if chips is not None and not chosen:
        raise InvalidArgumentError("chips is empty; give None for all.", "INVALID_ARGUMENT")
    plan = _native.launch(engine or "", chosen, this_host, port, options)
    return decode(LaunchSettings, json.loads(plan))


def wait(
    until: Literal["free", "ready", "preempted"],
    timeout: float | None = None,
    *,
    tpu: str | bytes | None = None,
    **options: Unpack[_Place],
) -> list[Finding]:
    """Blocks until the TPU is in that state, and returns notes such as "holders-hidden".

    After `timeout` seconds it raises DEADLINE_EXCEEDED, naming what is in the way.
    """
    notes = json.loads(_native.wait(until, timeout, {"tpu": tpu, **options}))["findings"]
    return [decode(Finding, note) for note in notes]


def capture(tpu: str | bytes | None = None, **options: Unpack[Options]) -> str:
    """What discovery reads here, as JSON without secrets, for a bug report."""
    return _native.capture({"tpu": tpu, "python": sys.executable, **options})
