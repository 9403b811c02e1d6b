"""`make test-wheel`: the wheel runs where none of the build's packages are. Needs root."""

import json
import os
import shutil
import subprocess
import sys

from support import ROOT

RESOLVE_REMOTE = "import tpuresolve; tpuresolve.resolve('grpc://127.0.0.1:9')"


def output(*words):
    result = subprocess.run(
        list(map(str, words)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return result.stdout


def test_the_wheel_in_a_minimal_tree(tmp_path):
    tree = tmp_path / "tree"
    # The same release and mirror as this machine's, so the same Python as the wheel's.
    mirror, release = output(
        "apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE)", "Created-By: Packages"
    ).split()[:2]
    subprocess.run(
        ["debootstrap", "--variant=minbase", "--include=python3", release, tree, mirror], check=True
    )
    (wheel,) = (ROOT / "dist").glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--target", tree / "opt/tpu", wheel], check=True
    )

    def inside(*words):
        return output(
            ROOT / "scripts/without-network",
            "chroot",
            tree,
            "env",
            "-i",
            "PYTHONPATH=/opt/tpu",
            *words,
        )

    assert not [
        *tree.glob("usr/lib/*/libabsl*"),
        *tree.glob("usr/lib/*/libcurl*"),
        *tree.glob("usr/lib/*/libfmt*"),
    ]
    assert (
        json.loads(inside("/opt/tpu/bin/tpu-info", "--simulate", "v4-32", "--json"))["slice"][
            "hosts"
        ]
        == 4
    )
    assert inside("python3", "-m", "tpuresolve").startswith("No TPU")
    assert (
        inside("python3", "-c", "import tpuresolve as t; print(t.resolve().architecture)")
        == "none\n"
    )
    assert "apt-get install libcurl4" in inside("python3", "-c", RESOLVE_REMOTE)

    shutil.copytree("/etc/apt/apt.conf.d", tree / "etc/apt/apt.conf.d", dirs_exist_ok=True)
    env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(
        [
            "chroot",
            tree,
            "sh",
            "-c",
            "apt-get update && apt-get install -y --no-install-recommends libcurl4",
        ],
        env=env,
        check=True,
    )
    assert "refused the connection" in inside("python3", "-c", RESOLVE_REMOTE)
    assert "refused the connection" in inside(
        "/opt/tpu/bin/tpu-info", "--tpu", "grpc://127.0.0.1:9"
    )
