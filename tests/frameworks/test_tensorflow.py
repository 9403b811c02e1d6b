"""TensorFlow accepts our resolver, and a real worker answers us."""

import sys

import pytest

from support import ROOT, tensorflow_worker
from support.host import slice_variables

ORDERS = pytest.mark.parametrize("first", ["tpuresolve", "tensorflow"])


@ORDERS
def test_on_a_tpu_vm(make_host, first):
    make_host("v2", env=slice_variables("v2-8")).python(f"""
        import {first}, sys, tpuresolve
        resolver = tpuresolve.TPUClusterResolver()
        import pytest, tensorflow as tf
        assert "tpuresolve" not in repr(sys.meta_path)
        assert issubclass(type(resolver), tf.distribute.cluster_resolver.TPUClusterResolver)
        assert isinstance(resolver, tf.distribute.cluster_resolver.ClusterResolver)
        assert type(resolver.cluster_spec()) is tf.train.ClusterSpec
        assert type(resolver.get_tpu_system_metadata()) is tf.tpu.experimental.TPUSystemMetadata
        tf.config.experimental_connect_to_cluster(resolver)
        with tf.device(resolver.gcs_device()):
            assert tf.identity(1).device == resolver.gcs_device()
        # Past the type check, this CPU build looks for the chips and finds none.
        with pytest.raises(tf.errors.NotFoundError, match="TPUs not found"):
            tf.tpu.experimental.initialize_tpu_system(resolver)

        # So the one step that needs them is given the answer that they would give.
        from unittest import mock
        from tensorflow.python.tpu import tpu_strategy_util as util
        topology = tf.tpu.experimental.Topology(tpuresolve.topology().to_proto())
        with mock.patch.object(util, "initialize_tpu_system_impl", return_value=topology):
            assert tf.distribute.TPUStrategy(resolver).num_replicas_in_sync == 8
    """)


@ORDERS
def test_with_real_remote_workers(make_host, first):
    host = make_host()
    host.env["TPU_NAME"] = "grpc://" + tensorflow_worker.start(host)
    listed = [device["name"] for device in host.report()["remote_workers"][0]["devices"]]
    assert "/job:worker/replica:0/task:0/device:CPU:0" in listed
    host.python(f"""
        import {first}, tpuresolve
        resolver = tpuresolve.TPUClusterResolver()
        import tensorflow as tf
        tf.config.experimental_connect_to_cluster(resolver)
        names = [each.name for each in tf.config.list_logical_devices()]
        assert set({listed}) == {{name for name in names if "worker" in name}}
        with tf.device(resolver.gcs_device()):
            assert tf.identity(1).device == resolver.gcs_device()
        assert resolver.num_accelerators() == {{"TPU": 0}}
    """)


@pytest.mark.parametrize("architecture", ["TPU VM", "TPU Node"])
def test_the_example_notebook_runs_unchanged(make_host, architecture):
    if architecture == "TPU VM":
        host = make_host("v2", env=slice_variables("v2-8"))
    else:
        host = make_host()
        host.env["COLAB_TPU_ADDR"] = tensorflow_worker.start(host)
    output = host.python(
        f"""
        import nbclient, nbformat
        notebook = nbformat.read({str(ROOT / "examples/tpu_setup.ipynb")!r}, 4)
        print([cell.get("outputs") for cell in nbclient.execute(notebook).cells])
    """,
        env={"PATH": f"{sys.prefix}/bin:{host.env['PATH']}"},
    )
    assert f'bold">{architecture}' in output
    job = "localhost" if architecture == "TPU VM" else "worker"
    assert f"/job:{job}/replica:0/task:0/device:CPU:0" in output
    assert "'output_type': 'error'" not in output
