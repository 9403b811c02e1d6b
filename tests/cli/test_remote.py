"""Remote workers by address, and nodes by name."""

import pytest

from support import NOWHERE, cloud_overrides, rpc
from support.host import codes
from support.web import GoogleApi, HttpServer, MetadataServer, node


@pytest.fixture
def cloud(make_host, closing):
    api = closing(GoogleApi())
    return make_host(env=cloud_overrides(closing(MetadataServer()).address, api.address)), api


def test_workers_keep_their_order_and_get_the_client_s_names(make_host, closing):
    first, second = closing(rpc.worker(2, "[::1]:0")), closing(rpc.worker(2, "127.0.1.1:8470"))
    report = make_host(env={"TPU_NAME": f" grpc://{first.address}, 127.0.1.1,"}).report()
    assert report["cluster_spec"] == {"worker": [first.address, second.address]}
    assert report["logical_devices"] == [
        f"/job:worker/replica:0/task:{task}/device:TPU:{index}"
        for task in (0, 1)
        for index in (0, 1)
    ]
    assert report["gcs_devices"][1] == "/job:worker/replica:0/task:1/device:CPU:0"


def test_bad_workers_among_good_ones_are_findings(make_host, closing):
    addresses = [closing(rpc.worker(count)).address for count in (8, 6, 8)]
    report = make_host().report("--tpu", ",".join([*addresses, NOWHERE, "absent.test"]))
    messages = {finding["code"]: finding["message"] for finding in report["findings"]}
    assert addresses[1] in messages["worker-differs"]
    assert NOWHERE in messages["worker-unreachable"]
    assert "absent.test" in messages["worker-unresolvable"]
    assert (report["num_accelerators"], report["slice"]["devices"]) == (8, None)


def test_a_dead_address_names_its_variable(make_host):
    error = make_host(env={"COLAB_TPU_ADDR": NOWHERE}).error()
    assert error["code"] == "UNAVAILABLE"
    assert error["message"].startswith(f"COLAB_TPU_ADDR=grpc://{NOWHERE}: the worker at")


def test_a_node_is_found_in_v1_after_v2(cloud, closing):
    host, api = cloud
    api.nodes["old"] = node([closing(rpc.worker()).address], health="HEALTHY")
    api.failures = [503]
    report = host.report("--tpu", "old", "--zone", "US-East1-D")
    assert (report["architecture"], report["health"], report["num_accelerators"]) == (
        "tpu_node",
        "HEALTHY",
        8,
    )
    path = "projects/example-project/locations/us-east1-d/nodes/old"
    assert [request.path for request in api.requests] == [
        f"/v2/{path}",
        f"/v2/{path}",
        f"/v1/{path}",
    ]


@pytest.mark.parametrize(
    ("description", "code"),
    [
        (node([NOWHERE], "v4-8", api_version="V2"), "remote-tpu-vm"),
        (node([NOWHERE], state="STOPPED"), "node-not-ready"),
        ({"state": "CREATING"}, "node-not-ready"),
    ],
)
def test_what_cannot_be_dialled_is_an_answer(cloud, description, code):
    host, api = cloud
    api.nodes["n"] = description
    report = host.report("--tpu", "n")
    assert code in [finding["code"] for finding in report["findings"]]
    assert (codes(report), report["remote_workers"]) == ({code} - {"remote-tpu-vm"}, [])


def test_tensorflow_drives_a_vm_pod_through_its_workers(cloud, make_host, closing):
    host, api = cloud
    api.nodes["pod"] = node([closing(rpc.worker(4)).address], "v4-8", api_version="V2")
    report = make_host("v4", env=host.env | {"TPU_NAME": "pod", "TPU_LOAD_LIBRARY": "0"}).report()
    assert (report["architecture"], report["num_accelerators"], codes(report)) == (
        "tpu_vm",
        4,
        set(),
    )
    assert report["master"].startswith("grpc://")


@pytest.mark.parametrize(
    ("failures", "code", "words", "requests"),
    [
        ([], "NOT_FOUND", "us-central1-c", 6),
        ([403], "PERMISSION_DENIED", "cloud-platform", 5),
        ([500] * 5, "INTERNAL", "500", 5),
        ([401, 401], "UNAUTHENTICATED", "401", 2),
    ],
)
def test_api_errors_are_final_and_explained(cloud, failures, code, words, requests):
    host, api = cloud
    api.failures = list(failures)
    error = host.error("--tpu", "typo", "--zone", "us-central1-c")
    assert (error["code"], len(api.requests)) == (code, requests)
    assert "typo" in error["message"]
    assert words in error["message"]


def test_a_name_with_no_project_asks_for_one(make_host):
    assert "--project" in make_host().error("--tpu", "n")["message"]


def test_the_api_is_reached_through_the_proxy(cloud, closing):
    host, _ = cloud
    proxy = closing(HttpServer(lambda _: (403, "")))
    env = {"https_proxy": proxy.url, "CLOUDSDK_API_ENDPOINT_OVERRIDES_TPU": "https://api.test/"}
    assert "through the proxy" in host.error("--tpu", "n", env=env)["message"]
    assert {request.method for request in proxy.requests} == {"CONNECT"}
    assert "authorization" not in proxy.requests[0].headers
