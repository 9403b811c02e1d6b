"""Each way to install, tried from outside the checkout. These need the package index."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT


def run(*words, **options):
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def build_and_run_trainer(folder, *flags):
    shutil.copytree(ROOT / "examples/trainer", folder / "trainer")
    run("cmake", "-GNinja", "-S", folder / "trainer", "-B", folder / "build", *flags)
    run("cmake", "--build", folder / "build")
    assert run(folder / "build/trainer", "v4-32").startswith("rank 0 of 4 with 4 accelerators")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", ROOT / "build/release", "--prefix", folder)
    return folder


def test_find_package(prefix, tmp_path):
    build_and_run_trainer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_add_subdirectory(tmp_path):
    build_and_run_trainer(tmp_path, f"-DTPURESOLVE_SOURCE_DIR={ROOT}", "-DCMAKE_UNITY_BUILD=ON")


def test_pkg_config_from_c(prefix, tmp_path):
    libraries = next(prefix.glob("**/pkgconfig")).parent
    env = os.environ | {
        "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
        "LD_LIBRARY_PATH": str(libraries),
    }
    flags = run("pkg-config", "--cflags", "--libs", "tpuresolve", env=env).split()
    run(
        "cc",
        "-std=c99",
        "-Wall",
        "-Werror",
        ROOT / "examples/report.c",
        "-o",
        tmp_path / "report",
        *flags,
    )
    assert (
        json.loads(run(tmp_path / "report", '{"simulate": "v5e-16"}', env=env))["topology"] == "4x4"
    )


def check_installed(requirement, folder):
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python, command = folder / "venv/bin/python", folder / "venv/bin/tpu-info"
    run(sys.executable, "-m", "pip", "--python", python, "install", requirement, cwd=folder)
    assert command.read_bytes().startswith(b"\x7fELF")
    arguments = ["--simulate", "v4-8"]
    assert run(command, *arguments) == run(python, "-m", "tpuresolve", *arguments, cwd=folder)
    (folder / "typed.py").write_text(
        "import tpuresolve\nreveal_type(tpuresolve.resolve(simulate='v4-8').slice.hosts)\n"
    )
    assert '"int | None"' in run(
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        python,
        "typed.py",
        cwd=folder,
    ).replace("builtins.", "")
    assert (
        run(python, "-c", "import tpuresolve as t; print(t.topology('v4-32').topology)", cwd=folder)
        == "2x2x4\n"
    )


def test_pip_from_git(tmp_path, monkeypatch):
    # With the checkout's relative paths in pip's clone, ccache can reuse the checkout's objects.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    monkeypatch.setenv("SKBUILD_BUILD_DIR", "build/python")
    # A repository of the files as they are now, committed or not.
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "__pycache__")
    )
    for words in ["init", "add ."]:
        run("git", *words.split(), cwd=source)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-m",
        "all",
        cwd=source,
    )
    check_installed(f"git+file://{source}", tmp_path)


def test_the_repaired_wheel(tmp_path):
    run("make", "wheel", cwd=ROOT)
    (wheel,) = (ROOT / "dist").glob("*manylinux*.whl")
    check_installed(wheel, tmp_path)
