"""A client of Pathways, and the name that GKE gives a slice."""

import socket

import pytest

from support import NOWHERE, TPU_INFO, cloud_overrides, free_port
from support.host import codes, slice_variables
from support.web import MetadataServer


def pathways(address=NOWHERE):
    return {"JAX_PLATFORMS": "Proxy, cpu", "JAX_BACKEND_TARGET": f"grpc://{address}"}


@pytest.fixture
def proxy(closing):
    return closing(socket.create_server(("127.0.0.1", 0)))


def address_of(listener):
    return f"127.0.0.1:{listener.getsockname()[1]}"


def test_pathways_is_detected_with_no_request_and_no_counts(make_host, closing, proxy):
    metadata = closing(MetadataServer())
    host = make_host(env=pathways(address_of(proxy)) | cloud_overrides(metadata.address))
    report = host.report()
    assert (report["architecture"], report["local"]) == ("pathways", False)
    assert {report["num_accelerators"], report["master"], *report["slice"].values()} == {None}
    host.python("import tpuresolve; assert tpuresolve.is_available()")
    assert metadata.requests == []
    proxy.setblocking(False)
    with pytest.raises(BlockingIOError):
        proxy.accept()


def test_what_decides_between_pathways_and_chips(make_host):
    host = make_host("v4", env=slice_variables("v4-8") | pathways())
    assert host.report()["architecture"] == "pathways"
    assert host.report("--tpu", "local")["num_accelerators"] == 4
    assert host.report(env={"JAX_PLATFORMS": "tpu"})["architecture"] == "tpu_vm"
    assert "--tpu local" in host.error("wait", "--until", "free")["message"]


def test_doctor_connects_and_sends_nothing(make_host, proxy):
    host = make_host(env=pathways(address_of(proxy)))
    host.install({"jax": "0.7.2", "pathwaysutils": "0.1.14"})
    assert codes(host.report("doctor")) == set()
    with proxy.accept()[0] as connection:
        assert connection.recv(1) == b""


def test_doctor_finds_a_dead_proxy_and_a_missing_package(make_host):
    host = make_host(env=pathways())
    host.install({"jax": "0.7.2"})
    report = host.report("doctor", status=1)
    assert codes(report) == {"worker-unreachable", "pathwaysutils-missing"}
    assert NOWHERE in report["findings"][0]["message"]
    assert "install pathwaysutils" in report["findings"][1]["command"]
    capture = host.write("capture.json", host.tpu_info("capture").stdout)
    assert host.report("doctor", "--from", capture, status=1)["findings"] == report["findings"]


@pytest.mark.parametrize(("target", "status"), [("", 0), (NOWHERE, 1), ("grpc://u:secret@h", 1)])
def test_an_unusable_address_is_named(make_host, target, status):
    host = make_host(env=pathways() | {"JAX_BACKEND_TARGET": target})
    host.install({"jax": "0.7.2", "pathwaysutils": "0.1.14"})
    report = host.report("doctor", status=status)
    assert codes(report) == {"env-invalid"}
    assert "u:secret" not in str(report)
    error = host.error("wait", "--until", "ready", "--timeout", "9999")
    assert "JAX_BACKEND_TARGET" in error["message"]


def test_pathways_is_ready_once_its_proxy_listens(make_host, closing):
    port = free_port()
    host = make_host(env=pathways(f"127.0.0.1:{port}"))
    waiting = host.start(TPU_INFO, "wait", "--until", "ready")
    assert "proxy" in host.error("wait", "--until", "ready", "--timeout", "0.2")["message"]
    closing(socket.create_server(("127.0.0.1", port)))
    assert waiting.wait(60) == 0


@pytest.mark.parametrize(
    ("label", "on_gke", "name"),
    [("workers-0", True, "workers-0"), ("local", True, None), ("workers-0", False, None)],
)
def test_gke_s_label_names_the_slice(make_host, label, on_gke, name):
    env = {"TPU_NAME": label, "KUBERNETES_SERVICE_HOST": "127.0.9.1" * on_gke}
    report = make_host("v6e", env=slice_variables("v6e-4") | env).report()
    assert (report["name"], report["local"]) == (name, True)
