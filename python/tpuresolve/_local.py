"""The chips of this machine, for a framework that picks its backend."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass

from tpuresolve import _native
from tpuresolve._value import Drawn, decode
from tpuresolve._values import Chip


@dataclass(frozen=True)
class LocalChips(Drawn):
    """The counts are of what this process would get, and it is true if that is any chip.

    `chips` has all on the PCI bus. `problem` says why the bus could not be read.
    """

    schema: int
    generation: str | None
    num_chips: int
    num_devices: int | None
    chips: list[Chip]
    problem: str | None

    _renderer = _native.render_local_chips

    def __bool__(self) -> bool:
        return self.num_chips > 0


def local_chips(
    *, capture_file: str | os.PathLike[str] | None = None, simulate: str | None = None
) -> LocalChips:
    """The chips here and their generation, whatever TPU is named. No network; never raises."""
    options = {"capture_file": capture_file, "simulate": simulate}
    return decode(LocalChips, json.loads(_native.local_chips(options)))
