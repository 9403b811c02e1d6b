"""Two copies of the core in one process, beside TensorFlow and JAX."""

import itertools
import os
import sys

import pytest

from support import ROOT, secure_node

PARTS = ["tensorflow", "jax", "extension", "c"]
# In these, each part comes first once and each pair meets in both orders.
ROTATIONS = [PARTS[start:] + PARTS[:start] for start in range(4)]
ORDERS = list(itertools.permutations(PARTS)) if os.environ.get("EVERY_ORDER") else ROTATIONS


@pytest.mark.parametrize("order", ORDERS, ids="-".join)
def test_all_work_together(make_host, closing, tmp_path, order):
    host = make_host(env=secure_node.serve(closing, tmp_path))
    result = host.run(
        sys.executable,
        ROOT / "tests/programs/guest.py",
        ROOT / "build/release/libtpuresolve.so.1",
        *order,
    )
    assert (result.stdout, result.returncode) == ("all parts work\n", 0), result.stderr[-3000:]
