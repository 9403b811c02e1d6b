"""Waiting for a TPU."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Literal

from tpuresolve import _native
from tpuresolve._options import Place
from tpuresolve._value import decode
from tpuresolve._values import Finding

if TYPE_CHECKING:
    from typing_extensions import Unpack


def wait(
    until: Literal["free", "ready", "stopping", "preempted"],
    timeout: float | None = None,
    *,
    tpu: str | bytes | None = None,
    **options: Unpack[Place],
) -> list[Finding]:
    """Blocks until the TPU is in that state, and returns notes such as "holders-hidden".

    "stopping" is preemption, or maintenance that ends the VM.
    After `timeout` seconds it raises DEADLINE_EXCEEDED, naming what is in the way.
    """
    notes = json.loads(_native.wait(until, timeout, {"tpu": tpu, **options}))["findings"]
    return [decode(Finding, note) for note in notes]
