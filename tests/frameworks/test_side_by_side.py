"""Our resolver and TensorFlow's, given the same input, give the same result."""

import copy
import datetime
import json
import re
import time
from types import SimpleNamespace
from unittest import mock

import pytest
import tensorflow as tf
from absl import flags
from tensorflow.python.tpu.client import client as tensorflow_client

import tpuresolve
from support import rpc
from support.web import HttpServer, MetadataServer

PATH = "projects/example-project/locations/us-central1-c/nodes/"
FOUR = [f"127.0.1.{number}" for number in range(4, 8)]
THEIRS = tf.distribute.cluster_resolver.TPUClusterResolver
PREFIXES = [
    "Please provide a TPU Name to connect to.",
    "Could not lookup TPU metadata from name",
    "TPU cores on each device is not the same",
    "Using multiple TPUs",
]


def ready(*hosts, **fields):
    return {
        "state": "READY",
        "networkEndpoints": [{"ipAddress": host, "port": 8470} for host in hosts],
        **fields,
    }


def troubled(kind, age):
    when = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(seconds=age)
    return ready(
        symptoms=[{"symptomType": kind, "createTime": when.strftime("%Y-%m-%dT%H:%M:%S.%fZ")}]
    )


def service_for(description):
    """A Google API client that knows the node "n"."""

    def get(name):
        found = {PATH + "n": description}[name]
        return SimpleNamespace(execute=found if callable(found) else lambda: found)

    service = mock.Mock()
    service.projects().locations().nodes().get = get
    return service


def outcome(action):
    """The value, or the exception's type and the words that people match on."""
    try:
        return action()
    except Exception as error:
        prefix = next((prefix for prefix in PREFIXES if str(error).startswith(prefix)), "")
        whole = str(error) if re.match("TPU .* not yet ready|Timed out", str(error)) else ""
        return (
            next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins"),
            prefix,
            whole,
        )


@pytest.fixture(autouse=True)
def metadata(closing, monkeypatch):
    server = closing(MetadataServer())
    monkeypatch.setenv("GCE_METADATA_HOST", server.address)
    flags.FLAGS.mark_as_parsed()
    return server


def observe_resolver(kind, arguments):
    resolver = kind(**arguments)

    def spec():
        found = resolver.cluster_spec()
        port = getattr(resolver, "_coordinator_port", "no port")
        return type(found), repr(found.as_dict()).replace(port, "PORT")

    def retargeted():
        resolver.task_type, resolver.task_id = "worker", 3
        return resolver.master()

    return [
        outcome(action)
        for action in [
            spec,
            resolver.master,
            resolver.get_master,
            resolver.get_job_name,
            resolver.get_coordination_service_leader,
            resolver._cloud_tpu_client.api_available,
            lambda: resolver.master("worker", 1),
            lambda: resolver.master("ps", 0),
            lambda: (resolver._tpu, resolver.environment, resolver.task_id),
            lambda: resolver.tpu_hardware_feature,
            lambda: copy.deepcopy(resolver) is resolver,
            retargeted,
        ]
    ]


OLD_STYLE = {"state": "READY", "ipAddress": "127.0.1.3", "port": "8470"}
PLACE = {"project": "example-project", "zone": "us-central1-c"}
COORDINATOR = {"coordinator_name": "coordinator", "coordinator_address": "127.0.2.5:10203"}
GKE = "KUBE_GOOGLE_CLOUD_TPU_ENDPOINTS"


@pytest.mark.parametrize(
    ("arguments", "description", "env"),
    [
        ({"tpu": ""}, None, {}),
        ({"tpu": []}, None, {}),
        ({"tpu": ["n", "m"]}, None, {}),
        ({"tpu": ["n"]}, OLD_STYLE, {}),
        ({"tpu": ["n"], "coordinator_name": "coordinator"}, OLD_STYLE, {}),
        ({"tpu": ["n"], **PLACE, **COORDINATOR}, OLD_STYLE, {}),
        ({"tpu": "n"}, {"state": "CREATING"}, {}),
        ({"tpu": "unknown"}, OLD_STYLE, {}),
        ({"tpu": "grpctpu"}, OLD_STYLE, {}),
        ({"tpu": "n"}, ready("127.0.1.4"), {}),
        ({"tpu": "n"}, ready(*FOUR), {}),
        ({"tpu": "n", **COORDINATOR}, ready(*FOUR), {}),
        ({"tpu": "n", "job_name": "tpu"}, ready(*FOUR), {}),
        ({"tpu": "grpc://127.0.1.3:8470"}, None, {}),
        ({"tpu": b"grpc://a,b:2"}, None, {}),
        ({}, None, {GKE: "grpc://127.0.1.4:8470"}),
        ({}, None, {GKE: ",".join(f"grpc://{host}:8470" for host in FOUR)}),
        ({"tpu": "local"}, None, {}),
    ],
)
def test_resolvers_agree(monkeypatch, metadata, arguments, description, env):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    arguments = arguments | {"service": service_for(description)}
    ours = outcome(lambda: observe_resolver(tpuresolve.TPUClusterResolver, arguments))
    assert description is not None or metadata.requests == []
    assert ours == outcome(lambda: observe_resolver(THEIRS, arguments))


def observe_client(kind, arguments):
    client = kind(**arguments)
    actions = [
        client.name,
        client.api_available,
        client.state,
        client.health,
        client.symptoms,
        client.accelerator_type,
        client.network_endpoints,
        client.recoverable,
        client.get_local_ip,
    ]
    actions.append(
        lambda: (
            client._use_api,
            client._project,
            client._zone,
            client._credentials,
            client._discovery_url,
        )
    )
    if client.api_available():
        actions += [client.runtime_version, client._full_name]
    return [outcome(action) for action in actions]


@pytest.mark.parametrize(
    ("arguments", "describe", "env"),
    [
        ({}, dict, {}),
        ({"tpu": ["n", "m"]}, dict, {}),
        ({"tpu": "grpc://127.0.1.4:2000"}, lambda: troubled("OUT_OF_MEMORY", 30), {}),
        ({"tpu": "grpc://127.0.1.4:2000,127.0.1.5:1234,grpc://127.0.1.6"}, dict, {}),
        ({"tpu": "n"}, dict, {}),
        ({}, lambda: ready(*FOUR), {"TPU_NAME": "n"}),
        (
            {},
            lambda: ready(*FOUR),
            {"TPU_CONFIG": json.dumps({"tpu_node_name": "n", **PLACE})},
        ),
        (
            {"tpu": b"n", "project": b"example-project", "zone": b"us-central1-c"},
            lambda: OLD_STYLE,
            {},
        ),
        (
            {"tpu": "n"},
            lambda: ready(*FOUR),
            {"TPU_API_DISCOVERY_URL": "http://127.0.0.1:9/{api}/{apiVersion}"},
        ),
        (
            {"tpu": "n"},
            lambda: {
                "state": "PREEMPTED",
                "health": "HEALTHY",
                "acceleratorType": "v3-8",
                "tensorflowVersion": "nightly",
            },
            {},
        ),
    ],
)
def test_clients_agree(monkeypatch, arguments, describe, env):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    arguments = arguments | {"service": service_for(describe())}
    assert outcome(lambda: observe_client(tpuresolve.Client, arguments)) == outcome(
        lambda: observe_client(tensorflow_client.Client, arguments)
    )


CLIENTS = pytest.mark.parametrize(
    "kind", [tpuresolve.Client, tensorflow_client.Client], ids=["ours", "theirs"]
)
RESOLVERS = pytest.mark.parametrize(
    "kind", [tpuresolve.TPUClusterResolver, THEIRS], ids=["ours", "theirs"]
)


@CLIENTS
@pytest.mark.parametrize(
    ("symptom", "age", "flag_off", "recoverable"),
    [
        ("OUT_OF_MEMORY", 30, None, False),
        ("HBM_OUT_OF_MEMORY", 30, None, False),
        ("OUT_OF_MEMORY", 100, None, True),
        ("HBM_OUT_OF_MEMORY", 100, None, True),
        ("LOW_MEMORY", 30, None, True),
        ("OUT_OF_MEMORY", 30, "runtime_oom_exit", True),
        ("HBM_OUT_OF_MEMORY", 30, "hbm_oom_exit", True),
    ],
)
def test_recent_memory_trouble_is_fatal(monkeypatch, kind, symptom, age, flag_off, recoverable):
    if flag_off:
        monkeypatch.setattr(flags.FLAGS[flag_off], "value", False)
    assert kind("n", service=service_for(troubled(symptom, age))).recoverable() == recoverable


@CLIENTS
@pytest.mark.parametrize(
    ("healthy_at", "error", "sleeps"), [(60, None, 12), (999, RuntimeError, 16)]
)
def test_waiting_for_health(monkeypatch, kind, healthy_at, error, sleeps):
    slept = []
    client = kind(
        "n",
        **PLACE,
        service=service_for(lambda: {"health": "HEALTHY"} if sum(slept) >= healthy_at else {}),
    )
    monkeypatch.setattr(time, "time", lambda: sum(slept))
    monkeypatch.setattr(time, "sleep", slept.append)
    result = outcome(lambda: client.wait_for_healthy(timeout_s=80, interval=5))
    assert result == (error and (error, "", 'Timed out waiting for TPU "n" to become healthy'))
    assert len(slept) == sleeps


@CLIENTS
def test_the_version_switch(closing, kind):
    replies = iter([{}, {"currentVersion": "someVersion"}])
    switches = [
        closing(HttpServer(lambda _: (200, next(replies, {})), host, 8475)) for host in FOUR[:2]
    ]
    client = kind("grpc://" + ",".join(FOUR[:2]))
    assert [client.runtime_version(), client.runtime_version()] == [None, "someVersion"]
    client.configure_tpu_version("1.15")
    client.configure_tpu_version("1.15", restart_type="ifNeeded")
    for switch in switches:
        assert [(each.method, each.path, each.query) for each in switch.requests[-2:]] == [
            ("POST", "/requestversion/1.15", [("restartType", restart)])
            for restart in ("always", "ifNeeded")
        ]


@RESOLVERS
def test_counting_devices_by_name(kind):
    names = [f"/job:tpu_worker/task:{device % 4}/device:TPU:{device}" for device in range(8)]
    details = kind._get_device_dict_and_cores(SimpleNamespace(name=name) for name in names)
    assert (details.total_cores, details.device_map["0"]) == (8, ["0", "4"])
    assert kind._get_device_dict_and_cores(
        [SimpleNamespace(name="/job:w/task:0/device:GPU:1")]
    ) == ({}, 0)
    assert kind._verify_and_return_same_core_count({0: range(8)}) == 8
    assert kind._verify_and_return_same_core_count(details.device_map) == 2
    with pytest.raises(RuntimeError, match="not the same"):
        kind._verify_and_return_same_core_count({0: [0], 1: [1, 2]})


@RESOLVERS
def test_num_accelerators_is_per_host(closing, kind):
    workers = [closing(rpc.worker(2)).address for _ in range(4)]
    # TensorFlow's knows only the devices of a cluster that it has connected to.
    connected = [
        tf.config.LogicalDevice(f"/job:worker/task:{device // 2}/device:TPU:{device % 2}", "TPU")
        for device in range(8)
    ]
    with mock.patch(
        "tensorflow.python.framework.config.list_logical_devices", return_value=connected
    ):
        assert kind("grpc://" + ",".join(workers)).num_accelerators() == {"TPU": 2}


@RESOLVERS
def test_num_accelerators_of_a_node_with_no_state_is_a_runtime_error(kind):
    with tf.Graph().as_default(), pytest.raises(RuntimeError):
        kind("n", service=service_for({})).num_accelerators()


@RESOLVERS
def test_the_hardware_feature_comes_from_the_topology(kind):
    resolver = kind("local")
    resolver.set_tpu_topology(tpuresolve.topology("v4-8").to_proto() + rpc.encode({5: {1: 2}}))
    assert resolver.tpu_hardware_feature.embedding_feature == 2


def test_the_stand_in_spec_behaves_like_the_real_one():
    jobs = {"worker": ["a:1", "b:2"], "coordinator": ["c:3"]}
    ours, real = tpuresolve.ClusterSpec(jobs), tf.train.ClusterSpec(jobs)
    assert (repr(ours), ours.as_cluster_def(), ours.jobs) == (
        repr(real),
        real.as_cluster_def(),
        real.jobs,
    )
    assert ours == real


@pytest.mark.parametrize("accelerator_type", ["v5e-1", "v3-32", "v6e-8", "v4-128", "tpu7x-16"])
def test_tensorflow_reads_our_topology_proto(accelerator_type):
    shape = tpuresolve.topology(accelerator_type)
    parsed = tf.tpu.experimental.Topology(serialized=shape.to_proto())
    assert list(parsed.mesh_shape) == [*shape.chip_bounds, shape.devices_per_chip]
    assert (parsed.num_tasks, parsed.num_tpus_per_task, len(parsed.missing_devices)) == (
        shape.slice.hosts,
        shape.host.devices,
        0,
    )
    assert all(
        parsed.task_ordinal_at_coordinates([*each.coords, each.core_on_chip]) == each.host
        for each in shape.devices
    )
