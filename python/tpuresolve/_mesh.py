"""Lays a model's parallel axes on the links of a slice."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from tpuresolve import _native, _topology
from tpuresolve._errors import InvalidArgumentError
from tpuresolve._options import Options
from tpuresolve._topology import Topology
from tpuresolve._value import Drawn, Value, decode

if TYPE_CHECKING:
    from typing_extensions import Unpack

# {"data": -1, "model": 8}, "data=-1,model=8" or (-1, 8). The busiest axis is last.
Axes: TypeAlias = Mapping[str, int] | str | Sequence[int]
_DeviceRow: TypeAlias = tuple[int, Sequence[int], int, int]


@dataclass(frozen=True)
class MeshAxis(Value):
    """How the rings along one axis lie. `longest_step` is in hops."""

    name: str
    size: int
    physical_axes: list[str]
    longest_step: int
    rings_per_link: int
    crosses_slices: bool
    all_reduce_seconds: float | None


@dataclass(frozen=True)
class MeshPlan(Drawn):
    """A mesh and the measures of its axes. `device_ids` is in row order."""

    schema: int
    generation: str
    accelerator_type: str | None
    topology: str
    chip_bounds: list[int]
    twisted: bool
    offered: bool
    devices_per_chip: int
    num_slices: int
    bytes: int | None
    axes: list[MeshAxis]
    device_ids: list[int] = field(repr=False)
    nominal_ids: list[int] | None = field(repr=False)

    _renderer = _native.render_mesh

    def to_svg(self) -> str:
        """A picture of the rings of each axis."""
        return _native.render_mesh(json.dumps(self.to_dict()), "svg")


def mesh(
    accelerator_type: str | None = None,
    axes: Axes = (),
    *,
    topology: str | None = None,
    twisted: bool = False,
    slices: int | None = None,
    bytes: float | str | None = None,
    **options: Unpack[Options],
) -> MeshPlan:
    """Plans a mesh for a type such as "v5p-128", offline; by default, for this job's slices.

    `bytes` is the size of an all-reduce to bound, as a number or as in "64MiB".
    """
    slice_ = (accelerator_type or "", topology or "", twisted, slices or 0)
    return decode(MeshPlan, json.loads(_native.mesh(*slice_, _pairs(axes), _size(bytes), options)))


def arrange_devices(
    devices: Iterable[Any], axes: Axes, *, topology: Topology | str | None = None
) -> Any:
    """Orders `jax.devices()` by their coordinates into the NumPy array for `jax.sharding.Mesh`.

    Coordinates show neither a twist nor that the devices are only a part of a slice; for those,
    give the slice as `topology`. It also lends its places to CPU devices, which have none.
    """
    import numpy

    given = list(devices)
    shape, order = _native.arrange_devices(*_placed(given, topology), _pairs(axes))
    return numpy.fromiter(given, dtype=object, count=len(given))[order].reshape(shape)


def score_mesh(
    mesh: Any, *, topology: Topology | str | None = None, bytes: float | str | None = None
) -> MeshPlan:
    """Measures a `jax.sharding.Mesh`, or an array of devices. See `arrange_devices`."""
    import numpy

    devices = numpy.asarray(getattr(mesh, "devices", mesh), dtype=object)
    axes = _pairs(mesh.shape if hasattr(mesh, "axis_names") else devices.shape)
    scored = _native.score_mesh(*_placed(list(devices.flat), topology), axes, _size(bytes))
    return decode(MeshPlan, json.loads(scored))


def _size(size: float | str | None) -> str | None:
    return None if size is None else str(size)


def _pairs(axes: Axes) -> list[tuple[str, int]]:
    if isinstance(axes, str):
        return _native.parse_axes(axes)
    if isinstance(axes, Mapping):
        return [(str(name), size) for name, size in axes.items()]
    return [(f"axis{index}", size) for index, size in enumerate(axes)]


def _placed(
    devices: list[Any], topology: Topology | str | None
) -> tuple[str, list[_DeviceRow], str | None]:
    whole = _topology.topology(topology) if isinstance(topology, str) else topology
    outline = None if whole is None else whole._outline()
    if not devices:
        return "", [], outline
    if getattr(devices[0], "platform", "tpu") != "tpu" or not hasattr(devices[0], "coords"):
        return "", _nominal_rows(devices, whole), outline
    # JAX gives `slice_index` only to the devices of a job with several slices.
    if getattr(devices[0], "slice_index", None) is None:
        rows = [(d.id, d.coords, d.core_on_chip, 0) for d in devices]
    else:
        rows = [(d.id, d.coords, d.core_on_chip, d.slice_index) for d in devices]
    return devices[0].device_kind, rows, outline


def _nominal_rows(devices: list[Any], whole: Topology | None) -> list[_DeviceRow]:
    if whole is None:
        raise InvalidArgumentError(
            'These devices have no TPU coordinates; name a slice, as in topology="v5e-16".',
            "INVALID_ARGUMENT",
        )
    ranks = {id_: rank for rank, id_ in enumerate(sorted(device.id for device in devices))}
    rows: list[_DeviceRow] = []
    for device in devices:
        slice_index, number = divmod(ranks[device.id], len(whole.devices))
        place = whole.devices[number]
        rows.append((device.id, place.coords, place.core_on_chip, slice_index))
    return rows
