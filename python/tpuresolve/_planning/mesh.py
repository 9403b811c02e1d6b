"""Lays a model's parallel axes on the links of a slice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tpuresolve import _native
from tpuresolve._errors import InvalidArgumentError
from tpuresolve._options import Options, Unpack
from tpuresolve._planning import catalogue
from tpuresolve._planning.catalogue import Shape, Size, shape_text, size_text
from tpuresolve.results import MeshPlan, Topology

# {"data": -1, "model": 8}, "data=-1,model=8" or (-1, 8). The busiest axis is last.
Axes = Mapping[str, int] | str | Sequence[int]


def mesh(
    accelerator_type: str | None = None,
    axes: Axes = (),
    *,
    topology: Shape | None = None,
    twisted: bool = False,
    slices: int | None = None,
    bytes: Size | None = None,
    **options: Unpack[Options],
) -> MeshPlan:
    """Plans a mesh for a type such as "v5p-128", offline; by default, for this job's slices.

    `bytes` is the size of an all-reduce to time, as a number or as in "64MiB".
    """
    return _native.mesh(
        accelerator_type=accelerator_type,
        topology=shape_text(topology),
        twisted=twisted,
        slices=slices,
        bytes=size_text(bytes),
        **_axis_arguments(axes),
        **options,
    )


def arrange_devices(
    devices: Iterable[Any], axes: Axes, *, topology: Topology | str | None = None
) -> Any:
    """Orders `jax.devices()` by their coordinates into the NumPy array for `jax.sharding.Mesh`.

    Coordinates show neither a twist nor that the devices are only a part of a slice; for those,
    give the slice as `topology`. It also lends its places to CPU devices, which have none.
    """
    import numpy

    given = list(devices)
    shape, order = _native.arrange_devices(
        **_device_arguments(given, topology), **_axis_arguments(axes)
    )
    return numpy.fromiter(given, dtype=object, count=len(given))[order].reshape(shape)


def jax_mesh(axes: Axes, *, topology: Topology | str | None = None) -> Any:
    """The `jax.sharding.Mesh` of all the job's devices, with these axes laid on its links.

    This starts JAX's backend, as `jax.devices()` does. For `topology`, see `arrange_devices`.
    """
    import jax

    devices = arrange_devices(jax.devices(), axes, topology=topology)
    return jax.sharding.Mesh(devices, tuple(_native.axis_names(**_axis_arguments(axes))))


def score_mesh(
    mesh: Any, *, topology: Topology | str | None = None, bytes: Size | None = None
) -> MeshPlan:
    """Measures a `jax.sharding.Mesh`, or an array of devices. See `arrange_devices`."""
    import numpy

    devices = numpy.asarray(getattr(mesh, "devices", mesh), dtype=object)
    return _native.score_mesh(
        bytes=size_text(bytes),
        **_device_arguments(list(devices.flat), topology),
        **_axis_arguments(mesh.shape if hasattr(mesh, "axis_names") else devices.shape),
    )


def _axis_arguments(axes: Axes) -> dict[str, object]:
    if isinstance(axes, str):
        return {"axes": axes}
    if not isinstance(axes, Mapping):
        axes = {f"axis{index}": size for index, size in enumerate(axes)}
    return {"axis_names": list(map(str, axes)), "axis_sizes": list(axes.values())}


def _device_arguments(devices: list[Any], topology: Topology | str | None) -> dict[str, object]:
    whole = catalogue.topology(topology) if isinstance(topology, str) else topology
    if not devices:
        return {"topology": whole}
    first = devices[0]
    if getattr(first, "platform", "tpu") == "tpu" and hasattr(first, "coords"):
        kind, places = first.device_kind, devices
        # JAX gives `slice_index` only to the devices of a job with several slices.
        has_slices = getattr(first, "slice_index", None) is not None
        slices = [device.slice_index if has_slices else 0 for device in devices]
    elif whole is not None:
        ranks = {id_: rank for rank, id_ in enumerate(sorted(device.id for device in devices))}
        kind, count = None, whole.slice.devices
        places = [whole.devices[ranks[device.id] % count] for device in devices]
        slices = [ranks[device.id] // count for device in devices]
    else:
        raise InvalidArgumentError(
            'These devices have no TPU coordinates; name a slice, as in topology="v5e-16".',
            "INVALID_ARGUMENT",
        )
    return {
        "topology": whole,
        "device_kind": kind,
        "ids": [device.id for device in devices],
        "coords": [place.coords for place in places],
        "cores": [place.core_on_chip for place in places],
        "slices": slices,
    }
