import json

import pytest

from support import NOWHERE, cloud_overrides, rpc
from support.web import TOKEN, GoogleApi, MetadataServer, node, tpu_attributes


def replayed(make_host, capture, *arguments, **options):
    """Replays on another host, whose own chips and variables must not show."""
    other = make_host("v2", env={"TPU_NAME": "grpc://elsewhere", "TPU_VISIBLE_CHIPS": "0"})
    return other.report(*arguments, "--from", other.write("capture.json", capture), **options)


def without_clock(report):
    del report["timestamp"]
    for chip in report["chips"]:
        for holder in chip["holders"]:
            assert holder.pop("age_seconds") >= 0
    return report


def test_a_busy_host_replays_to_the_same_report_without_its_secrets(make_host, closing):
    attributes = tpu_attributes("v6e-4", API_KEY="SECRET") | {
        "ssh-keys": "SECRET",
        "startup-script": "SECRET",
        "kube-labels": "team=SECRET",
    }
    metadata = closing(MetadataServer(attributes))
    closing(rpc.runtime(rpc.usage(range(4))))
    host = make_host(
        "v6e",
        env=cloud_overrides(metadata.address) | {"HF_TOKEN": "SECRET", "TPU_SECRET": "SECRET"},
    )
    host.install({"libtpu": "0.0.23"})
    host.write(
        host.site_packages / "libtpu-0.0.23.dist-info/direct_url.json",
        '{"url": "https://me:SECRET@host.test"}',
    )
    host.hold(nodes=[*host.nodes, host.write("SECRET.txt", "")], lock=True)
    capture = host.tpu_info("capture").stdout
    assert "SECRET" not in capture
    assert without_clock(replayed(make_host, capture)) == without_clock(host.report())
    assert replayed(make_host, capture, "doctor", status=1)["packages"] == {"libtpu": "0.0.23"}


def test_a_node_replays_without_a_token(make_host, closing):
    api = closing(
        GoogleApi({"n": node([closing(rpc.worker()).address], metadata={"ssh-keys": "SECRET"})})
    )
    config = json.dumps({"tpu_node_name": "n", "password": "SECRET"})
    host = make_host(
        env=cloud_overrides(closing(MetadataServer()).address, api.address) | {"TPU_CONFIG": config}
    )
    capture = host.tpu_info("capture").stdout
    assert "SECRET" not in capture
    assert TOKEN not in capture
    assert replayed(make_host, capture) == host.report()


def test_a_failure_is_captured_too(make_host):
    host = make_host()
    capture = host.tpu_info("capture", "--tpu", NOWHERE).stdout
    assert replayed(make_host, capture, status=1)["error"] == host.error("--tpu", NOWHERE)


@pytest.mark.parametrize(
    "save", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")]
)
def test_a_capture_survives_being_saved_on_windows(make_host, save):
    host = make_host()
    capture = host.tpu_info("capture", "--simulate", "v5p-128").stdout
    assert replayed(make_host, save(capture)) == host.report("--simulate", "v5p-128")


def test_a_capture_can_come_through_a_pipe(make_host):
    host = make_host()
    capture = host.tpu_info("--simulate", "v4-8", "capture").stdout
    assert host.report("--from", "/dev/stdin", input=capture)["simulated"]
