"""`make test-torchrun`: four torchruns, given no flags, form one job."""

from support import ROOT, four_workers


def test_torchrun(make_host, closing):
    source = """
        import torch, torch.distributed as distributed
        distributed.init_process_group("gloo")
        value = torch.tensor(10 ** distributed.get_rank())
        distributed.all_reduce(value)
        print(distributed.get_rank(), int(value))
        distributed.destroy_process_group()
    """
    lines = four_workers.run(
        make_host,
        closing,
        "torch",
        [ROOT / "build/torch/bin/torchrun"],
        source,
        {"GLOO_SOCKET_IFNAME": "lo"},
    )
    assert lines == [f"{rank} 1111" for rank in range(4)]
