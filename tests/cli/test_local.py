"""A TPU VM: its chips, and a real metadata server."""

import pytest

from support import cloud_overrides
from support.host import codes, slice_variables
from support.web import HttpServer, MetadataServer, tpu_attributes

HOSTS = ["127.0.1.4", "127.0.1.1", "127.0.1.3", "127.0.1.2"]


def test_a_pod_worker_costs_two_requests_and_bypasses_the_proxy(make_host, closing):
    metadata = closing(MetadataServer(tpu_attributes("v4-32", HOSTS, worker=2)))
    proxy = closing(HttpServer(lambda _: (502, "")))
    host = make_host(
        "v4", env=cloud_overrides(f"metadata.test:{metadata.port}") | {"http_proxy": proxy.url}
    )
    host.write("etc/hosts", "127.0.0.1 metadata.test\n")
    report = host.report()
    assert (report["topology"], report["worker_id"], report["workers"]) == ("2x2x4", 2, HOSTS)
    assert (report["project"], report["zone"]) == ("example-project", "us-central1-c")
    assert report["launch"] == {
        "rank": 2,
        "world_size": 4,
        "coordinator_host": HOSTS[0],
        "hosts": [],
        "topology": None,
    }
    assert (len(metadata.requests), proxy.requests) == (2, [])


@pytest.mark.parametrize(
    ("generation", "env"),
    [(None, {}), ("v5e", {"TPU_ACCELERATOR_TYPE": "v5e-4"}), ("v5e", {"TPU_SKIP_MDS_QUERY": "1"})],
)
def test_no_request_is_made_without_need(make_host, closing, generation, env):
    metadata = closing(MetadataServer())
    make_host(generation, env=cloud_overrides(metadata.address) | env).tpu_info()
    assert metadata.requests == []


def test_tpu_env_is_asked_for_by_name_if_the_recursive_reply_respells_it(make_host, closing):
    metadata = closing(MetadataServer(tpu_attributes("v4-8")))
    metadata.set("instance/", {"attributes": {"tpuEnv": "ACCELERATOR_TYPE: 'v4-8'"}})
    assert make_host("v4", env=cloud_overrides(metadata.address)).report()["topology"] == "2x2x1"


@pytest.mark.parametrize(
    ("failures", "topology"), [([503, 429], "2x2x1"), ([403], None), ([404], None)]
)
def test_only_a_busy_server_is_asked_again(make_host, closing, failures, topology):
    metadata = closing(MetadataServer(tpu_attributes("v4-8")))
    metadata.failures = list(failures)
    report = make_host("v4", env=cloud_overrides(metadata.address)).report()
    assert (report["topology"], report["num_accelerators"]) == (topology, 4)
    assert codes(report) == (set() if topology else {"metadata-unavailable"})


def test_a_refusal_leaves_the_slice_unknown(make_host):
    text = make_host("v6e").tpu_info().stdout
    assert text.startswith("TPU VM v6e: 4 chips here, in a slice of unknown size")
    assert "refused the connection" in " ".join(text.split())


def test_no_tpu_says_what_was_looked_at(make_host):
    text = make_host().tpu_info().stdout
    assert all(words in text for words in ["No TPU", "PCI bus", "TPU_NAME", "--simulate"])


def test_unreadable_files_are_not_fatal(make_host):
    host = make_host("v5e", env=slice_variables("v5e-4"))
    for name in ["vendor", "numa_node"]:
        (host.root / "sys/bus/pci/devices/0000:00:07.0" / name).unlink()
    (host.root / "sys/bus/pci/devices/0000:00:06.0/numa_node").unlink()
    (host.root / "sys/bus/pci/devices/0000:00:06.0/numa_node").mkdir()
    (host.root / "sys/bus/pci/devices/0000:00:09.0").symlink_to("vanished")
    report = host.report("doctor", status=1)
    assert [chip["numa_node"] for chip in report["chips"]] == [0, 0, None]
    assert codes(report) == {"chip-count-mismatch"}


def test_doctor_reads_packages_without_importing_them(make_host):
    host = make_host("v5e", env=slice_variables("v5e-4"))
    host.install({"jax": "0.7.2"})
    host.write(host.site_packages / "jax.py", "raise SystemExit('imported')")
    report = host.report("doctor", status=1)
    assert (report["packages"], codes(report)) == ({"jax": "0.7.2"}, {"libtpu-missing"})
    host.install({"libtpu": "0.0.23"})
    assert codes(host.report("doctor")) == set()
    assert host.tpu_info("-v").stdout.splitlines()[1:] == [
        "- libtpu version: 0.0.23",
        "- accelerator type: v5e",
    ]
    assert "--python" in host.error("doctor", "--python", "/absent")["message"]
