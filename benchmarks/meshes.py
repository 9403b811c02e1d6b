"""Meshes for a whole pod, beside JAX's."""

import json
import sys

from benchmarks.measure import Bench, Work, measure, show
from support import TPU_INFO

POD = "tpu7x-18432"
AXES = {"data": 24, "stage": 6, "fsdp": 16, "model": 8}

# Times the calls alone, in turns: neither pays for an import or for its devices.
CALLS = f"""
import json, statistics, time
import tpuresolve
from jax.experimental import mesh_utils
from tpuresolve.testing import stand_in_devices

devices, axes = stand_in_devices({POD!r}), {AXES!r}
calls = {{
    "tpuresolve.arrange_devices": lambda: tpuresolve.arrange_devices(devices, axes),
    "JAX's create_device_mesh": lambda: mesh_utils.create_device_mesh(
        list(axes.values()), devices, allow_split_physical_axes=True
    ),
}}
times = {{label: [] for label in calls}}
for _ in range(15):
    for label, call in calls.items():
        start = time.perf_counter()
        call()
        times[label].append(time.perf_counter() - start)
steps = lambda mesh: [axis.longest_step for axis in tpuresolve.score_mesh(mesh).axes]
print(json.dumps([[l, statistics.median(times[l]), steps(call())] for l, call in calls.items()]))
"""


def pod_mesh(bench: Bench) -> None:
    """A mesh of four axes for 9,216 chips"""
    host = bench.make_host()
    axes = ",".join(f"{name}={size}" for name, size in AXES.items())
    shape = f"import tpuresolve; shape = tpuresolve.topology({POD!r})"
    command, outline, devices = measure(
        host,
        Work([TPU_INFO, "mesh", POD, "--axes", axes, "--json"], "18431"),
        Work([sys.executable, "-c", f"{shape}; print(shape.slice.devices)"], "18432"),
        Work([sys.executable, "-c", f"{shape}; print(len(shape.devices))"], "18432"),
        turns=5,
    )
    show("tpu-info mesh --json, the whole process", command)
    for label, seconds, steps in json.loads(host.python(CALLS)):
        print(f"{label:<44}{seconds * 1000:10.2f} ms  longest steps {steps}", flush=True)
    show("Python and topology()", outline)
    show("Python and topology().devices", devices)
