"""What this host is."""

import sys

from tpuresolve import _native
from tpuresolve._options import Options, Target, Unpack
from tpuresolve.results import LocalChips, Tpu


def is_available(**options: Unpack[Options]) -> bool:
    """Whether chips are usable here or a remote TPU is named. No network; never fails."""
    return _native.is_available(**options)


def local_chips(**options: Unpack[Options]) -> LocalChips:
    """The chips here and their generation, whatever TPU is named. No network; never fails."""
    return _native.local_chips(**options)


def resolve(tpu: Target = None, **options: Unpack[Options]) -> Tpu:
    """Says which TPU this is and how to address it. Having none is an answer.

    Args:
        tpu: "local", `grpc://` addresses or a TPU's name. None or "" finds it.
        zone, project: Where to look a name up; by default, this machine's own.
        job_name: The TensorFlow job of remote workers.
        timeout: Seconds for each network step.
        capture_file: Answer from a file made by `capture()`.
        simulate: Answer for a made-up host of this accelerator type.
    """
    return _native.resolve(tpu=tpu, **options)


def inspect(tpu: Target = None, **options: Unpack[Options]) -> Tpu:
    """`resolve()`, plus who holds each chip and the devices' memory and duty cycle."""
    return _native.inspect(tpu=tpu, **options)


def capture(tpu: Target = None, **options: Unpack[Options]) -> str:
    """What discovery reads here, as JSON without secrets, for a bug report."""
    return _native.capture(tpu=tpu, **{"python": sys.executable, **options})
