"""`make test-minimal-debian`: the x86-64 files, where none of the build's packages are."""

import json
import shutil

import pytest

from support import rpc, secure_node
from support.artefacts import (
    PYTHON_REPORT,
    artefact,
    busy_worker,
    check_report,
    sysroot,
    unpack_debian,
    unpack_wheel,
)

# The tree sees the made-up host's /sys and /dev, and the tests' files.
ENTER_TREE = """
for folder in /sys /dev /proc "$1"; do
  mkdir -p "$0$folder" && mount --rbind "$folder" "$0$folder" || exit 99
done
cp /etc/hosts "$0/etc/hosts" && shift && exec chroot "$0" "$@"
"""


def add_command(tree):
    shutil.copy(artefact("tpu-info-linux-x86_64"), tree / "tpu-info")
    return tree


@pytest.fixture(scope="module")
def minimal(tmp_path_factory):
    tree = add_command(unpack_debian("minimal", tmp_path_factory.mktemp("debian") / "tree"))
    assert not [
        *tree.glob("usr/lib/*/libabsl*"),
        *tree.glob("usr/lib/*/libcurl*"),
        *tree.glob("usr/lib/*/libnghttp2*"),
    ]
    return tree


@pytest.fixture
def host(tmp_path, closing):
    return busy_worker(tmp_path, closing)


def inside(host, tree, *words, **options):
    return host.run("sh", "-c", ENTER_TREE, tree, host.root, *words, **options)


def test_the_command_reads_metadata_metrics_and_workers(host, minimal, closing):
    check_report(inside(host, minimal, "/tpu-info", "--json"))
    target = f"grpc://localhost:{closing(rpc.worker()).port}"
    report = json.loads(inside(host, minimal, "/tpu-info", "--tpu", target, "--json").stdout)
    assert report["num_accelerators"] == 8


def test_the_deb_installs_and_goes(host, minimal):
    shutil.copy(artefact("*_amd64.deb"), minimal / "ours.deb")
    result = inside(host, minimal, "dpkg", "--install", "/ours.deb")
    assert (result.returncode, result.stderr) == (0, "")
    for name in ["tpu-info", "tpuresolve"]:
        check_report(inside(host, minimal, name, "--json"))
        assert (minimal / f"usr/share/man/man1/{name}.1.gz").exists()
        assert (minimal / f"usr/share/bash-completion/completions/{name}").exists()
    assert (minimal / "usr/share/zsh/vendor-completions/_tpu-info").exists()
    assert inside(host, minimal, "dpkg", "--purge", "tpuresolve").returncode == 0
    assert not list(minimal.glob("usr/bin/tpu[-r]*"))


def test_the_wheel_reads_metadata_and_metrics(host, minimal):
    unpack_wheel(minimal / "opt/tpu", "3.11", "x86_64")
    env = {"PYTHONPATH": "/opt/tpu"}
    check_report(inside(host, minimal, "python3", "-c", PYTHON_REPORT, env=env))
    check_report(inside(host, minimal, "python3", "-m", "tpuresolve", "--json", env=env))


def test_https_names_its_package_and_works_with_it(make_host, closing, minimal, tmp_path):
    host = make_host()
    host.env |= secure_node.serve(closing, host.root)
    result = inside(host, minimal, "/tpu-info")
    assert result.returncode == 1
    assert "apt-get install libcurl4" in result.stderr
    tree = add_command(unpack_debian("with-curl", tmp_path / "tree"))
    assert json.loads(inside(host, tree, "/tpu-info", "--json").stdout)["num_accelerators"] == 8
    result = inside(host, tree, "/tpu-info", env={"SSL_CERT_FILE": ""})
    assert "apt-get install ca-certificates" in result.stderr


def test_the_command_runs_on_the_oldest_glibc(host):
    libraries = sysroot("x86_64") / "lib64"
    loader = [libraries / "ld-2.28.so", "--library-path", libraries]
    check_report(host.run(*loader, artefact("tpu-info-linux-x86_64"), "--json"))
