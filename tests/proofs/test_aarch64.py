"""`make test-aarch64`: the Arm command and extension, under qemu-user."""

import pytest

from support.artefacts import (
    PYTHON_REPORT,
    artefact,
    busy_worker,
    check_report,
    sysroot,
    unpack_debian,
    unpack_wheel,
)


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    return unpack_debian("arm64", tmp_path_factory.mktemp("debian") / "tree")


@pytest.fixture
def host(tmp_path, closing):
    return busy_worker(tmp_path, closing)


def emulated(tree):
    return ["qemu-aarch64", "-L", tree]


def test_the_command_reads_metadata_and_metrics(host, debian):
    command = artefact("tpu-info-linux-aarch64")
    for tree in [debian, sysroot("aarch64")]:
        check_report(host.run(*emulated(tree), command, "--json", "--timeout", "60"))


@pytest.mark.parametrize("words", ["topology v5p-128", "doctor --simulate v5e-16", "--nonsense"])
def test_it_prints_what_the_x86_command_does(make_host, debian, words):
    host = make_host()
    arm = host.run(*emulated(debian), artefact("tpu-info-linux-aarch64"), *words.split())
    x86 = host.run(artefact("tpu-info-linux-x86_64"), *words.split())
    assert x86.stdout + x86.stderr
    assert (arm.stdout, arm.stderr, arm.returncode) == (x86.stdout, x86.stderr, x86.returncode)


def test_the_extension_reads_metadata_and_metrics(host, debian, tmp_path):
    unpack_wheel(tmp_path / "site", "3.11", "aarch64")
    python = [*emulated(debian), debian / "usr/bin/python3.11"]
    check_report(host.run(*python, "-c", PYTHON_REPORT, env={"PYTHONPATH": str(tmp_path / "site")}))
