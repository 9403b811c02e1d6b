"""Waiting until a TPU is ready, or preempted."""

import pytest

from support import NOWHERE, TPU_INFO, cloud_overrides, eventually, rpc
from support.host import slice_variables
from support.web import GoogleApi, MetadataServer, node


def test_a_node_is_ready_once_its_worker_answers(make_host, closing):
    api = closing(GoogleApi({"n": {"state": "CREATING"}}))
    metadata = closing(MetadataServer())
    host = make_host(env=cloud_overrides(metadata.address, api.address))
    waiting = host.start(TPU_INFO, "wait", "--until", "ready", "--tpu", "n")
    eventually(lambda: api.requests, "a first look")
    api.nodes["n"] = node(["127.0.1.1:8470"], api_version="")
    eventually(lambda: len(api.requests) > 2, "a look at the dead worker")
    assert waiting.poll() is None
    closing(rpc.worker(address="127.0.1.1:8470"))
    assert waiting.wait(60) == 0
    assert sum(request.path.endswith("/token") for request in metadata.requests) == 1


def test_a_hopeless_state_fails_without_waiting(make_host, closing):
    api = closing(GoogleApi({"gone": node([NOWHERE], state="PREEMPTED")}))
    remote = make_host(env=cloud_overrides(closing(MetadataServer()).address, api.address))
    broken = make_host("v4", env=slice_variables("v4-8", worker=3))
    for host, arguments, words in [
        (remote, ["--tpu", "gone"], "PREEMPTED"),
        (remote, [], "no TPU"),
        (broken, [], "TPU_WORKER_ID"),
    ]:
        error = host.error("wait", "--until", "ready", "--timeout", "9999", *arguments)
        assert error["code"] == "FAILED_PRECONDITION"
        assert words in error["message"]


def test_a_local_tpu_is_ready_once_its_nodes_appear(make_host):
    host = make_host("v4", env=slice_variables("v4-8"))
    (host.root / "dev/accel3").unlink()
    waiting = host.start(TPU_INFO, "wait", "--until", "ready", "--ignore", "holders-hidden")
    assert "/dev/accel3" in host.error("wait", "--until", "ready", "--timeout", "0.3")["message"]
    host.write("dev/accel3", "")
    assert waiting.wait(60) == 0


def test_chips_whose_state_cannot_be_seen_are_not_called_free(make_host):
    host = make_host("v4", env=slice_variables("v4-8"))
    unknown = host.tpu_info("wait", "--until", "free", own_processes=True, status=3)
    assert "--ignore holders-hidden" in unknown.stderr
    host.tpu_info("wait", "--until", "free", "--ignore", "holders-hidden", own_processes=True)


def test_a_named_tpu_is_watched_and_not_this_machine(client, project):
    node = project.add_node("far")
    waiting = client.start(TPU_INFO, "wait", "--until", "preempted", "--tpu", "far")
    eventually(lambda: project.replies, "a first look")
    assert waiting.poll() is None
    node["state"] = "PREEMPTED"
    assert waiting.communicate(timeout=60)[0] == "far was preempted.\n"


@pytest.mark.parametrize("trouble", [None, "busy", "restart"])
def test_preemption_is_noticed_through_trouble(make_host, closing, trouble):
    metadata = closing(MetadataServer())
    metadata.failures = [503] * 5 if trouble == "busy" else []
    waiting = make_host(env=cloud_overrides(metadata.address)).start(
        TPU_INFO, "wait", "--until", "preempted"
    )
    eventually(lambda: metadata.polls("preempted"), "a long poll")
    metadata.set("instance/maintenance-event", "TERMINATE_ON_HOST_MAINTENANCE")
    eventually(lambda: len(metadata.polls("maintenance-event")) > 1 or trouble, "the next poll")
    assert (waiting.poll(), len(metadata.polls("preempted"))) == (None, 1)
    if trouble == "restart":
        metadata.close()
        metadata = closing(MetadataServer(port=metadata.port))
    metadata.set("instance/preempted", "TRUE")
    assert waiting.wait(60) == 0


def test_a_server_that_cannot_tell_is_an_error(make_host, closing):
    metadata = closing(MetadataServer())
    del metadata.values["instance/preempted"]
    assert (
        "cannot be watched"
        in make_host(env=cloud_overrides(metadata.address)).error("wait", "--until", "preempted")[
            "message"
        ]
    )
