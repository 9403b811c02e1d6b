"""scripts/install-packages, on an apt that is confined to a folder."""

import fcntl
import os
import subprocess

from support import ROOT

SCRIPT = ROOT / "scripts/install-packages"


def test_it_waits_for_apts_lock_and_not_for_other_failures(tmp_path):
    for folder in ["var/lib/apt/lists", "var/lib/dpkg", "var/cache/apt", "etc/apt"]:
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "var/lib/dpkg/status").touch()
    (tmp_path / "etc/apt/sources.list").touch()
    (tmp_path / "apt.conf").write_text(f'Dir "{tmp_path}/";\n')
    with (tmp_path / "var/lib/apt/lists/lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        process = subprocess.Popen(
            [*as_root(), "env", f"APT_CONFIG={tmp_path}/apt.conf", SCRIPT, "no-such-package"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert "no-such-package" in process.stdout.readline()
        assert "Another program is using apt" in process.stdout.readline()
    assert "Unable to locate package no-such-package" in process.communicate(timeout=60)[1]
    assert process.returncode == 1


def as_root():
    return [] if os.geteuid() == 0 else ["sudo"]
