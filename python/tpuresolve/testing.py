"""Testing sharding code without a TPU."""

from tpuresolve._errors import TpuResolveError
from tpuresolve._topology import Topology, topology


def simulate_jax_devices(accelerator_type: str) -> Topology:
    """Gives JAX as many CPU devices as a whole slice of that type has, and returns its shape.

    Call it before JAX first computes or lists its devices, as in `conftest.py`.
    """
    shape = topology(accelerator_type)
    import jax

    try:
        jax.config.update("jax_num_cpu_devices", len(shape.devices))
    except RuntimeError as error:
        raise TpuResolveError(
            "JAX has already made its devices; call simulate_jax_devices() before using it.",
            "FAILED_PRECONDITION",
        ) from error
    jax.config.update("jax_platforms", "cpu")
    return shape
