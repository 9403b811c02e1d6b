"""The shape of a slice, worked out offline."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from tpuresolve import _native
from tpuresolve._options import Options
from tpuresolve._value import Value, decode
from tpuresolve._values import HostCounts, SliceCounts

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Device(Value):
    """A device's place in the slice. `host` numbers blocks of chips, not workers."""

    id: int
    coords: list[int]
    core_on_chip: int
    host: int


@dataclass(frozen=True)
class Link(Value):
    """A link between the chips at two coordinates. `axis` is 0, 1 or 2, for x, y or z."""

    source: list[int]
    target: list[int]
    axis: int
    wraps: bool


@dataclass(frozen=True)
class PeakFlops(Value):
    """Operations a second; None where the chip lacks the type or no figure is known."""

    bf16: float | None = None
    int8: float | None = None
    fp8: float | None = None
    int4: float | None = None
    fp4: float | None = None


@dataclass(frozen=True)
class ChipFigures(Value):
    """One chip: its memory (HBM), its links (ICI) and its network (DCN), one way."""

    hbm_bytes: int | None = None
    hbm_usable_bytes: int | None = None
    hbm_bytes_per_second: float | None = None
    peak_flops: PeakFlops = PeakFlops()
    ici_links: int | None = None
    ici_link_bytes_per_second: float | None = None
    dcn_bytes_per_second: float | None = None


@dataclass(frozen=True)
class Capacity(Value):
    """The memory and speed of one device, or of a whole slice."""

    hbm_bytes: int | None = None
    hbm_bytes_per_second: float | None = None
    peak_flops: PeakFlops = PeakFlops()


@dataclass(frozen=True)
class SliceNames(Value):
    """What other tools call a slice."""

    gke_accelerator: str | None = None
    machine_type: str | None = None
    runtime_version: str | None = None
    image_family: str | None = None
    device_kind: str | None = None
    pathways: str | None = None
    compile_only: str | None = None


@dataclass(frozen=True)
class Topology(Value):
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
    # Made when it is first read. The other fields decide it.
    devices: list[Device] = dataclasses.field(repr=False, compare=False)
    twisted: bool = False
    offered: bool = True
    num_links: int = 0
    diameter: int = 0
    bisection_links: int = 0
    chip: ChipFigures = ChipFigures()
    per_device: Capacity = Capacity()
    per_slice: Capacity = Capacity()
    names: SliceNames = SliceNames()
    links: list[Link] | None = dataclasses.field(default=None, repr=False)
    num_slices: int = 1
    this_slice: int | None = None
    this_host: int | None = None

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> list[Device]:
            if name != "devices":
                raise AttributeError(f"'Topology' object has no attribute {name!r}")
            devices = [Device(**row) for row in json.loads(self._render("json"))["devices"]]
            return vars(self).setdefault(name, devices)

    def neighbors(self, device_id: int) -> list[int]:
        """The ids of the devices on the chips that are one link from this device's."""
        return _native.neighbors(self._outline(), device_id)

    def hops(self, from_id: int, to_id: int) -> int:
        """The links on a shortest path. Two devices of one chip are 0 apart."""
        return _native.hops(self._outline(), from_id, to_id)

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

    def _render(self, form: Literal["svg", "proto", "text", "json"]) -> bytes:
        return _native.render_topology(
            self._outline(links=None if self.links is None else []), form
        )

    def _outline(self, **more: object) -> str:
        """As JSON, the fields from which the core works out the others."""
        names = (
            "generation",
            "chip_bounds",
            "wrap",
            "twisted",
            "num_slices",
            "this_slice",
            "this_host",
        )
        outline = {name: getattr(self, name) for name in names}
        return json.dumps(outline | {"host": {"chips": self.host.chips}} | more)


def topology(
    accelerator_type: str | None = None,
    topology: str | None = None,
    *,
    twisted: bool = False,
    slices: int | None = None,
    links: bool = False,
    **options: Unpack[Options],
) -> Topology:
    """The shape of a type such as "v5p-128", worked out offline; by default, of this slice.

    `links=True` fills in the list of links.
    """
    found = _native.topology(accelerator_type or "", topology or "", twisted, slices or 0, options)
    fields: dict[str, Any] = json.loads(found) | {"devices": None, "links": None}
    if links:
        listed = _native.render_topology(json.dumps(fields | {"links": []}), "json")
        fields["links"] = json.loads(listed)["links"]
    shape = decode(Topology, fields)
    del vars(shape)["devices"]
    return shape
