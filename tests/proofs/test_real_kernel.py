"""Holders on a real kernel's VFIO. Debian's kernel boots under QEMU, with no network card."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass

import pytest

from support import ROOT, TPU_INFO

KERNEL_PACKAGE = os.environ.get("KERNEL_PACKAGE", "linux-image-amd64")
HELD_CHIP = 1


@dataclass
class Result:
    job: int
    status: int
    report: dict

    @property
    def busy(self):
        return [number for number, chip in enumerate(self.report["chips"]) if chip["busy"]]

    @property
    def holders(self):
        return [
            (each["pid"], each["evidence"]) for each in self.report["chips"][HELD_CHIP]["holders"]
        ]


def shell(script, *arguments, **options):
    return subprocess.check_output(["sh", "-ec", script, "sh", *arguments], text=True, **options)


def unpack_kernel():
    folder = ROOT / "build/kernels" / KERNEL_PACKAGE
    if not (folder / "boot").exists():
        folder.mkdir(parents=True, exist_ok=True)
        image = re.search(
            r"Depends: (linux-image\S+)", shell('apt-cache depends "$1"', KERNEL_PACKAGE)
        )
        shell('apt-get download "$1" && dpkg-deb -x ./*.deb . && rm ./*.deb', image[1], cwd=folder)
    return folder


def make_initrd(kernel, root):
    programs = ROOT / "tests/programs"
    for folder in ("bin", "dev", "etc", "proc", "sys", "tmp"):
        (root / folder).mkdir(parents=True)
    (root / "etc/passwd").write_text("root:x:0:0::/:/bin/sh\nstranger:x:1000:1000::/:/bin/sh\n")
    shutil.copy(programs / "kernel_guest.sh", root / "init")
    shutil.copy("/bin/busybox", root / "bin")
    shutil.copy(TPU_INFO, root / "bin/tpu-info")
    shell('cc -static -pthread "$1" -o bin/vfio_job', programs / "vfio_job.c", cwd=root)
    files = {path[1:]: path for path in re.findall(r"/\S+", shell('ldd "$1"', TPU_INFO))}
    for module in kernel.rglob("*.ko*"):
        if module.name.startswith(("vfio", "irqbypass")):
            files[str(module.relative_to(kernel)).removeprefix("usr/")] = module
    for inside, source in files.items():
        (root / inside).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / inside)
    shell(
        "find . -name '*.xz' -exec unxz {} +; chmod -R a+rX .; find . | cpio -o -H newc >../initrd",
        cwd=root,
    )
    return root.parent / "initrd"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    kernel = unpack_kernel()
    machine = "-M q35,kernel-irqchip=split -m 512 -nic none -nographic -no-reboot"
    console = subprocess.check_output(
        [
            "qemu-system-x86_64",
            *machine.split(),
            *("-device", "intel-iommu,intremap=on"),
            *(word for slot in range(4, 8) for word in ("-device", f"edu,addr={slot}")),
            *("-kernel", next(kernel.glob("boot/vmlinuz*"))),
            *("-initrd", make_initrd(kernel, tmp_path_factory.mktemp("guest") / "root")),
            *("-append", "console=ttyS0 loglevel=1 panic=-1 intel_iommu=on"),
        ],
        stdin=subprocess.DEVNULL,
        text=True,
        timeout=900,
    )
    found = re.findall(r"RESULT (\w+) (\d+) (\d+) (.*)", console)
    assert found, console
    return {
        name: Result(int(job), int(status), json.loads(text)) for name, job, status, text in found
    }


@pytest.mark.parametrize("situation", ["idle", "released"])
def test_chips_that_nobody_has_are_free(results, situation):
    assert [chip["busy"] for chip in results[situation].report["chips"]] == [False] * 4
    assert results[situation].status == 0


@pytest.mark.parametrize(
    ("way", "evidence"),
    [
        ("group", "device"),
        ("thread", "device"),
        ("renamed", "device"),
        ("device", "vfio"),
        ("mapping", "vfio"),
    ],
)
def test_the_holder_is_named_however_it_holds_the_chip(results, way, evidence):
    result = results[way]
    assert (result.status, result.busy, result.holders) == (
        1,
        [HELD_CHIP],
        [(result.job, evidence)],
    )


@pytest.mark.parametrize("asker", ["stranger", "container"])
def test_a_holder_that_cannot_be_seen_still_makes_the_chip_busy(results, asker):
    result = results[asker]
    assert (result.status, result.busy, result.holders) == (1, [HELD_CHIP], [])


def test_a_job_on_another_chip_is_not_in_the_way(results):
    assert (results["sibling"].status, results["sibling"].busy) == (0, [HELD_CHIP])


def test_waiting_names_the_holder(results):
    assert f"pid {results['waiting'].job}" in results["waiting"].report["error"]["message"]
