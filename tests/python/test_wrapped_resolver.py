"""Code that patches, subclasses or ships the resolver."""

import copy
import pickle
import types
from unittest import mock

from tpuresolve import Client, ClusterSpec, TPUClusterResolver

PLACE = {"project": "p", "zone": "z"}
NODE = {"state": "READY", "networkEndpoints": [{"ipAddress": "127.0.1.1", "port": 8470}]}


def test_patching_the_look_up_takes_effect():
    with mock.patch.object(Client, "_fetch_cloud_tpu_metadata", return_value=NODE):
        resolver = TPUClusterResolver("node", **PLACE)
        assert resolver.master() == "grpc://127.0.1.1:8470"
        assert resolver._cloud_tpu_client.state() == "READY"


def test_a_subclass_may_have_its_own_cluster():
    class Tunnel(TPUClusterResolver):
        def cluster_spec(self):
            return ClusterSpec({"worker": ["127.0.0.1:1", "127.0.0.1:2"]})

    tunnel = Tunnel("grpc://127.0.1.1:8470")
    tunnel._tpu_topology = None  # As TensorFlow's constructor does.
    assert tunnel.master() == "grpc://127.0.0.1:1"
    assert tunnel.master("worker", "1") == "grpc://127.0.0.1:2"
    assert len(tunnel.gcs_devices()) == 2


def test_a_pickle_works_and_holds_no_token():
    resolver = TPUClusterResolver("grpc://a:1,b:2", job_name="job")
    resolver.task_id = 1
    assert pickle.loads(pickle.dumps(resolver)).master() == "grpc://b:2"

    secret = types.SimpleNamespace(valid=True, token="SECRET")
    named = TPUClusterResolver("node", credentials=secret, service=secret, **PLACE)
    assert b"SECRET" not in pickle.dumps(named)
    assert named._cloud_tpu_client._credentials is secret
    assert copy.copy(named._cloud_tpu_client)._credentials is secret
    client = pickle.loads(pickle.dumps(named))._cloud_tpu_client
    assert client._full_name() == "projects/p/locations/z/nodes/node"
