"""A report is a frozen dataclass in every way, though `resolve()` does not import `dataclasses`."""

import subprocess
import sys

import pytest

FIRST_USES = [
    "assert dataclasses.is_dataclass(tpu)",
    "assert dataclasses.fields(tpu.slice)[-1].name == 'hosts'",
    "assert dataclasses.replace(tpu, name='n').name == 'n'",
    "assert dataclasses.asdict(tpu)['chips'][0]['present']",
    "assert tpu == tpuresolve.resolve(simulate='v4-32') != tpuresolve.resolve(simulate='v4-8')",
    "assert len({tpu.host, tpuresolve.resolve(simulate='v4-8').host}) == 1",
    "assert repr(tpu.host) == 'HostCounts(chips=4, cores=8, devices=4)'",
    "assert pickle.loads(pickle.dumps(tpu)) == tpu",
    "assert tpuresolve.Holder(1, None, None, None, None, 'self', 'lock').nodes == []",
    "try: tpu.name = 'n'\nexcept dataclasses.FrozenInstanceError: pass\nelse: assert False",
    "match tpu.host:\n case tpu.host.__class__(4, 8, 4): pass\n case _: assert False",
    "assert tpuresolve.gcs and tpuresolve.launch(simulate='v4-8').num_processes == 1",
]


@pytest.mark.parametrize("use", FIRST_USES)
def test_any_first_use_finds_a_dataclass(use):
    source = f"""
import sys, tpuresolve
tpu = tpuresolve.resolve(simulate="v4-32")
assert tpu.slice.hosts == 4 and "dataclasses" not in sys.modules
import dataclasses, pickle
{use}
"""
    subprocess.run([sys.executable, "-c", source], check=True)
