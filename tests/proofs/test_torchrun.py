"""`make test-torchrun`: real torchruns, given no flags, form one job."""

import textwrap

import pytest

from support import ROOT, TPU_INFO, cloud_overrides, four_workers
from support.host import slice_variables
from support.web import MetadataServer, tpu_attributes

TORCHRUN = ROOT / "build/torch/bin/torchrun"
ON_LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo"}
# Each process adds a digit of its own, so the sum shows that all took part once.
SOURCE = r"""
    import os, torch, torch.distributed as distributed
    distributed.init_process_group("gloo")
    value = torch.tensor(10 ** distributed.get_rank())
    distributed.all_reduce(value)
    os.write(1, f"{distributed.get_rank()} {int(value)}\n".encode())
    distributed.destroy_process_group()
"""


def test_with_no_backend_installed_each_host_runs_one_process(make_host, closing):
    lines = four_workers.run(make_host, closing, "torch", [TORCHRUN], SOURCE, ON_LOOPBACK)
    assert lines == [f"{rank} 1111" for rank in range(4)]


@pytest.mark.parametrize("engine", ["torch-tpu", "torch-xla"])
def test_two_hosts_of_four_processes_get_ranks_0_to_7(make_host, closing, engine):
    launchers = []
    for worker in range(2):
        metadata = closing(
            MetadataServer(tpu_attributes("v4-16", ["127.0.1.2", "127.0.1.1"], worker))
        )
        host = make_host("v4", env=cloud_overrides(metadata.address) | ON_LOOPBACK)
        script = host.write("job.py", textwrap.dedent(SOURCE))
        launchers.append(host.start(TPU_INFO, "run", "--for", engine, "--", TORCHRUN, script))
    outputs = [sorted(each.communicate(timeout=600)[0].splitlines()) for each in launchers]
    assert [each.returncode for each in launchers] == [0, 0]
    assert outputs == [[f"{rank} 11111111" for rank in ranks] for ranks in (range(4), range(4, 8))]


def test_each_process_of_a_subset_gets_its_own_chip(make_host):
    host = make_host("v4", env=slice_variables("v4-8"))
    launcher = ["run", "--for", "torch-tpu", "--chips", "2,3", "--", TORCHRUN, "--no-python"]
    result = host.tpu_info(
        *launcher, TPU_INFO, "run", "--", "sh", "-c", "echo $RANK $TPU_VISIBLE_DEVICES"
    )
    assert sorted(result.stdout.splitlines()) == ["0 2", "1 3"]
    assert "env-inconsistent" not in result.stderr
