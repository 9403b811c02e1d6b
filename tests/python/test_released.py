"""A program that follows the released manual runs, and what releases stored is kept as it is."""

import subprocess
import sys

from support import ROOT


def test_the_python_program_runs(make_host):
    program = ROOT / "tests/released/program.py"
    result = make_host().run(sys.executable, program, ROOT / "tests/captures")
    assert (result.returncode, result.stderr) == (0, "")


def test_the_kept_files_are_unchanged():
    subprocess.run(
        ["sha256sum", "--quiet", "-c", "tests/released/SHA256SUMS"], cwd=ROOT, check=True
    )
