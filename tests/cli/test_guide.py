"""The shell lines of the guide's walk-through run as they are written."""

import os
import re

from support import ROOT, TPU_INFO
from support.host import slice_variables

# Runs the command once for each of two workers.
GCLOUD = """#!/bin/sh
for word; do case $word in --output-directory=*) folder=${word#*=} ;; esac; done
for worker in 0 1; do TPU_WORKER_ID=$worker sh -c "$word" >"$folder/$worker.log" 2>&1 || :; done
"""
TRAIN = "import os; print('step', 1 / int(os.environ['TPURESOLVE_RANK']) > 0)"


def test_the_pod_walk_through(make_host):
    host = make_host("v4", env=slice_variables("v4-16", ["127.0.1.1", "127.0.1.2"]))
    host.install({"jax": "0.7.2", "libtpu": "0.0.23"})
    host.write("bin/gcloud", GCLOUD).chmod(0o755)
    (host.root / "bin/tpu-info").symlink_to(TPU_INFO)
    host.write("train.py", TRAIN)
    path = os.pathsep.join([f"{host.root}/bin", f"{host.root}/venv/bin", host.env["PATH"]])

    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/guide.md").read_text()))
    result = host.run("sh", "-ec", script, env={"PATH": path}, cwd=host.root)
    assert result.returncode == 0, result.stdout + result.stderr
    for printed in ("agree", "logs/0.log", "ZeroDivisionError"):
        assert printed in result.stdout
    assert "step True" in (host.root / "logs/1.log").read_text()
