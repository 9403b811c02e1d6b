"""What an editor, a type checker and `typing` see of the package."""

import inspect
import subprocess
import sys
import typing

import jedi
import pytest

import tpuresolve
import tpuresolve.testing


def completions(source):
    script = jedi.Script(
        f"import tpuresolve\n{source}", environment=jedi.create_environment(sys.prefix)
    )
    return {each.name for each in script.complete()}


def test_an_editor_sees_every_public_name():
    assert set(tpuresolve.__all__) <= completions("tpuresolve.")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("tpuresolve.resolve().slice.", "hosts"),
        ("tpuresolve.resolve().chips[0].", "numa_node"),
        ("tpuresolve.doctor()[0].", "fix"),
        ("tpuresolve.topology('v4-8').", "hops"),
        ("tpuresolve.chip('v4').peak_flops.", "bf16"),
        ("for row in tpuresolve.types(): row.", "accelerator_type"),
    ],
)
def test_an_editor_sees_into_results(source, name):
    assert name in completions(source)


def test_the_hints_of_every_call_can_be_evaluated():
    public = [getattr(tpuresolve, name) for name in tpuresolve.__all__]
    public += vars(tpuresolve.testing).values()
    classes = [each for each in public if inspect.isclass(each)]
    methods = [each for cls in classes for each in vars(cls).values()]
    calls = [each for each in public + methods if inspect.isfunction(each)]
    hints = {call.__qualname__: typing.get_type_hints(call) for call in calls}
    assert hints["resolve"]["return"] is tpuresolve.Tpu
    assert hints["TPUClusterResolver.master"]["return"] is str


def test_a_type_checker_knows_which_counts_may_be_unknown(tmp_path):
    program = """
import tpuresolve
known: int = tpuresolve.topology("v4-8").slice.chips * tpuresolve.topology("v4-8").host.devices
hosts: list[int] = [row.slice.hosts for row in tpuresolve.types()]
report: tpuresolve.Tpu = tpuresolve.resolve()
unknown: int = report.slice.chips
"""
    command = [sys.executable, "-m", "mypy", "--strict", "-c", program]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in output.splitlines() if "error:" in line] == ["6"], output
