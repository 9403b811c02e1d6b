"""Which TPUs exist, and what they can do."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from tpuresolve import _native
from tpuresolve._topology import Capacity, ChipFigures, SliceNames
from tpuresolve._value import Drawn, Value, decode
from tpuresolve._values import SliceCounts


@dataclass(frozen=True)
class HostSize(Value):
    chips: int
    machine_type: str | None
    vcpus: int | None
    memory_gb: int | None


@dataclass(frozen=True)
class GenerationRow(Value):
    """One generation of chips."""

    name: str
    cores_per_chip: int
    devices_per_chip: int
    chip: ChipFigures
    per_device: Capacity
    host_sizes: list[HostSize]
    pod_chips: int | None
    largest_slice: str | None
    can_twist: bool | None
    device_kinds: list[str]
    gke_accelerators: list[str]


@dataclass(frozen=True)
class TypeRow(Value):
    """One size of slice. `topology` is its default shape, which `names` is for."""

    accelerator_type: str
    generation: str
    topology: str
    shapes: list[str]
    twisted_shapes: list[str]
    slice: SliceCounts
    per_slice: Capacity
    names: SliceNames


@dataclass(frozen=True)
class TypeFilter(Value):
    generation: str | None
    chips: int | None
    min_hbm_bytes: int | None


@dataclass(frozen=True)
class TypeTable(Drawn):
    """The types that passed a filter, by generation and then by size."""

    schema: int
    filter: TypeFilter
    generations: list[GenerationRow] = field(repr=False)
    types: list[TypeRow] = field(repr=False)

    _renderer = _native.render_types


def types(
    generation: str | None = None, *, chips: int | None = None, min_hbm: float | str | None = None
) -> TypeTable:
    """The types that exist. `min_hbm` is a whole slice's memory, in bytes or as in "840GB"."""
    size = None if min_hbm is None else str(min_hbm)
    return decode(TypeTable, json.loads(_native.types(generation, chips, size)))
