"""`lint` on many files."""

from benchmarks.measure import Bench, Work, measure, show
from support import TPU_INFO


def lint(bench: Bench) -> None:
    """lint on a folder of JobSets"""
    host = bench.make_host()
    manifest = host.tpu_info("manifest", "v6e-256", "--image", "i", "--slices", "2").stdout
    for count in (1_000, 10_000):
        for number in range(count):
            file = host.write(f"{count}/{number}.yaml", manifest.replace("tpu-job", f"j{number}"))
        work = Work([TPU_INFO, "lint", file.parent], f"j{count - 1} ", runs=1)
        show(f"{count:,} manifests", *measure(host, work, turns=5))
