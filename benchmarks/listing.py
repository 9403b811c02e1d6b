"""How the time and memory of `tpu-info list` grow with the project."""

from benchmarks.measure import Bench, Work, measure, ratio, show
from support import TPU_INFO, cloud_overrides
from support.project import Project
from support.web import MetadataServer

LIMIT_MIB = 64
# Each instance carries one, which no field mask can leave out.
SCRIPT = {"startup-script": "echo starting\n" * 600}


def project_listing(bench: Bench) -> None:
    """list, with 8 KB of metadata on every instance and the server's time included"""
    metadata = bench.closing(MetadataServer())
    taken = []
    for label, instances, group_size, flags in [
        ("1,000 TPU instances, --json", 1000, 1, ["--json"]),
        ("10,000 TPU instances, --json", 10_000, 1, ["--json"]),
        ("10,000 TPU instances, as a table", 10_000, 1, []),
        ("10,000 instances in 2,500 groups, --json", 10_000, 4, ["--json"]),
    ]:
        project = bench.closing(Project(page_size=500))
        rows = instances // group_size
        for number in range(rows):
            if group_size == 1:
                project.add_instance(f"tpu-{number}", items=SCRIPT)
            else:
                project.add_group(f"tpu-{number}", group_size, items=SCRIPT)
        host = bench.make_host(env=cloud_overrides(metadata.address, project.address))
        work = Work([TPU_INFO, "list", *flags], f"tpu-{rows - 1}", runs=1)
        (figures,) = measure(host, work, turns=1)
        taken.append(figures)
        show(label, figures, ratio(figures, taken[0]) if len(taken) == 2 else "")
        if figures.peak_mib >= LIMIT_MIB:
            raise RuntimeError(f"That is past the limit of {LIMIT_MIB} MiB.")
