import sys

import pytest

from support import NOWHERE, rpc
from support.host import slice_variables

SUITE = """
import sys, pytest

@pytest.mark.tpu
def test_any(): assert not {"jax", "tensorflow", "torch"} & set(sys.modules)

@pytest.mark.tpu(min_devices=8)
def test_eight(): pass

@pytest.mark.tpu(generation=["v4", "V5LITEPOD"])
def test_generation(): pass

def test_fixture(tpu): assert tpu.num_accelerators >= 4
"""


def run_suite(host, suite=SUITE):
    return host.run(
        sys.executable,
        "-m",
        "pytest",
        "-rs",
        "--strict-markers",
        host.write("test_suite.py", suite),
        cwd=host.root,
    ).stdout


@pytest.mark.parametrize(
    ("generation", "env", "outcome", "reason"),
    [
        (None, {}, "4 skipped", "needs a TPU: none is usable"),
        (None, {"TPU_NAME": NOWHERE}, "4 skipped", "refused the connection"),
        (
            "v5e",
            slice_variables("v5e-4"),
            "3 passed, 1 skipped",
            "needs 8 TPU devices, and this host has 4",
        ),
        (
            "v3",
            slice_variables("v3-8"),
            "3 passed, 1 skipped",
            "needs TPU v4 or v5e, and this is v3",
        ),
    ],
)
def test_tests_are_skipped_with_a_reason(make_host, generation, env, outcome, reason):
    output = run_suite(make_host(generation, env=env))
    assert outcome in output
    assert reason in output


def test_tpu_name_is_followed(make_host, closing):
    assert "3 passed, 1 skipped" in run_suite(
        make_host(env={"TPU_NAME": closing(rpc.worker()).address})
    )


def test_a_misspelt_generation_is_an_error_not_a_skip(make_host):
    assert "'v44' is not a TPU generation" in run_suite(make_host(), SUITE.replace('"v4"', '"v44"'))
