"""The launch settings form one job on the real engines, on CPU."""

import sys

import pytest

from support import four_workers

# Each worker adds a digit of its own, so the sum shows that all four took part once.
EXPECTED = [f"{rank} 1111" for rank in range(4)]


@pytest.mark.parametrize(
    "arguments", ["**tpuresolve.launch('jax').jax_arguments", ""], ids=["arguments", "variables"]
)
def test_jax(make_host, closing, arguments):
    source = f"""
        import jax, tpuresolve
        from jax.experimental import multihost_utils
        jax.distributed.initialize({arguments})
        rank = jax.process_index()
        print(rank, int(multihost_utils.process_allgather(jax.numpy.array(10**rank)).sum()))
    """
    # JAX reads the TPU variables only where there is a libtpu, which it need not load.
    env = {"JAX_PLATFORMS": "cpu", "GLOO_SOCKET_IFNAME": "lo"} | (
        {} if arguments else {"TPU_LIBRARY_PATH": sys.executable}
    )
    assert four_workers.run(make_host, closing, "jax", [sys.executable], source, env) == EXPECTED


def test_tensorflow(make_host, closing):
    source = """
        import tensorflow as tf
        strategy = tf.distribute.MultiWorkerMirroredStrategy()
        rank = strategy.cluster_resolver.task_id
        values = strategy.run(lambda: tf.constant(10.0**rank))
        print(rank, int(strategy.reduce("SUM", values, axis=None)))
    """
    assert four_workers.run(make_host, closing, "tensorflow", [sys.executable], source) == EXPECTED
