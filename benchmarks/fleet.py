"""How time and memory grow with the number of reports."""

import json

from benchmarks.measure import Bench, Work, measure, show
from support import TPU_INFO


def compare_pod(bench: Bench) -> None:
    """compare, on one file with every host's report behind kubectl's prefixes"""
    host = bench.make_host()
    for hosts in (256, 2304):
        report = host.report("doctor", "--simulate", f"tpu7x-{8 * hosts}")
        file = host.root / "reports"
        with file.open("w") as log:
            for worker in range(hosts):
                prefix = f"[pod/run-{worker}/main] "
                text = json.dumps(report | {"worker_id": worker}, indent=2)
                log.writelines(f"{prefix}{line}\n" for line in text.splitlines())
        (figures,) = measure(host, Work([TPU_INFO, "compare", file], f"{hosts} hosts", 1), turns=3)
        show(f"{hosts:,} reports, {file.stat().st_size >> 20} MiB", figures)
