"""Which chips and slices exist, what they can do, and what shape they have."""

from collections.abc import Sequence
from typing import Literal

from tpuresolve import _native
from tpuresolve._options import Options, Unpack
from tpuresolve.results import GenerationRow, Topology, TypeTable

Shape = str | Sequence[int]  # "4x4" or (4, 4)
Size = float | str  # Bytes, or as in "64MiB".


def shape_text(shape: Shape | None) -> object:
    """A shape as the core reads it."""
    return "x".join(map(str, shape)) if isinstance(shape, tuple | list) else shape


def size_text(size: Size | None) -> str | None:
    """A size as the core reads it."""
    return f"{size:.0f} bytes" if isinstance(size, int | float) else size


def chip(name: str) -> GenerationRow:
    """The figures of one chip, by any name: JAX's device kind, a generation, a type.

    A chip of v2, v3 or 7x is two of `jax.devices()`, so multiply those by `per_device`.
    """
    return _native.chip(name=name)


def types(
    generation: str | None = None,
    *,
    chips: int | None = None,
    min_hbm: Size | None = None,
    params: float | str | None = None,
    use: Literal["train", "serve"] | None = None,
    bytes_per_param: float | None = None,
) -> TypeTable:
    """The types that exist, or the smallest that hold a model.

    Args:
        min_hbm: A whole slice's usable memory, in bytes or as in "840GB".
        params: A model's parameters, as a number or as in "70B". Activations come on top.
        use: Count 16 bytes a parameter for "train", the default, or 2 for "serve".
    """
    return _native.types(
        generation=generation,
        chips=chips,
        min_hbm=size_text(min_hbm),
        params=None if params is None else str(params),
        use=use,
        bytes_per_param=bytes_per_param,
    )


def topology(
    accelerator_type: str | None = None,
    topology: Shape | None = None,
    *,
    twisted: bool = False,
    slices: int | None = None,
    links: bool = False,
    **options: Unpack[Options],
) -> Topology:
    """The shape of a type such as "v5p-128", worked out offline; by default, of this slice.

    `topology` picks a shape, as in "4x4" or (4, 4). `links=True` fills in the list of links.
    """
    return _native.topology(
        accelerator_type=accelerator_type,
        topology=shape_text(topology),
        twisted=twisted,
        slices=slices,
        links=links,
        **options,
    )
