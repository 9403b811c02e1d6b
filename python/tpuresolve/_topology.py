"""The shape of a slice, worked out offline."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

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


def topology(
    accelerator_type: str | None = None, topology: str | None = None, **options: Unpack[Options]
) -> Topology:
    """The shape of a type such as "v5p-128", worked out offline; by default, of this slice."""
    return decode(
        Topology, json.loads(_native.topology(accelerator_type or "", topology or "", options))
    )
