"""`python -m tpuresolve` is `tpu-info`, even if Google's command has taken that name."""

import os
import signal
import sys

if __name__ == "__main__":
    os.environ.setdefault("TPURESOLVE_PYTHON", sys.executable)
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "tpu-info")
    os.execv(program, ["tpu-info", *sys.argv[1:]])
