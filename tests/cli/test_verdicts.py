"""`doctor` as a gate, and verdicts on remote TPUs."""

import pytest

from support import TPU_INFO, cloud_overrides, rpc
from support.host import codes, slice_variables
from support.web import GoogleApi, HttpServer, MetadataServer, node


@pytest.fixture
def host(make_host):
    return make_host("v6e", env=slice_variables("v6e-4"))


@pytest.fixture
def cloud(make_host, closing):
    api = closing(GoogleApi(buckets={"data": ["get", "list", "create", "delete"]}))
    return make_host(env=cloud_overrides(closing(MetadataServer()).address, api.address)), api


def test_the_gate_s_exit_status_and_screen(host):
    env = {"JAX_PLATFORMS": "cpu"}
    strict = ["doctor", "--ignore", "memlock-low,", "--strict"]
    assert host.tpu_info(*strict).stdout.startswith("No problems found.")
    assert host.tpu_info("doctor", env=env).stdout.startswith("No errors, but")
    screen = host.tpu_info(*strict, env=env, status=1).stdout
    assert screen.startswith("Not passed")
    assert "fix      unset JAX_PLATFORMS" in screen
    assert "checked  holders, driver" in screen
    assert host.report(*strict, "--ignore", "TPU-Disabled", env=env)["passed"]
    assert "tpu-busy" in host.error("doctor", "--ignore", "tpu-bsy", status=2)["message"]


def test_the_fix_for_misplaced_flags_moves_them(host):
    env = {"XLA_FLAGS": "--xla_tpu_a=1 --xla_dump_to=/x --xla_tpu_b", "LIBTPU_INIT_ARGS": "--kept"}
    fix = host.report("doctor", env=env, status=1)["findings"][0]["command"]
    script = f'{fix}; echo "$XLA_FLAGS|$LIBTPU_INIT_ARGS"; "$0" doctor >/dev/null'
    result = host.run("sh", "-c", script, TPU_INFO, env=env)
    assert result.stdout == "--xla_dump_to=/x|--kept --xla_tpu_a=1 --xla_tpu_b\n"
    assert result.returncode == 0


def test_the_control_service_is_looked_for_on_its_port(host, closing):
    del host.env["VBAR_CONTROL_SERVICE_URL"]
    assert codes(host.report("doctor")) == {"control-service-unreachable"}
    closing(HttpServer(lambda _: (200, ""), port=8353))
    assert codes(host.report("doctor")) == set()


@pytest.mark.parametrize(
    ("health", "status"),
    [
        ({}, 0),
        ({"health": "HEALTHY"}, 0),
        ({"health": "TIMEOUT"}, 1),
        ({"health": "UNHEALTHY_TENSORFLOW"}, 1),
    ],
)
def test_a_node_is_ready_unless_it_is_unhealthy(cloud, closing, health, status):
    host, api = cloud
    api.nodes["n"] = node([closing(rpc.worker(8)).address], **health)
    report = host.report("doctor", "--tpu", "n", status=status)
    assert ("node-not-ready" in codes(report)) == bool(status)
    host.tpu_info("wait", "--until", "ready", "--tpu", "n", "--timeout", "3", status=status)


def test_a_remote_tpu_is_never_called_free(host):
    assert "remote TPU" in host.error("wait", "--until", "free", "--tpu", "grpc://w")["message"]


def test_gcs_names_the_account_of_a_node_s_workers(cloud):
    host, api = cloud
    api.nodes["n"] = node(["127.0.0.1:9"], serviceAccount="service-1@tpu.example")
    report = host.report("gcs", "gs://data", "--tpu", "n")
    assert report["worker_identity"] == "service-1@tpu.example"
    assert codes(report) == {"gcs-worker-identity"}


def test_a_requester_pays_bucket_is_asked_with_a_project(cloud, closing):
    host, api = cloud

    def respond(request):
        if "userProject" in dict(request.query):
            return api.respond(request)
        return 400, {"error": {"message": "No user project", "errors": [{"reason": "required"}]}}

    env = {"STORAGE_EMULATOR_HOST": closing(HttpServer(respond)).url}
    report = host.report("gcs", "gs://data", env=env)
    assert (report["write"], report["user_project"]) == (True, "example-project")
