"""Results: the keys of `tpu-info --json` as typed, immutable attributes."""

import dataclasses
import json
import typing
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

from tpuresolve import _native

T = TypeVar("T")


@cache
def _field_types(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _build(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _build(of, value[name]) for name, of in _field_types(kind).items()})
    if typing.get_origin(kind) is list:
        return [_build(typing.get_args(kind)[0], item) for item in value]
    return value


def decode(kind: type[T], value: Any) -> T:
    """Builds `kind` from parsed JSON."""
    return typing.cast(T, _build(kind, value))


@dataclass(frozen=True)
class _Value:
    def to_dict(self) -> dict[str, Any]:
        """The same as plain data, as `tpu-info --json` prints it."""
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class Finding(_Value):
    """Something worth knowing. Above "info" it has a fix, which is never run for you."""

    code: str
    severity: Literal["info", "warning", "error"]
    message: str
    fix: str | None
    command: str | None = None
    note: str | None = None
    subject: str | None = None


@dataclass(frozen=True)
class Holder(_Value):
    """A process that has a chip open or holds libtpu's lock."""

    pid: int
    name: str | None
    user: str | None
    age_seconds: int | None
    container: str | None
    relation: Literal["self", "parent", "other"]
    evidence: Literal["device", "lock"]


@dataclass(frozen=True)
class Chip(_Value):
    """A chip on this host. `available` means that this process would get it, busy or not."""

    pci_address: str
    pci_device: str
    driver: str | None
    nodes: list[str]
    numa_node: int | None
    present: bool
    available: bool
    holders: list[Holder]


@dataclass(frozen=True)
class HostCounts(_Value):
    """What one host has. Devices are what frameworks count."""

    chips: int | None
    cores: int | None
    devices: int | None


@dataclass(frozen=True)
class SliceCounts(HostCounts):
    """What the whole slice has."""

    hosts: int | None


@dataclass(frozen=True)
class Launch(_Value):
    """This process's place in a job. The rank is not JAX's process index."""

    rank: int | None
    world_size: int | None
    coordinator_host: str | None


@dataclass(frozen=True)
class DeviceUsage(_Value):
    """Memory and duty cycle, by the runtime's slice-wide device id."""

    device_id: int
    hbm_used_bytes: int | None
    hbm_total_bytes: int | None
    duty_cycle_percent: float | None


@dataclass(frozen=True)
class RemoteDevice(_Value):
    """A device of a remote worker, named as the client will see it."""

    name: str
    type: str
    memory_limit_bytes: int


@dataclass(frozen=True)
class RemoteWorker(_Value):
    """A remote TensorFlow worker's devices, or why it did not answer."""

    address: str
    devices: list[RemoteDevice]
    error: str | None


@dataclass(frozen=True)
class Tpu(_Value):
    """The report. An unknown fact is None, and `sources` says what gave the rest."""

    schema: int
    simulated: bool
    architecture: Literal["tpu_vm", "tpu_node", "none"]
    local: bool
    platform: Literal["gce", "gke", "colab", "kaggle"] | None
    name: str | None
    project: str | None
    zone: str | None
    state: str | None
    health: str | None
    generation: str | None
    accelerator_type: str | None
    topology: str | None
    wrap: list[bool] | None
    host: HostCounts
    slice: SliceCounts
    num_accelerators: int | None
    worker_id: int | None
    workers: list[str]
    process_hosts: list[str]
    slice_id: int
    num_slices: int
    launch: Launch
    master: str | None
    cluster_spec: dict[str, list[str]]
    logical_devices: list[str]
    gcs_devices: list[str]
    remote_workers: list[RemoteWorker]
    chips: list[Chip]
    usage: list[DeviceUsage]
    packages: dict[str, str]
    host_groups: list[dict[str, Any]]
    sources: dict[str, str]
    findings: list[Finding]
    narrowed_by: str | None = None
    checked: list[str] = dataclasses.field(default_factory=list)

    def __str__(self) -> str:
        return _native.render_report(json.dumps(self.to_dict()), "text")

    def _repr_html_(self) -> str:
        return _native.render_report(json.dumps(self.to_dict()), "html")


@dataclass(frozen=True)
class Device(_Value):
    """A device's place in the slice. `host` numbers blocks of chips, not workers."""

    id: int
    coords: list[int]
    core_on_chip: int
    host: int


@dataclass(frozen=True)
class Topology(_Value):
    """The shape of a slice. It draws itself in a notebook."""

    schema: int
    generation: str
    accelerator_type: str
    topology: str
    wrap: list[bool]
    chip_bounds: list[int]
    chips_per_host_bounds: list[int]
    host_bounds: list[int]
    devices_per_chip: int
    host: HostCounts
    slice: SliceCounts
    devices: list[Device] = dataclasses.field(repr=False)

    def to_svg(self) -> str:
        """A picture of the chips, hosts and links, for light and dark backgrounds."""
        return self._render("svg").decode()

    def to_proto(self) -> bytes:
        """A nominal layout for `tf.tpu.experimental.Topology(serialized=...)`."""
        return self._render("proto")

    def __str__(self) -> str:
        return self._render("text").decode()

    def _repr_html_(self) -> str:
        return self.to_svg()

    def _render(self, form: Literal["svg", "proto", "text"]) -> bytes:
        shape = dataclasses.replace(self, devices=[]).to_dict()
        return _native.render_topology(json.dumps(shape), form)


@dataclass(frozen=True)
class GcsAccess(_Value):
    """Who will reach Cloud Storage, and whether IAM and the VM's scopes let them."""

    schema: int
    identity: str | None
    source: Literal["file", "metadata", "token"]
    credentials_file: str | None
    credentials_type: str | None
    bucket: str | None
    read: bool | None
    write: bool | None
    gcs_devices: list[str]
    findings: list[Finding]


@dataclass(frozen=True)
class MetricTable(_Value):
    """The rows of one metric, or why there are none."""

    name: str
    units: dict[str, str]
    rows: list[dict[str, Any]]
    unavailable: str | None


@dataclass(frozen=True)
class LaunchSettings(_Value):
    """What starts an engine on this host. Put `env` in `os.environ` before importing it."""

    schema: int
    env: dict[str, str]
    coordinator_address: str
    num_processes: int
    process_id: int

    @property
    def jax_arguments(self) -> dict[str, Any]:
        """For `jax.distributed.initialize(**settings.jax_arguments)`."""
        return {
            "coordinator_address": self.coordinator_address,
            "num_processes": self.num_processes,
            "process_id": self.process_id,
        }
