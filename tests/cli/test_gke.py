"""The page "On GKE", as it is printed."""

import json
import re

import pytest

from support import ROOT, TPU_INFO, cloud_overrides
from support.host import slice_variables
from support.web import MetadataServer

PAGE = (ROOT / "docs/gke.md").read_text()
PEERS = [f"train-slice-0-{index}.train" for index in range(4)]


def gate():
    (command,) = re.findall(r"(?m)^ *command: (\[.*--until ready.*\])$", PAGE)
    return json.loads(command)


@pytest.fixture
def make_pod(make_host, closing):
    """A pod under Workload Identity, which hides the notice of preemption."""

    def make(generation):
        metadata = closing(MetadataServer())
        del metadata.values["instance/preempted"]
        env = cloud_overrides(metadata.address) | {"KUBERNETES_SERVICE_HOST": "127.0.9.1"}
        pod = make_host(generation, env=env | slice_variables(f"{generation or 'v5p'}-32", PEERS))
        (pod.root / "bin").mkdir()
        (pod.root / "bin/tpu-info").symlink_to(TPU_INFO)
        pod.env["PATH"] += f":{pod.root}/bin:{pod.root}/venv/bin"
        pod.install({"jax": "0.7.2", "libtpu": "0.0.23"})
        pod.write("train.py", "print('training')")
        return pod

    return make


@pytest.mark.parametrize("generation", ["v4", "v5p"])
def test_the_gate_opens_once_every_peer_has_its_name(make_pod, generation):
    pod = make_pod(generation)
    hosts = pod.root / "etc/hosts"
    records = [f"127.0.1.{index + 1} {name}\n" for index, name in enumerate(PEERS)]
    with hosts.open("a") as file:
        file.writelines(records[:3])
    waiting = pod.start(*gate(), cwd=pod.root, own_processes=True)
    error = pod.error("wait", "--until", "ready", "--slice", "--timeout", "1")
    assert PEERS[3] in error["message"]
    assert waiting.poll() is None
    with hosts.open("a") as file:
        file.write(records[3])
    assert waiting.communicate(timeout=60)[0].endswith("training\n")


def test_the_gate_stays_shut_on_a_node_with_no_tpu(make_pod):
    pod = make_pod(None)
    result = pod.run(*gate(), cwd=pod.root)
    assert result.returncode == 1
    assert "training" not in result.stdout


def test_a_manifest_passes_through_a_pipe_and_a_mistake_in_it_fails(make_host):
    host = make_host()
    manifest = host.tpu_info("manifest", "v6e-16", "--image", "i", "--", *gate()).stdout
    assert (
        "a v6e-16: 4 hosts of 4 chips"
        in host.tpu_info("lint", "--strict", "-", input=manifest).stdout
    )
    wrong = host.write("job.yaml", manifest.replace("tpu: 4", "tpu: 16"))
    (finding,) = host.report("lint", wrong, status=1)["findings"]
    assert (finding["file"], finding["line"]) == (str(wrong), manifest.count("\n"))
    assert "empty" in host.error("lint", "-", input="")["message"]


def test_the_page_lists_every_rule():
    listed = (ROOT / "src/gke/rules.h").read_text().split("kLintCodes")[1].split(";")[0]
    assert {code for code in re.findall(r'"([\w-]+)"', listed) if f"`{code}`" not in PAGE} == set()
