"""`make test-wheel`: pip finds a wheel that works for each Python."""

import pytest

from support.artefacts import DIST, PYTHON_REPORT, STAGE, busy_worker, check_report
from support.installing import check_installed, install


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.14"])
def test_a_wheel_works(version, tmp_path, closing):
    python = install(
        tmp_path,
        *("--no-index", "--find-links", DIST, "--only-binary", ":all:", "tpuresolve"),
        interpreter=STAGE / f"conda/python{version}/bin/python",
    )
    host = busy_worker(tmp_path, closing)
    # This machine has a libcurl, which plain HTTP must leave alone.
    program = PYTHON_REPORT + "assert 'libcurl' not in open('/proc/self/maps').read()"
    check_report(host.run(python, "-c", program))
    check_report(host.run(python.with_name("tpu-info"), "--json"))
    check_installed(python)
