"""The device lists that `TPUStrategy` asks a resolver for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sized
from typing import Any, NamedTuple

from tpuresolve import _native
from tpuresolve._errors import TpuResolveError


class DeviceAttributes(NamedTuple):
    """A device by its full name."""

    name: str
    device_type: str
    memory_limit_bytes: int = 0
    incarnation: int = 0


class TPUSystemMetadata(NamedTuple):
    """The same fields as `tf.tpu.experimental.TPUSystemMetadata`."""

    num_cores: int
    num_hosts: int
    num_of_cores_per_host: int
    topology: None
    devices: tuple[DeviceAttributes, ...]


class DeviceDetails(NamedTuple):
    """The TPU indices of each task, all as text, and their total."""

    device_map: dict[str, list[str]]
    total_cores: int


def group_by_task(devices: Iterable[Any]) -> DeviceDetails:
    """Sorts the TPU devices among `devices`, which have a `name`, into their tasks."""
    by_task: dict[str, list[str]] = defaultdict(list)
    for device in devices:
        if match := re.search(r"task:(\d+)/(?:.*/)?device:TPU:(\d+)$", device.name):
            by_task[match[1]].append(match[2])
    return DeviceDetails(by_task, sum(map(len, by_task.values())))


def common_count(by_task: Mapping[Any, Sized]) -> int:
    """The number of devices that every task has; RuntimeError if they differ."""
    counts = {len(devices) for devices in by_task.values()}
    if len(counts) != 1:
        raise RuntimeError(f"TPU cores on each device is not the same. Devices: {dict(by_task)}")
    return counts.pop()


def _local_devices(accelerators: int) -> list[DeviceAttributes]:
    counts = {"CPU": 1, "TPU": accelerators, "TPU_SYSTEM": min(accelerators, 1)}
    return [
        DeviceAttributes(_native.local_device_name(kind, index), kind)
        for kind, count in counts.items()
        for index in range(count)
    ]


def _remote_devices(job: str, addresses: list[str]) -> list[DeviceAttributes]:
    report = _native.resolve(tpu=",".join(addresses), job_name=job)
    devices = []
    for worker in report.remote_workers:
        if worker.error:
            raise TpuResolveError(f"The worker at {worker.address} {worker.error}.", "UNAVAILABLE")
        devices += [
            DeviceAttributes(each.name, each.type, each.memory_limit_bytes)
            for each in worker.devices
        ]
    # Jobs come in alphabetical order, and the client is one of them.
    return _local_devices(0) + devices if job > "localhost" else devices + _local_devices(0)


def query(job: str, addresses: list[str]) -> TPUSystemMetadata:
    """Asks the workers at `addresses` or, if there are none, counts the local chips."""
    devices = (
        _remote_devices(job, addresses)
        if addresses
        else _local_devices(_native.count_local_accelerators())
    )
    by_task, total = group_by_task(devices)
    return TPUSystemMetadata(
        total, len(by_task), common_count(by_task) if total else 0, None, tuple(devices)
    )
