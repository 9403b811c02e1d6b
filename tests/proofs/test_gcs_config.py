"""`make test-gcs-config`: the real tensorflow-gcs-config, locally and with a real worker.

The kernel would contact Google with usable credentials, so it gets a key that it rejects first.
"""

import json
import sys
import textwrap

import pytest

from support import tensorflow_worker
from support.host import slice_variables
from support.old_notebook import CELL

UNUSABLE_KEY = {
    "type": "service_account",
    "client_email": "a@example.com",
    "private_key": "SECRET, and no key",
}
CACHE_ALREADY_SET = "Skipping resetting the GCS block cache"
KERNEL_FAILED = "OP_REQUIRES failed at gcs_config_op_kernels"
PRELUDE = """
        import pytest, tensorflow as tf, tensorflow_gcs_config, tpuresolve
        resolver = tpuresolve.TPUClusterResolver()
        cache = tensorflow_gcs_config.BlockCacheParams()
"""


def with_key(host):
    return {"GOOGLE_APPLICATION_CREDENTIALS": str(host.write("key.json", json.dumps(UNUSABLE_KEY)))}


def log_of(host, source, **options):
    """Runs the client, and returns TensorFlow's log of that one process."""
    result = host.run(sys.executable, "-c", textwrap.dedent(PRELUDE + source), **options)
    assert result.returncode == 0, result.stderr
    assert "SECRET" not in result.stdout + result.stderr
    return result.stderr


def test_on_a_tpu_vm_the_default_device_fails_and_ours_reaches_the_kernel(make_host):
    host = make_host("v2", env=slice_variables("v2-8"))
    twice = """
        for _ in range(2):
            done = tpuresolve.configure_gcs(resolver, block_cache=cache)
        assert done.devices == [resolver.gcs_device()]
    """
    assert CACHE_ALREADY_SET in log_of(host, twice)
    rejected = """
        unknown = "/job:worker/replica:0/task:0/device:CPU:0 unknown device"
        with pytest.raises(tf.errors.InvalidArgumentError, match=unknown):
            tensorflow_gcs_config.configure_gcs_from_colab_auth()
        with pytest.raises(tpuresolve.TpuResolveError, match="CPU:0: Couldn't.*id") as caught:
            tpuresolve.configure_gcs(resolver)
        print(caught.value)
    """
    assert KERNEL_FAILED in log_of(host, rejected, env=with_key(host))


def test_on_a_tpu_node_every_worker_and_the_client_are_reached(make_host):
    host = make_host()
    host.env["TPU_NAME"] = ",".join(
        tensorflow_worker.start(host, "tensorflow_gcs_config") for _ in range(2)
    )
    once = """
        with pytest.raises(tpuresolve.TpuResolveError, match="experimental_connect_to_cluster"):
            tpuresolve.configure_gcs(resolver, block_cache=cache)
        tf.config.experimental_connect_to_cluster(resolver)
        devices = tpuresolve.configure_gcs(resolver, block_cache=cache).devices
        assert [device.split("/")[1::2] for device in devices] == [
            ["job:worker", "task:0"], ["job:worker", "task:1"], ["job:localhost", "task:0"]]
    """
    # Either line in the client's own log would mean that a worker's op ran there.
    assert CACHE_ALREADY_SET not in log_of(host, once)
    rejected = """
        tf.config.experimental_connect_to_cluster(resolver)
        with pytest.raises(tpuresolve.TpuResolveError, match="on /job:worker.*private_key_id"):
            tpuresolve.configure_gcs(resolver)
    """
    assert KERNEL_FAILED not in log_of(host, rejected, env=with_key(host))


@pytest.mark.parametrize("first", ["", "import tensorflow_gcs_config"], ids=["before", "after"])
def test_patched_the_old_notebook_reaches_the_kernel(make_host, first):
    host = make_host("v2", env=slice_variables("v2-8"))
    source = f"""
        import os, pytest, tpuresolve
        {first}
        tpuresolve.patch_tensorflow()
        exec({CELL!r})
        os.environ.update({with_key(host)})
        with pytest.raises(tpuresolve.TpuResolveError, match="job:localhost.*Couldn't.*id"):
            exec({CELL!r})
        tpuresolve.unpatch_tensorflow()
        with pytest.raises(tf.errors.InvalidArgumentError, match="job:worker.*unknown device"):
            tensorflow_gcs_config.configure_gcs_from_colab_auth()
    """
    result = host.run(sys.executable, "-c", textwrap.dedent(source))
    assert result.returncode == 0, result.stderr
    assert KERNEL_FAILED in result.stderr
    assert "SECRET" not in result.stdout + result.stderr
