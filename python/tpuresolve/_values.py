"""Results: the keys of `tpu-info --json` as typed, immutable attributes."""

from typing import Any, Literal

from tpuresolve import _native
from tpuresolve._deferred import dataclass, field
from tpuresolve._value import Drawn, Value


@dataclass(frozen=True)
class Finding(Drawn):
    """Something worth knowing. Above "info" it has a fix, which is never run for you."""

    code: str
    severity: Literal["info", "warning", "error"]
    message: str
    fix: str | None
    command: str | None = None
    note: str | None = None
    subject: str | None = None

    _renderer = _native.render_finding


@dataclass(frozen=True)
class Holder(Value):
    """A process that has a chip open or holds libtpu's lock."""

    pid: int
    name: str | None
    user: str | None
    age_seconds: int | None
    container: str | None
    relation: Literal["self", "parent", "other"]
    evidence: Literal["device", "lock", "vfio"]
    nodes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Chip(Value):
    """A chip on this host. `available` means that this process would get it, busy or not."""

    pci_address: str
    pci_device: str
    driver: str | None
    nodes: list[str]
    numa_node: int | None
    present: bool
    available: bool
    holders: list[Holder]
    busy: bool | None = None
    available_nodes: list[str] = field(default_factory=list)
    cpus: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class HostCounts(Value):
    """What one host has. Devices are what frameworks count."""

    chips: int | None
    cores: int | None
    devices: int | None


@dataclass(frozen=True)
class SliceCounts(HostCounts):
    """What the whole slice has."""

    hosts: int | None


@dataclass(frozen=True)
class Launch(Value):
    """This process's place in a job. The rank is not JAX's process index."""

    rank: int | None
    world_size: int | None
    coordinator_host: str | None
    hosts: list[str] = field(default_factory=list)
    topology: str | None = None


@dataclass(frozen=True)
class DeviceUsage(Value):
    """Memory and duty cycle, by the runtime's slice-wide device id."""

    device_id: int
    hbm_used_bytes: int | None
    hbm_total_bytes: int | None
    duty_cycle_percent: float | None
    port: int | None = None
    node: str | None = None
    coords: list[int] | None = None


@dataclass(frozen=True)
class Placement(Value):
    """Where a host lies in its slice, which need not follow from its worker id."""

    host: int
    device_ids: list[int]


@dataclass(frozen=True)
class HostSummary(Value):
    """One compared host: where it lies, and how hard it works."""

    host: str
    hostname: str | None
    slice_id: int
    worker_id: int | None
    placement: Placement | None
    duty_cycle_percent: float | None
    hbm_used_bytes: int | None
    idle: bool


@dataclass(frozen=True)
class RemoteDevice(Value):
    """A device of a remote worker, named as the client will see it."""

    name: str
    type: str
    memory_limit_bytes: int


@dataclass(frozen=True)
class RemoteWorker(Value):
    """A remote TensorFlow worker's devices, or why it did not answer."""

    address: str
    devices: list[RemoteDevice]
    error: str | None


@dataclass(frozen=True)
class Tpu(Drawn):
    """The report. An unknown fact is None, and `sources` says what gave the rest."""

    schema: int
    simulated: bool
    architecture: Literal["tpu_vm", "tpu_node", "pathways", "none"]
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
    checked: list[str] = field(default_factory=list)

    passed: bool | None = None
    twisted: bool | None = None
    kind: Literal["node", "queued_resource", "instance", "instance_group"] | None = None
    ssh_command: str | None = None
    timestamp: str | None = None
    hostname: str | None = None
    placement: Placement | None = None
    host_summaries: list[HostSummary] = field(default_factory=list)

    _renderer = _native.render_report
