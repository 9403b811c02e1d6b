"""Usage: program.py CAPTURES_FOLDER"""

import json
import pickle
import subprocess
import sys

import tpuresolve

busy = {"capture_file": f"{sys.argv[1]}/busy-v6e-pod-worker.json"}
pod = {"simulate": "v4-32", "timeout": 5}

tpu = tpuresolve.resolve(**pod)
assert (tpu.architecture, tpu.slice.hosts, tpu.launch.rank) == ("tpu_vm", 4, 0)
assert pickle.loads(pickle.dumps(tpu)) == tpu
assert tpu.replace(name="x").to_dict()["name"] == "x"
assert "v4-32" in str(tpu)
assert "<svg" in tpu._repr_html_()
assert tpuresolve.is_available() in (True, False)

shape = tpuresolve.topology("v6e-8", topology="4x2")
assert isinstance(shape.devices, list)
assert shape.devices[7] == tpuresolve.Device(7, [3, 1, 0], 0, 0)
assert json.loads(json.dumps(shape.to_dict()))["devices"][7]["coords"] == [3, 1, 0]
assert pickle.loads(pickle.dumps(shape)) == shape
assert shape.to_svg().startswith("<svg")
assert shape.to_proto()

findings = tpuresolve.doctor(**busy)
assert isinstance(findings, list)
assert (findings[0].code, findings[0].severity) == ("tpu-busy", "error")
assert tpuresolve.Finding("a", "info", "b", None).to_dict()["code"] == "a"
assert tpuresolve.inspect(**busy).chips[0].holders[0].name == "train"
assert "hbm_usage" in tpuresolve.metric_names()
assert tpuresolve.metric("hbm_usage", **busy).rows[0]["device_id"] == 8
assert tpuresolve.launch("jax", **pod).jax_arguments["num_processes"] == 4
assert tpuresolve.launch("torch", **pod).env["PET_NNODES"] == "4"
assert tpuresolve.launch(chips=[1], port=9, **pod).coordinator_address == "localhost:9"
assert tpuresolve.wait("ready", 1, simulate="v4-32") == []
assert json.loads(tpuresolve.capture(**pod))["version"] >= 1

resolver = tpuresolve.TPUClusterResolver("grpc://127.0.0.1:1,127.0.0.1:2", job_name="w")
assert resolver.master() == "grpc://127.0.0.1:1"
assert resolver.cluster_spec() == tpuresolve.ClusterSpec({"w": ["127.0.0.1:1", "127.0.0.1:2"]})
assert resolver.gcs_devices()[1] == "/job:w/replica:0/task:1/device:CPU:0"
assert not tpuresolve.Client("local").api_available()
with tpuresolve.hide_tpu():
    pass
try:
    tpuresolve.topology("v4-7")
except tpuresolve.InvalidArgumentError as error:
    code = error.code
assert code == "INVALID_ARGUMENT"

for line, key in {
    "--json": "logical_devices",
    "--json --list_metrics": "names",
    "--json -v": "libtpu",
    "--json --metric hbm_usage --streaming --frames 1 --rate 1": "metrics",
    "doctor --slice --port 9 --json": "host_groups",
    "topology --topology 2x2x4 --json": "chips_per_host_bounds",
    "env --for tensorflow --this-host --json": "coordinator_address",
    "wait --until free --timeout 1 --json": "findings",
}.items():
    command = [sys.executable, "-m", "tpuresolve", "--simulate", "v4-32", *line.split()]
    assert key in json.loads(subprocess.check_output(command))
