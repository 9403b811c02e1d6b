"""The settings that start a job."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from tpuresolve import _native
from tpuresolve._errors import InvalidArgumentError
from tpuresolve._options import Options
from tpuresolve._value import Drawn, decode
from tpuresolve._values import Finding

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class LaunchSettings(Drawn):
    """What starts an engine on this host. Put `env` in `os.environ` before importing it."""

    schema: int
    env: dict[str, str]
    coordinator_address: str
    num_processes: int
    process_id: int
    unset: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    _renderer = _native.render_launch

    @property
    def jax_arguments(self) -> dict[str, Any]:
        """For `jax.distributed.initialize(**settings.jax_arguments)`."""
        return {
            "coordinator_address": self.coordinator_address,
            "num_processes": self.num_processes,
            "process_id": self.process_id,
        }


def launch(
    engine: Literal["jax", "tensorflow", "torch"] | None = None,
    *,
    chips: Iterable[int] | None = None,
    this_host: bool = False,
    port: int | None = None,
    **options: Unpack[Options],
) -> LaunchSettings:
    """The settings that start `engine` on the slice, on some `chips`, or on this host alone."""
    chosen = [] if chips is None else list(chips)
    if chips is not None and not chosen:
        raise InvalidArgumentError("chips is empty; give None for all.", "INVALID_ARGUMENT")
    plan = _native.launch(engine or "", chosen, this_host, port, options)
    return decode(LaunchSettings, json.loads(plan))
