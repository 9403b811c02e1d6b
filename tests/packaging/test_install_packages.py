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


def test_the_ssh_server_is_kept_off_only_where_we_install_it(tmp_path):
    def stand_in(name, body):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def files_when_installing(installed):
        stand_in("dpkg-query", f'[ "$4" = {installed} ] && echo install ok installed')
        stand_in("apt-get", f"ls /etc/ssh >{tmp_path}/seen")
        line = f'mount -t tmpfs ssh /etc/ssh && PATH={tmp_path}:$PATH "$0" git openssh-server'
        subprocess.run([*as_root(), "unshare", "--mount", "sh", "-c", line, SCRIPT], check=True)
        return (tmp_path / "seen").read_text().split()

    assert files_when_installing("openssh-server") == []
    (marker,) = files_when_installing("git")
    unit = subprocess.check_output(["cat", "/lib/systemd/system/ssh.service"], text=True)
    assert f"ConditionPathExists=!/etc/ssh/{marker}\n" in unit


def as_root():
    return [] if os.geteuid() == 0 else ["sudo"]
