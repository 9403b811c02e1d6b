"""The shell lines of the guide's walk-throughs run as they are written."""

import os
import re

from support import ROOT, TPU_INFO, cloud_overrides
from support.host import slice_variables
from support.project import add_one_of_each
from support.web import MetadataServer

# Runs the command once for each of two workers.
GCLOUD = """#!/bin/sh
for word; do case $word in --output-directory=*) folder=${word#*=} ;; esac; done
for worker in 0 1; do
  [ -z "$folder" ] || exec >"$folder/$worker.log"
  TPU_WORKER_ID=$worker sh -c "$word" || exit
done
"""


def test_the_pod_and_fleet_walk_throughs(make_host, closing, project):
    add_one_of_each(project)
    env = cloud_overrides(closing(MetadataServer()).address, project.address)
    host = make_host("v4", env=env | slice_variables("v4-16", ["127.0.1.1", "127.0.1.2"]))
    host.install({"jax": "0.7.2", "libtpu": "0.0.23"})
    host.write("bin/gcloud", GCLOUD).chmod(0o755)
    (host.root / "bin/tpu-info").symlink_to(TPU_INFO)
    host.write("train.py", "import os; print('rank', os.environ['TPURESOLVE_RANK'])")
    path = os.pathsep.join([f"{host.root}/bin", f"{host.root}/venv/bin", host.env["PATH"]])

    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/guide.md").read_text()))
    result = host.run("sh", "-ec", script, env={"PATH": path}, cwd=host.root)
    assert result.returncode == 0, result.stdout + result.stderr
    for printed in ("agree", "rank 0\nrank 1\n", "d-queued"):
        assert printed in result.stdout
    assert "tpu_chips 4" in (host.root / "tpu.prom").read_text()
