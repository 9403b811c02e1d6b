"""Four processes, each of which sees only its own host of one slice."""

import shlex
import textwrap

from support import TPU_INFO, cloud_overrides
from support.web import MetadataServer, tpu_attributes

HOSTS = ["127.0.1.3", "127.0.1.1", "127.0.1.4", "127.0.1.2"]


def run(make_host, closing, engine, launcher, source, env=None):
    """Runs `launcher SCRIPT` under `tpu-info env --for ENGINE`; returns the last lines printed."""
    processes = []
    for worker in range(4):
        metadata = closing(MetadataServer(tpu_attributes("v4-32", HOSTS, worker)))
        host = make_host("v4", env=cloud_overrides(metadata.address) | (env or {}))
        script = host.write("job.py", textwrap.dedent(source))
        line = (
            f'eval "$("$0" env --for {engine})" && exec {shlex.join(map(str, [*launcher, script]))}'
        )
        processes.append(host.start("sh", "-c", line, TPU_INFO))
    outputs = [process.communicate(timeout=400)[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * 4
    return [output.splitlines()[-1] for output in outputs]
