"""`make test-prometheus`: the example unit's command, through node_exporter, into Prometheus."""

import json
import re
import shlex
import shutil
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from support import ROOT, SERVERS, TPU_INFO, eventually, free_port, rpc
from support.host import slice_variables

EXAMPLES = ROOT / "examples/prometheus"


def test_prometheus_sees_a_job_idle_and_end_and_a_chip_go(make_host, closing):
    host = make_host("v6e", env=slice_variables("v6e-4"))
    duty = rpc.gauges({0: 0.0, 1: 99.0, 2: 99.0, 3: 99.0})
    runtime = closing(rpc.runtime(rpc.usage(range(4)) | {rpc.DUTY_CYCLE: duty}))
    job = host.hold('a "job"')
    file = host.write("collector/tpu.prom", "")
    unit = (EXAMPLES / "tpu-info.service").read_text()
    words = shlex.split(re.search(r"(?m)^ExecStart=\S+ (.*)", unit)[1])
    words[words.index("--output") + 1], words[words.index("--rate") + 1] = file, "0.2"
    host.start(TPU_INFO, *words)

    exporter, server = (f"127.0.0.1:{free_port()}" for _ in range(2))
    host.start(
        SERVERS / "usr/bin/prometheus-node-exporter",
        f"--web.listen-address={exporter}",
        "--collector.disable-defaults",
        "--collector.textfile",
        f"--collector.textfile.directory={file.parent}",
    )
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(EXAMPLES / "alerts.yml")],
        "scrape_configs": [{"job_name": "node", "static_configs": [{"targets": [exporter]}]}],
    }
    host.start(
        SERVERS / "usr/bin/prometheus",
        f"--web.listen-address={server}",
        f"--config.file={host.write('prometheus.yml', json.dumps(config))}",
        f"--storage.tsdb.path={host.root / 'data'}",
    )

    def finds(query):
        url = f"http://{server}/api/v1/query?{urlencode({'query': query})}"
        try:
            with build_opener(ProxyHandler({})).open(url) as reply:
                return json.load(reply)["data"]["result"]
        except OSError:
            return []

    def expect(query):
        return eventually(lambda: finds(query), query)

    expect(f"sum(tpu_hbm_used_bytes) == {8 * rpc.GIB}")
    assert expect("tpu_chip_holder_info")[0]["metric"]["process"] == 'a "job"'
    assert [each["metric"]["chip"] for each in expect('ALERTS{alertname="TpuHeldButIdle"}')] == [
        "0"
    ]
    runtime.close()
    job.kill()
    expect("absent(tpu_hbm_used_bytes) and absent(tpu_chip_holder_info) and absent(ALERTS)")
    expect("sum(tpu_chip_busy) == 0")
    shutil.move(host.root / "sys/bus/pci/devices/0000:00:07.0", host.root / "away")
    expect('ALERTS{alertname="TpuChipMissing"}')
    expect("max_over_time(node_textfile_scrape_error[10m]) == 0")
