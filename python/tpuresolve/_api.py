"""What this host is. Each call releases the GIL while it waits, and stops on Ctrl-C."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

from tpuresolve import _native
from tpuresolve._options import Options
from tpuresolve._value import decode
from tpuresolve._values import Tpu

if TYPE_CHECKING:
    from typing_extensions import Unpack


def resolve(tpu: str | bytes | None = None, **options: Unpack[Options]) -> Tpu:
    """Says which TPU this is and how to address it. Having none is an answer.

    Args:
        tpu: "local", `grpc://` addresses or a TPU's name. None or "" finds it.
        zone, project: Where to look a name up; by default, this machine's own.
        job_name: The TensorFlow job of remote workers.
        timeout: Seconds for each network step.
        capture_file: Answer from a file made by `capture()`.
        simulate: Answer for a made-up host of this accelerator type.
    """
    return decode(Tpu, json.loads(_native.resolve({"tpu": tpu, **options})))


def inspect(tpu: str | bytes | None = None, **options: Unpack[Options]) -> Tpu:
    """`resolve()`, plus who holds each chip and the devices' memory and duty cycle."""
    return decode(Tpu, json.loads(_native.inspect({"tpu": tpu, **options})))


def capture(tpu: str | bytes | None = None, **options: Unpack[Options]) -> str:
    """What discovery reads here, as JSON without secrets, for a bug report."""
    return _native.capture({"tpu": tpu, "python": sys.executable, **options})
