"""The launch settings form one job on the real engines, on CPU."""

import sys

import pytest

from support import cloud_overrides, four_workers
from support.web import MetadataServer, tpu_attributes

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


def test_jax_asks_the_metadata_server_nothing(make_host, closing):
    attributes = tpu_attributes("v4-32", four_workers.HOSTS, 2)
    ours, jaxs = (closing(MetadataServer(attributes)) for _ in range(2))
    host = make_host("v4", env=cloud_overrides(ours.address) | {"TPU_LIBRARY_PATH": sys.executable})
    output = host.python(f"""
        import os, tpuresolve
        from unittest import mock
        from jax._src.clusters import ClusterEnv
        for this_host in (False, True):
            settings = tpuresolve.launch("jax", this_host=this_host)
            with mock.patch.dict(os.environ, settings.env, GCE_METADATA_IP={jaxs.address!r}):
                known = os.environ["JAX_COORDINATOR_ADDRESS"], None, None, None, None, 1
                print(*ClusterEnv.auto_detect_unset_distributed_params(*known)[1:3])
    """)
    assert output == "4 2\n1 0\n"
    assert jaxs.requests == []


def test_tensorflow(make_host, closing):
    source = """
        import tensorflow as tf
        strategy = tf.distribute.MultiWorkerMirroredStrategy()
        rank = strategy.cluster_resolver.task_id
        values = strategy.run(lambda: tf.constant(10.0**rank))
        print(rank, int(strategy.reduce("SUM", values, axis=None)))
    """
    assert four_workers.run(make_host, closing, "tensorflow", [sys.executable], source) == EXPECTED
